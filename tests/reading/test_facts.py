"""The facts reader, on roads between places and with no list of actions."""

import pytest

import memco
from memco.reading import FactsReader

ROADS = "(road x y) (road y z)"


def begin(team, goal, observation, agent="a"):
    return team.agent(agent, reader=FactsReader()).episode(goal, observation)


def teach(team, episodes=6, *, agent="a", way="road", told="{}", fails=False):
    for _ in range(episodes):
        episode = begin(team, "(at b)", told.format(f"(at a) ({way} a b)"), agent)
        episode.step("(go b a)", "You cannot (go b a) from here (see the manual).")
        episode.step("(go a b)", told.format(f"(at {'a' if fails else 'b'}) ({way} a b)"), error=fails)
        episode.finish(not fails)


def test_prose_is_passed_over_and_its_words_are_not_shared(team):
    teach(team, told="Your robot (zorblat) is done! {}")
    assert "zorblat" not in repr([*team.records(), *team.candidates()])
    advice = begin(team, "(at z)", f"(at x) {ROADS}", "new").advise()
    assert (advice.action, advice.sure) == ("(go x y)", True)


@pytest.mark.parametrize("negated", ["(not (at y))", "not(at(y))", "NOT (at y)", "~at(y)", "!at(y)", "¬(at y)"])
def test_a_negated_fact_neither_holds_nor_is_wanted(team, negated):
    teach(team)
    assert begin(team, "(at z)", f"(at x) {negated} {ROADS}").advise().action == "(go x y)"
    assert begin(team, negated, f"(at x) {ROADS}").advise() == memco.Advice()


def test_advice_is_in_the_notation_of_the_goal(team):
    teach(team)
    assert begin(team, "at(Z)", "at(X), road(X, Z)").advise().action == "go(X, Z)"


def test_news_changes_the_state_and_an_error_does_not(team):
    teach(team)
    episode = begin(team, "(at z)", f"(at x) {ROADS}")
    episode.step("(fly)", "No (at z) for you.", error=True)
    assert episode.advise().action == "(go x y)"
    episode.observe(f"(at y) {ROADS}")
    assert episode.advise().action == "(go y z)"


def test_an_action_that_often_fails_with_its_needs_met_is_not_sure(team):
    teach(team)
    teach(team, fails=True)
    assert begin(team, "(at z)", f"(at x) {ROADS}").advise().confidence == pytest.approx(0.5)


def test_another_worlds_use_of_a_word_takes_no_need_away(team):
    teach(team)
    teach(team, 1, agent="b", way="rail")
    assert begin(team, "(at z)", f"(at x) {ROADS}", "new").advise().action == "(go x y)"


def test_a_world_may_begin_empty(team):
    episode = begin(team, "(lit a)", "")
    episode.step("(light a)", "(lit a)")
    episode.finish(True)
    assert begin(team, "(lit z)", "").advise().action == "(light z)"


def test_a_near_goal_is_found_in_a_world_too_large_to_bind(team):
    teach(team)
    chain = " ".join(f"(road p{number} p{number + 1})" for number in range(600))
    assert begin(team, "(at p2)", f"(at p0) {chain}").advise().action == "(go p0 p1)"
