import pytest
from hypothesis import given
from hypothesis import strategies as st

import memco

votes = st.integers(0, 10_000)


@pytest.mark.parametrize(
    ("support", "against", "bound"),
    [(1, 0, 0.269866), (2, 0, 0.425031), (3, 0, 0.525804), (2, 1, 0.253534), (3, 1, 0.356168), (4, 2, 0.347015)],
)
def test_gives_the_papers_values(support, against, bound):
    assert memco.wilson_lower_bound(support, against) == pytest.approx(bound, abs=1e-6)


def test_is_zero_without_support():
    assert memco.wilson_lower_bound(0, 0) == memco.wilson_lower_bound(0, 7) == 0


@given(votes, votes)
def test_rises_with_support_falls_with_contradiction_and_stays_below_the_rate(support, against):
    bound = memco.wilson_lower_bound(support + 1, against)
    assert memco.wilson_lower_bound(support, against) < bound < (support + 1) / (support + 1 + against)
    assert 0 < memco.wilson_lower_bound(support + 1, against + 1) < bound


@pytest.mark.parametrize("arguments", [(-1, 0), (1, -1), (1, 0, 0), (1, 0, 1), ("1", 2)])
def test_refuses_what_is_no_vote_or_error_rate(arguments):
    with pytest.raises(memco.MemcoError, match="negative"):
        memco.wilson_lower_bound(*arguments)
