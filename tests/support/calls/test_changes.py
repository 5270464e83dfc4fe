"""An API changes after a long past, and a few episodes show it."""

import json
import random
from datetime import timedelta

import pytest
from desks import JOBS, Job, after, call, code, jobs, play, teach
from recording import START, save

import memco
from memco.reading import ToolReader

PAST, LATELY = 80, 9
OK = '{"ok": true, "n": 1}'


def order(number, steps="find pack post", *, key="id", parameter="ref", fails=(), mode="std"):
    rng = random.Random(number)
    wanted, found = code(rng, "W"), {"id": code(rng, "A"), "uid": code(rng, "BB")}
    first, *rest = steps.split()
    events = [call(first, json.dumps(found), order=wanted)]
    events += [call(tool, OK, **{parameter: found[key]}, mode=mode) for tool in rest]
    events = [(each, "Error: that is not possible now" if each.name in fails else result) for each, result in events]
    return Job(rng.choice(["Send out {}", "Please dispatch {} today", "{} is ready to go"]).format(wanted), events)


def history(*spells):
    """Each spell is an agent, an outcome and jobs. They follow one another in time."""
    played = [(agent, won, job) for agent, won, lessons in spells for job in lessons]
    return [
        memco.StoredEpisode(
            id=str(n),
            agent=agent,
            at=START + timedelta(seconds=n),
            success=won,
            opening=memco.Opening(job.goal),
            events=tuple(memco.Step(*event, error=event[1].startswith("Error")) for event in job.events),
        )
        for n, (agent, won, job) in enumerate(played)
    ]


def orders(count, **options):
    return [order(number, **options) for number in range(count)]


def changed(old, new, won=True, count=LATELY):
    return history(("a", won, orders(PAST, **old)), ("a", won, orders(count, **new)))


def advised(team, job, agent="a"):
    return [each.action for each in play(team.agent(agent, reader=ToolReader()), job)[1]]


def calls(job):
    return [each for each, _ in job.events]


CHANGES = {
    "a tool is renamed": {"steps": "find box post"},
    "the first tool is renamed": {"steps": "seek pack post"},
    "two calls trade places": {"steps": "find post pack"},
    "a call is dropped": {"steps": "find post"},
    "a call is added at the end": {"steps": "find pack post bill"},
    "an argument has another source": {"key": "uid"},
    "a parameter is renamed": {"parameter": "item"},
    "a constant changes": {"mode": "fast"},
}


@pytest.mark.parametrize("won", [True, None])
@pytest.mark.parametrize("new", CHANGES.values(), ids=CHANGES)
def test_a_few_recent_episodes_outweigh_a_long_past(team, new, won):
    team.add_all(changed({}, new, won))
    assert advised(team, job := order(999, **new)) == calls(job)
    assert [each.name for each in advised(team, job, "newcomer")] == [each.name for each in calls(job)]


def test_the_same_episodes_long_ago_change_nothing(team):
    team.add_all(history(("a", True, orders(LATELY, steps="find box post", key="uid")), ("a", True, orders(PAST))))
    assert advised(team, job := order(999)) == calls(job)


def test_the_change_holds_when_it_is_older_than_all_that_is_loaded(path):
    new = {"steps": "find post pack", "key": "uid"}
    with memco.open(save(path, changed({}, new, count=100))) as team:
        advice = play(team.agent("a"), job := order(999, **new))[1]
        assert [each.action for each in advice] == calls(job)
        assert advice[1].confidence > 0.8


def test_an_idle_agent_goes_with_its_team(team):
    new = {"steps": "find box post", "parameter": "item"}
    team.add_all(history(("idle", True, orders(PAST)), ("a", True, orders(20)), ("a", True, orders(LATELY, **new))))
    assert [(each.name, *each.arguments) for each in advised(team, order(999, **new), "idle")[1:]] == [
        ("box", "item"),
        ("post", "item", "mode"),
    ]


def test_explain_says_why_and_forgetting_the_change_brings_the_records_back(team):
    episodes = changed({}, {"steps": "find box post", "key": "uid"})
    team.add_all(episodes[:PAST])
    before = team.records()
    team.add_all(episodes[PAST:])
    now = {each.key for each in [*team.records(), *team.records("a")]}
    gone = [each for each in before if each.key not in now]
    assert [each.text for each in gone] == ["ref of post is * in the result of find", "After find, call pack"]
    for record in gone:
        why = team.explain(record.key)
        assert (why.admitted, why.record.support, why.record.against) == (False, 0, LATELY)
        assert f"stale: in the latest {LATELY} episodes, since 2020-01-01T00:01:20" in why.reason
    assert "After find, call box" in [each.text for each in team.records()]
    for episode in episodes[PAST:]:
        team.forget(episode=episode.id)
    assert team.records() == before


def test_a_failure_that_is_fixed_is_no_longer_warned_of(team):
    episodes = changed({"fails": ["post"]}, {})
    team.add_all(episodes[:-1])
    assert "post failed" in play(team.agent("a"), order(999))[1][2].text
    team.add(episodes[-1])
    last = play(team.agent("a"), order(999))[1][2]
    assert last.action.name == "post" and "failed" not in last.text


def test_a_tool_that_has_stopped_working_is_warned_of_and_not_advised(team):
    team.add_all(changed({}, {"fails": ["post"]}))
    last = play(team.agent("a"), order(999))[1][2]
    assert "post failed in 9 of 9" in last.text and not (last.action and last.action.name == "post")


def test_a_spate_of_another_task_is_no_change(team):
    for kind in JOBS:
        teach(team.agent("a"), jobs(kind, 20))
    assert all(each.support for each in team.candidates())
    assert all(advised(team, job)[0] == job.events[0][0] for kind in JOBS[:3] for job in jobs(kind, 1, seed=1))


def test_a_newcomer_who_goes_another_way_replaces_nothing(team):
    team.add_all(history(("a", True, orders(PAST)), ("b", True, orders(20, steps="find box post", key="uid"))))
    assert advised(team, job := order(999)) == calls(job)


def test_order_of_arrival_repeats_and_forgetting_change_nothing(team):
    new = {"steps": "find post pack", "key": "uid", "mode": "fast"}
    spells = [("a", True, orders(40)), ("b", True, orders(30)), ("a", True, orders(20, **new)), ("b", True, orders(1))]
    team.add_all(episodes := history(*spells))

    def knowledge(team):
        advice = [play(team.agent(name, reader=ToolReader()), order(999, **new))[1] for name in "abc"]
        return team.records(), team.candidates(), team.records("a"), advice

    with memco.open(":memory:") as other:
        teach(other.agent("gone"), orders(12))
        other.forget(agent="gone")
        for episode in random.Random(0).sample(episodes * 2, 2 * len(episodes)):
            other.add(episode)
            after(other.agent("a", reader=ToolReader()), "Send it")  # so that the views are kept up
        assert knowledge(other) == knowledge(team)
    assert advised(team, job := order(999, **new)) == calls(job)
