"""A world of claims to check against an encyclopedia, in strings such as `Find[words]`."""

import random

import pytest
from desks import PLANTS, TOWNS, Job, after, teach

from memco.reading import CallReader

NOTATIONS = ["{}[{}]", "{}({})", '{}("{}")']
MISSES = ["Kein Eintrag zu {0}. Vielleicht: {1!r}", "Kein Eintrag zu [{0}]. Vielleicht: [{1[0]}], [{1[1]}]."]


def check(rng, write, miss=MISSES[0], verdict="JA"):
    town, plant = rng.choice(TOWNS), rng.choice(PLANTS)
    page = f"{town} {rng.choice(['liegt am Meer', 'hat einen Hafen', 'ist sehr alt'])}."
    events = [(write("Find", town), page), (write("End", verdict), "Fertig.")]
    if rng.random() < 0.4:
        titles = [f"{town} (Stadt)", "Anderswo"]
        events[:1] = [(write("Find", town), miss.format(town, titles)), (write("Find", titles[0]), page)]
    return Job(f"{town} exports {plant} to {rng.choice(['Peru', 'New Zealand'])}.", events)


@pytest.mark.parametrize("miss", MISSES)
@pytest.mark.parametrize("notation", NOTATIONS)
def test_learns_what_to_look_for_what_repairs_a_miss_and_when_to_stop(team, notation, miss):
    rng, write = random.Random(0), notation.format
    lessons = [check(rng, write, miss, rng.choice(["JA", "NEIN"])) for _ in range(25)]
    teach(team.agent("a", reader=CallReader()), lessons)
    agent, goal = team.agent("b", reader=CallReader()), "Port Moresby exports ivy to Chile."
    first = after(agent, goal)
    assert first.action == write("Find", "Port Moresby")
    assert first.text.endswith(f'Reply only with "{first.action}".')

    missed = (first.action, miss.format("Port Moresby", ["Port Moresby (Ort)", "Moresby"]))
    second = after(agent, goal, missed)
    assert second.action == write("Find", "Port Moresby (Ort)")

    last = after(agent, goal, missed, (second.action, "Eine Stadt auf einer Insel."))
    assert (last.action, last.sure) == (None, False)
    assert last.text.endswith("Next: End")


def test_a_verdict_that_wins_only_by_being_always_given_is_left_open(team):
    rng, agent = random.Random(0), team.agent("a", reader=CallReader())
    for success in (True, False):
        teach(agent, [check(rng, NOTATIONS[0].format) for _ in range(20)], success)
    advice = after(agent, "Lyon exports tea to Chile.", ("Find[Lyon]", "Lyon ist sehr alt."))
    assert advice.text.endswith("Next: End")
    assert "JA" not in repr(advice)


def test_stopping_is_preferred_where_going_on_has_won_less_often(team):
    find, more, end = ("Find[Lyon]", "Lyon ist sehr alt."), ("More[x]", "Nichts weiter hier."), ("End[JA]", "Fertig.")
    agent = team.agent("a", reader=CallReader())
    teach(agent, [Job("Lyon is old.", [find, end])] * 6 + [Job("Lyon is old.", [find, more, end])] * 12)
    assert "More[" in after(agent, "Lyon is old.", find).text.splitlines()[-1]
    teach(agent, [Job("Lyon is old.", [find, more, more, more])] * 6, success=False)
    assert "End[" in after(agent, "Lyon is old.", find).text.splitlines()[-1]
    assert "End[" in after(agent, "Lyon is old.", find, more, more).text.splitlines()[-1]


def test_an_action_is_one_of_those_listed(team):
    agent = team.agent("a", reader=CallReader())
    teach(agent, [Job(f"buy {town}", [(f"click[{town}]", "ok")]) for town in TOWNS])
    assert after(agent, "buy Bern", actions=["click[Bern]", "click[Rom]"]).action == "click[Bern]"
    assert after(agent, "buy Bern", actions=["click[Rom]"]).action is None
    assert agent.episode("buy Bern", actions=["click[Rom]"]).explore() == "click[Rom]"


def test_an_agent_that_repeats_itself_teaches_no_repeating(team):
    rng, write = random.Random(0), NOTATIONS[0].format
    lessons = [check(rng, write) for _ in range(25)]
    stuttering = [Job(goal, [*events[:-1], events[-2], events[-1]]) for goal, events in lessons]
    teach(team.agent("a", reader=CallReader()), stuttering)
    missed = ("Find[Bern]", MISSES[0].format("Bern", ["Bern (Ort)"]))
    assert after(team.agent("b", reader=CallReader()), "Bern exports ivy to Peru.", missed).action == "Find[Bern (Ort)]"
