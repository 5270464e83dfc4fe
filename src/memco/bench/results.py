"""Trials summed up."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from msgspec import Struct

from memco.bench.trials import Trial
from memco.support.advice import count_tokens

CHARGED = "Charged steps count a lost game as its whole budget, so giving up early cannot lower them."


class SeedResult(Struct, frozen=True):
    success: float
    steps: float


class Result(Struct, frozen=True):
    """Means over all seeds' episodes, failures included."""

    experience: str
    episodes: int
    success: float
    steps: float
    crashes: int
    # Shares of steps:
    advised: float
    sure: float
    asked: float
    followed: float
    # For each step, counting a baseline's briefing at every one:
    entries: float
    advice_tokens: float
    # For each episode, by the policy:
    calls: float
    prompt_tokens: float
    reply_tokens: float
    seeds: dict[int, SeedResult]
    score: float | None
    """How much of a task was done, where the benchmark measures that. A negative score counts as 0."""
    best_score: float | None
    """The same for each episode's highest score, which forgives a failure that came after it."""
    charged_steps: float
    """Steps, with the whole budget charged for every episode that was not won. Giving up early cannot lower it."""


def summarise(trials: Sequence[Trial], experience: str) -> Result:
    steps = [(step, trial.briefing) for trial in trials for step in trial.log]
    overall, tokens = _means(trials), cache(lambda text: count_tokens(text) if text else 0)
    return Result(
        experience=experience,
        episodes=len(trials),
        success=overall.success,
        steps=overall.steps,
        crashes=sum(trial.crash is not None for trial in trials),
        advised=_mean([bool(step.advice or briefing.text) for step, briefing in steps]),
        sure=_mean([step.sure for step, _ in steps]),
        asked=_mean([step.asked for step, _ in steps]),
        followed=_mean([step.followed for step, _ in steps]),
        entries=_mean([step.entries + briefing.entries for step, briefing in steps]),
        advice_tokens=_mean([tokens(step.advice) + tokens(briefing.text) for step, briefing in steps]),
        calls=_mean([trial.usage.calls for trial in trials]),
        prompt_tokens=_mean([trial.usage.prompt_tokens for trial in trials]),
        reply_tokens=_mean([trial.usage.reply_tokens for trial in trials]),
        score=_mean_score([trial.score for trial in trials]),
        best_score=_mean_score([trial.best_score for trial in trials]),
        charged_steps=_mean([trial.charged_steps for trial in trials]),
        seeds={seed: _means([t for t in trials if t.seed == seed]) for seed in dict.fromkeys(t.seed for t in trials)},
    )


def _means(trials: Sequence[Trial]) -> SeedResult:
    return SeedResult(_mean([trial.won for trial in trials]), _mean([trial.steps for trial in trials]))


def _mean_score(scores: Sequence[float | None]) -> float | None:
    return _mean([max(score or 0.0, 0.0) for score in scores]) if any(each is not None for each in scores) else None


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0.0
