"""Intervals, tests and calibration.

The task is the unit throughout: agents and seeds replay the same tasks, so their trials are not independent.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

from memco.bench.trials import Trial
from memco.promotion.wilson import lower_bound

LEVEL = 0.95
_TAIL = (1 - LEVEL) / 2
_RESAMPLES = 9999  # the ends of an interval then move by about a hundredth of its width with the seed
_SEED = 0  # fixed, so that a run's report is always the same
_DIGITS = 9  # means that agree this far are tied: 1 - 2/3 is not 1/3 in floating point
_BINS = 10  # of confidence, as calibration errors are usually reported

Measure = Literal["won", "steps", "charged_steps"]
Scores = Mapping[str, float]
"""A measure's mean for each task."""


class Spread(NamedTuple):
    mean: float
    deviation: float | None
    """The sample standard deviation, which one seed does not have."""


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


class Friedman(NamedTuple):
    statistic: float
    p: float
    tasks: int


class Bin(NamedTuple):
    confidence: float
    won: float
    steps: int


class Calibration(NamedTuple):
    steps: int
    bins: tuple[Bin, ...]
    error: float
    brier: float
    sure: float
    sure_won: float | None


def over_seeds(trials: Iterable[Trial], measure: Measure) -> Spread:
    means = list(_means((str(trial.seed), getattr(trial, measure)) for trial in trials).values())
    return Spread(fmean(means) if means else 0.0, stdev(means) if len(means) > 1 else None)


def by_task(trials: Iterable[Trial], measure: Measure) -> dict[str, float]:
    return _means((trial.task, getattr(trial, measure)) for trial in trials)


def paired(scores: Scores, reference: Scores) -> list[float]:
    """The differences on the tasks that both have."""
    return [scores[task] - reference[task] for task in sorted(scores.keys() & reference.keys())]


def rate_interval(rates: Sequence[float]) -> Interval:
    """Wilson's interval. A task that is won only at times varies less than a coin does, so it errs wide."""
    won = sum(rates)
    lost = len(rates) - won
    mean = fmean(rates) if rates else 0.0
    return Interval(mean, min(lower_bound(won, lost, _TAIL), mean), max(1 - lower_bound(lost, won, _TAIL), mean))


def rate_difference_interval(differences: Sequence[float]) -> Interval:
    """Bonett and Price's interval: Wald's, after adding one task that each side alone wins."""
    padded = np.array([*differences, -1.0, 1.0])
    centre, half = float(padded.mean()), float(stats.norm.isf(_TAIL) * stats.sem(padded, ddof=0))
    return Interval(fmean(differences) if differences else 0.0, max(centre - half, -1.0), min(centre + half, 1.0))


def mean_interval(values: Sequence[float], least: float, most: float) -> Interval:
    """A percentile bootstrap of values that must lie between `least` and `most`.

    Equal values would resample to a point. Wilson's bound then says what share of tasks may yet differ, and the
    interval puts that share at either extreme.
    """
    mean = fmean(values) if values else least
    if len({round(value, _DIGITS) for value in values}) < 2:
        unseen = 1 - lower_bound(len(values), 0, _TAIL)
        return Interval(mean, mean - unseen * max(mean - least, 0), mean + unseen * max(most - mean, 0))
    low, high = stats.bootstrap(
        (np.sort(values),),  # so that the order of the trials does not matter
        np.mean,
        n_resamples=_RESAMPLES,
        confidence_level=LEVEL,
        method="percentile",
        rng=np.random.default_rng(_SEED),
    ).confidence_interval
    return Interval(mean, float(low), float(high))


def wilcoxon(differences: Sequence[float]) -> float:
    """The exact two-sided p of the signed-rank test. Zeros are dropped, and ties share their mean rank.

    SciPy's exact method assumes that there are no ties, and its permutation test enumerates every choice of signs.
    This counts the same choices by convolution.
    """
    signed = np.round(differences, _DIGITS)
    signed = signed[signed != 0]
    if not signed.size:
        return 1.0
    ranks = np.rint(2 * stats.rankdata(np.abs(signed))).astype(int)  # doubled, as mean ranks can end in a half
    smaller = min(ranks[signed > 0].sum(), ranks[signed < 0].sum())
    chances = np.zeros(smaller + 1)
    chances[0] = 1.0
    for rank in ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return min(2 * float(chances.sum()), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for being one family, in the order given."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - place) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted


def friedman(cases: Sequence[Scores]) -> Friedman | None:
    """The chi-squared approximation, on the tasks that all cases have. It takes three cases and two tasks."""
    tasks = sorted(set.intersection(*map(set, cases))) if cases else []
    if len(cases) < 3 or len(tasks) < 2:
        return None
    table = np.round([[scores[task] for task in tasks] for scores in cases], _DIGITS)
    if (table == table[0]).all():  # the correction for ties would divide by zero
        return Friedman(0.0, 1.0, len(tasks))
    result = stats.friedmanchisquare(*table)
    return Friedman(max(float(result.statistic), 0.0), float(result.pvalue), len(tasks))


def calibration(trials: Sequence[Trial]) -> Calibration | None:
    """Confidence against winning, at every step that had advice.

    Give it trials of policy `memory`. A model leaves the advice when things go badly, which would select the wins.
    """
    kept = [(step, trial.won) for trial in trials for step in trial.log if step.advice]
    if not kept:
        return None
    confidence, won = np.array([step.confidence for step, _ in kept]), np.array([won for _, won in kept])
    sure = np.array([step.sure for step, _ in kept])
    places = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    members = (places == place for place in np.unique(places))
    bins = tuple(Bin(float(confidence[each].mean()), float(won[each].mean()), int(each.sum())) for each in members)
    return Calibration(
        steps=len(kept),
        bins=bins,
        error=sum(abs(each.won - each.confidence) * each.steps for each in bins) / len(kept),
        brier=float(np.mean((confidence - won) ** 2)),
        sure=float(sure.mean()),
        sure_won=float(won[sure].mean()) if sure.any() else None,
    )


def _means(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    grouped: defaultdict[str, list[float]] = defaultdict(list)
    for key, value in pairs:
        grouped[key].append(value)
    return {key: fmean(values) for key, values in grouped.items()}
