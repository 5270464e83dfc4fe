import math
import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from memco.bench import statistics
from memco.bench.trials import LoggedStep, Trial


def trial(task="t", won=True, *, seed=1, agent="a", steps=1, log=()):
    return Trial("split", seed, agent, task, "domain", "goal", won, steps, tuple(log))


def step(confidence, *, followed=True, sure=False, advice="do it"):
    return LoggedStep(advice, sure, "act", "seen", confidence, followed=followed)


def test_the_spread_is_over_the_seeds_means():
    trials = [trial(seed=seed, steps=steps) for seed, steps in [(1, 1), (1, 3), (2, 4), (3, 6)]]
    assert statistics.over_seeds(trials, "steps") == (4, 2)
    assert statistics.over_seeds(trials[:2], "steps") == (2, None)


def test_agents_and_seeds_are_averaged_within_a_task_and_pairs_are_common_tasks():
    trials = [trial("x"), trial("x", False, agent="b"), trial("x", seed=2), trial("x", seed=3), trial("y", False)]
    scores = statistics.by_task(trials, "won")
    assert scores == {"x": 0.75, "y": 0}
    assert statistics.paired(scores, {"z": 1, "x": 0.25}) == [0.5]


@pytest.mark.parametrize(("won", "tasks"), [(81, 263), (0, 20), (70, 70), (1, 1)])
def test_a_rate_has_wilsons_interval(won, tasks):
    expected = stats.binomtest(won, tasks).proportion_ci(method="wilson")
    assert statistics.rate_interval([1] * won + [0] * (tasks - won)) == approx((won / tasks, *expected))


def test_a_difference_of_rates_has_bonett_and_prices_interval():
    gained, lost, tasks = 12, 3, 50
    up, down = (gained + 1) / (tasks + 2), (lost + 1) / (tasks + 2)
    half = 1.959964 * math.sqrt((up + down - (up - down) ** 2) / (tasks + 2))
    differences = [1] * gained + [-1] * lost + [0] * (tasks - gained - lost)
    assert statistics.rate_difference_interval(differences) == approx((0.18, up - down - half, up - down + half), 1e-5)


def test_the_bootstrap_is_seeded_and_near_students_interval_on_normal_data():
    rng = random.Random(1)
    values = [rng.gauss(15, 3) for _ in range(200)]
    interval = statistics.mean_interval(values, 0, 30)
    assert interval[1:] == approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=0.03)
    assert interval == statistics.mean_interval(values[::-1], 0, 30)


def test_equal_steps_leave_room_for_tasks_that_were_not_drawn():
    assert statistics.mean_interval([30] * 20, 0, 30) == approx((30, 30 * (1 - 0.1611), 30), abs=0.01)


@given(st.lists(st.sampled_from([0, 1 / 3, 1]), min_size=1, max_size=5), st.sampled_from([1, -1]))
def test_intervals_hold_their_mean_and_are_never_a_point(values, sign):
    signed = [sign * value for value in values]
    for mean, low, high in (
        statistics.rate_interval(values),
        statistics.rate_difference_interval(signed),
        statistics.mean_interval(signed, -1, 1),
    ):
        assert -1 <= low <= mean <= high <= 1
        assert high - low > 0.1


def test_wilcoxon_gives_the_textbook_value_for_darwins_plants():
    differences = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75]
    assert statistics.wilcoxon(differences) == approx(0.041259765625)


@given(st.lists(st.integers(-3, 3), max_size=9))
def test_wilcoxon_is_exact_with_ties_and_zeros(differences):
    sizes = [abs(each) for each in differences if each]
    ranks = [sum(other < size for other in sizes) + (sizes.count(size) + 1) / 2 for size in sizes]
    seen = abs(sum(map(math.copysign, ranks, filter(None, differences))))
    sums = [sum(map(math.copysign, ranks, signs)) for signs in product((1, -1), repeat=len(ranks))]
    assert statistics.wilcoxon(differences) == approx(sum(abs(each) >= seen for each in sums) / len(sums))


def test_wilcoxon_on_wins_and_losses_is_the_sign_test_at_any_size():
    assert statistics.wilcoxon([1] * 170 + [-1] * 130 + [0] * 50) == approx(stats.binomtest(170, 300).pvalue)


def test_rounding_error_neither_breaks_a_tie_nor_makes_a_difference():
    assert statistics.wilcoxon([1 - 2 / 3, -1 / 3, 1, 1, 0.1 + 0.2 - 0.3]) == statistics.wilcoxon([1, -1, 3, 3])


def test_holm_steps_down_and_keeps_the_order():
    assert statistics.holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])
    assert statistics.holm([0.7, 0.9]) == [1, 1]
    assert statistics.holm([]) == []


def test_friedman_on_common_tasks():
    cases = [dict.fromkeys("abcd", value) for value in (1, 2, 3)]
    cases[0]["only here"] = 9
    assert statistics.friedman(cases) == approx((8, math.exp(-4), 4))


def test_friedman_with_little_to_go_on():
    same = {"a": 1, "b": 0}
    assert statistics.friedman([same] * 3) == (0, 1, 2)
    assert statistics.friedman([same] * 2) is None
    assert statistics.friedman([{"a": 1}, {"a": 2}, {"a": 3}]) is None
    assert statistics.friedman([]) is None


def test_calibration_by_hand():
    trials = [trial(log=[step(0.2), step(1.0, sure=True)]), trial(won=False, log=[step(0.2), step(0.9, sure=True)])]
    measured = statistics.calibration([*trials, trial(won=False, log=[step(0.2)])])
    assert [tuple(each) for each in measured.bins] == [approx((0.2, 1 / 3, 3)), approx((0.95, 0.5, 2))]
    assert measured.error == approx((3 * (1 / 3 - 0.2) + 2 * 0.45) / 5)
    assert measured.brier == approx((0.64 + 0 + 0.04 + 0.81 + 0.04) / 5)
    assert (measured.sure, measured.sure_won) == (0.4, 0.5)


def test_calibration_counts_advice_that_later_fell_silent():
    silence = step(0, followed=False, advice="")
    measured = statistics.calibration([trial(won=False, log=[step(0.7), silence])])
    assert (measured.steps, measured.bins, measured.sure_won) == (1, ((0.7, 0, 1),), None)
    assert statistics.calibration([trial(log=[silence]), trial()]) is None
