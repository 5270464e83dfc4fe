import json
import random

import pytest
from desks import JOBS, Job, call, jobs, play, teach
from hypothesis import given
from hypothesis import strategies as st

import memco
from memco import ToolCall
from memco.reading import CallReader, ToolReader


def knowledge(team):
    probes = [job for kind in JOBS for job in jobs(kind, 1, seed=1)]
    advice = [play(team.agent(name, reader=ToolReader()), job)[1] for name in ("a", "new") for job in probes]
    return team.records(), team.candidates(), team.records("a"), advice


def test_order_repeats_and_forgetting_change_nothing(team):
    rng = random.Random(0)
    for job in [job for kind in JOBS for job in jobs(kind, 4)]:
        teach(team.agent(rng.choice("ab")), [job], rng.choice([True, True, False, None]))
    episodes = list(team.episodes())
    with memco.open(":memory:") as other:
        teach(other.agent("gone"), jobs(JOBS[0], 3, seed=2))
        other.forget(agent="gone")
        for number, episode in enumerate(rng.sample(episodes * 2, 2 * len(episodes))):
            other.add(episode)
            if number == len(episodes) // 2:
                knowledge(other)  # so that the views are kept up, not built at the end
        assert knowledge(other) == knowledge(team)


pieces = st.sampled_from(
    [*"[]{}()'\":,-\\\n=.", "- ", ": ", "  ", "a", "Ab", "a_1", "7", "true", "f(", "{0}", "\u0130"]
)
texts = st.lists(pieces, max_size=12).map("".join)
values = st.recursive(
    texts | st.none() | st.booleans() | st.integers(), lambda each: st.lists(each, max_size=2), max_leaves=2
)
calls = st.builds(ToolCall, st.sampled_from(["f", "g{"]), st.dictionaries(st.sampled_from(["a", "b", "", "["]), values))
events = st.lists(texts | st.tuples(calls | texts.map("f[{}]".format), texts | values.map(json.dumps)), max_size=5)


@given(goal=texts, events=events, reader=st.sampled_from([ToolReader(), CallReader()]))
def test_any_text_can_be_learned_and_advised_on(goal, events, reader):
    with memco.open(":memory:") as team:
        agent = team.agent("a", reader=reader)
        teach(agent, [Job(goal, events)] * 2)
        assert all(0 <= advice.confidence < 1 for advice in play(agent, Job(goal, events))[1])
        assert all(record.text for record in team.records("a"))


@pytest.mark.parametrize("piece", ["[", "- ", "{'a':", "\\'", "'a ", ": [a], ", "a: b\n", "."])
def test_a_huge_and_hostile_text_is_only_skimmed(team, piece):
    text = "['" * (piece == "\\'") + piece * (200_000 // len(piece)) + "]"
    job = Job(text, [call("f", text), call("g", text, a="a")])
    teach(team.agent("a"), [job])
    assert play(team.agent("a", reader=ToolReader()), job)[1][1].action.name == "g"
