"""Goals in wordings that have never been won."""

import random

import pytest
from shed import KINDS, play, teach

import memco

SCRIPTS = {"wash": "open take wash ship", "press": "open take press ship"}
OPENINGS = ["get", "send", "make", "please send", "i want", "we need", "now get", "quickly make"]
MEANINGS = {"wash": ["spotless", "rinsed"], "press": ["flat", "smooth"]}
NICKNAMES = dict(zip(KINDS, ["beaker", "biro", "goblet", "bonnet", "doll", "pot"], strict=True))


def steps_of(advice):
    return advice.text.splitlines()[0]


@pytest.fixture
def chatty(team):
    """No goal names its thing as the commands do, and few are worded alike."""
    rng = random.Random(0)
    for number in range(60):
        task = rng.choice(sorted(SCRIPTS))
        goal = f"{rng.choice(OPENINGS)} the {NICKNAMES[KINDS[number % 6]]} {rng.choice(MEANINGS[task])}"
        play(team, number, SCRIPTS[task], goal=goal + f" for {'abcdefghij'[number % 10] * 3}" * (number < 10)).finish(
            True
        )
    return team


@pytest.mark.parametrize("agent", ["a", "newcomer"])
def test_words_are_learned_from_what_winners_did(chatty, agent):
    rinse = play(chatty, 0, agent=agent, goal="that beaker must be rinsed the i want").advise()
    assert steps_of(rinse) == "Plan: find mug; take mug; wash mug; ship mug"
    flatten = play(chatty, 3, agent=agent, goal="smooth the bonnet now").advise()
    assert steps_of(flatten) == "Plan: find hat; take hat; press hat; ship hat"
    assert {entry.record.kind for entry in flatten.entries} >= {"outline"}
    assert 0 < flatten.confidence <= 0.5 and not flatten.sure


def test_a_guess_that_does_not_win_gives_way_to_the_next(chatty):
    assert play(chatty, 0, "open take wash ship", goal="rinsed beaker please").advise().action == "press mug 1"


def test_a_goal_with_no_known_word_gets_no_advice(chatty):
    assert play(chatty, 0, goal="juggle three flaming torches").advise() == memco.Advice()


def test_wordings_that_have_each_won_once_pass_the_gate_together(team):
    for number, goal in enumerate(["prepare a mug for sale", "sell a pen"]):
        play(team, number, SCRIPTS["wash"], goal=goal).finish(True)
    assert [(each.kind, each.support) for each in team.records() if "ship <A>" in each.text and "For" in each.text] == [
        ("outline", 2)
    ]
    advice = play(team, 0, "open", agent="newcomer", goal="sell a mug").advise()
    assert steps_of(advice) == "Plan: take mug 1; wash mug; ship mug"


@pytest.mark.parametrize("kind", ["workflow", "outline"])
def test_a_blocked_record_does_not_come_back_as_a_guess(team, kind):
    teach(team)
    team.block(next(each.key for each in team.records() if each.kind == kind))
    advice = play(team, 0, agent="newcomer", goal="prepare a mug for sale" if kind == "workflow" else "a mug").advise()
    assert advice.action is None


def test_a_workflow_that_the_gate_has_put_out_does_not_come_back_as_a_guess(team):
    teach(team, episodes=3)
    teach(team, "open take wash press ship oil", episodes=4, success=False)
    assert [each.kind for each in team.records() if each.text.startswith("For")] == ["outline"]
    assert play(team, 0, agent="newcomer").advise().action is None
