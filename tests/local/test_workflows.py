from hypothesis import given
from hypothesis import strategies as st

from memco.local.claims import Route, Votes
from memco.local.patterns import Pattern, Progress, Slot, common
from memco.local.workflows import Workflows


def steps(script):
    """`take:0` acts on role 0; `wait` touches no role."""
    parsed = [word.partition(":") for word in script.split()]
    return tuple(Pattern(f"{verb} {{0}}", (Slot(int(role)),)) if role else Pattern(verb) for verb, _, role in parsed)


def mined(*routes):
    view = Workflows()
    for script, won, episodes in routes:
        view.count(Route("shape", steps(script), won), Votes(episodes))
        view.current()
    return {workflow.steps: votes[:2] for workflow, votes in view.current().items()}


def test_what_the_wins_share_is_the_workflow_even_if_none_was_that_tidy():
    found = mined(("wait take:0 ship:0", True, 2), ("take:0 look ship:0", True, 2), ("take:0 hum ship:0", True, 1))
    assert found == {steps("take:0 ship:0"): (5, 0)}


def test_two_lucky_wins_do_not_shorten_a_workflow():
    assert mined(("take:0 wash:0 ship:0", True, 6), ("take:0 ship:0", True, 2)) == {
        steps("take:0 wash:0 ship:0"): (6, 0)
    }


def test_a_step_that_many_wins_do_without_is_superstition():
    assert mined(("take:0 eye:0 ship:0", True, 6), ("take:0 ship:0", True, 4))[steps("take:0 ship:0")] == (10, 0)


def test_passing_through_a_workflow_without_winning_there_contradicts_it():
    found = mined(("take:0 ship:0", True, 5), ("take:0 ship:0 take:0 wash:0 ship:0", True, 4))
    assert found[steps("take:0 ship:0")] == (5, 4)


def test_steps_in_any_order_are_all_kept():
    orders = ["pour:0 pour:1 pour:2", "pour:2 pour:0 pour:1", "pour:1 pour:2 pour:0"]
    assert set(mined(*[(order, True, 5) for order in orders])) == set(map(steps, orders))


scripts = st.lists(st.sampled_from(["take:0", "take:1", "wash:0", "ship:0", "wait", "look"]), max_size=6).map(" ".join)


@given(st.lists(st.tuples(scripts, st.booleans(), st.integers(1, 4)), max_size=14), st.randoms())
def test_the_order_of_routes_does_not_matter(routes, rng):
    assert mined(*routes) == mined(*rng.sample(routes, len(routes)))


@given(scripts, scripts)
def test_both_routes_carry_out_what_they_have_in_common(first, second):
    shared = common(steps(first), steps(second))
    for script in (first, second):
        progress = Progress(shared, Slot.__eq__)
        for step in steps(script):
            progress.advance(step.template, step.slots)
        assert progress.complete
