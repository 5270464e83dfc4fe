"""Trials summed up."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from memco.bench.play import Trial
from memco.support.advice import count_tokens


class SeedResult(Struct, frozen=True):
    success: float
    steps: float


class Result(Struct, frozen=True):
    """Means over all seeds' episodes, failures included. `advised` and `sure` are shares of steps."""

    experience: str
    episodes: int
    success: float
    steps: float
    crashes: int
    advised: float
    sure: float
    advice_tokens: float
    seeds: dict[int, SeedResult]


def summarise(trials: Sequence[Trial], experience: str) -> Result:
    steps = [step for trial in trials for step in trial.log]
    overall = _means(trials)
    return Result(
        experience=experience,
        episodes=len(trials),
        success=overall.success,
        steps=overall.steps,
        crashes=sum(trial.crash is not None for trial in trials),
        advised=_mean([bool(step.advice) for step in steps]),
        sure=_mean([step.sure for step in steps]),
        advice_tokens=_mean([count_tokens(step.advice) if step.advice else 0 for step in steps]),
        seeds={seed: _means([t for t in trials if t.seed == seed]) for seed in dict.fromkeys(t.seed for t in trials)},
    )


def _means(trials: Sequence[Trial]) -> SeedResult:
    return SeedResult(_mean([trial.won for trial in trials]), _mean([trial.steps for trial in trials]))


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0.0
