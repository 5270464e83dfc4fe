"""No text, however odd, breaks a reader or what is learned through it."""
# ruff: noqa: SIM905

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import memco
from memco import ToolCall
from memco.reading import CallReader, FactsReader, PhraseReader, TextReader, ToolReader

PIECES = [
    *"(){}[]<>'\"`\\/.,:;!?-_#=%@ \n\t\r\0\u200b\u200d\u0301\ufe0f\ufeff\x1c\x85",
    *"take mug box not and 1 22 A7 {0} {} - İ ß ǅ ² ٣ ⅷ 杯 杯子 拿起 を コップ 。 「 」 กิ ตู้ कि 🔑 ❤️ true null".split(),
    *["take mug 1", "(on a b)", "on(a, b)", "find[x]", "a: b\n", "- a\n", "拿起杯子1", " from ", " no. 2"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
values = st.recursive(
    texts | st.integers() | st.booleans() | st.none() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
replies = texts | values.map(json.dumps) | values.map(repr)
calls = st.builds(
    ToolCall,
    st.sampled_from(["f", "{0}", "查"]),
    st.dictionaries(st.sampled_from(["id", "{"]) | texts, values, max_size=2),
)
lists = st.none() | st.lists(texts, max_size=4)


def steps(actions):
    """An echo repeats the action in the reply, and a pick takes a listed action, so that something is learned."""
    return st.lists(st.tuples(actions, replies, lists, st.booleans(), st.booleans()), min_size=1, max_size=5)


def play(agent, goal, script):
    actions = script[-1][2]
    episode = agent.episode(goal, " ".join([script[-1][1], *(actions or ())]), actions=actions)
    for action, reply, listed, echo, pick in script:
        for chosen in (episode.advise().action, episode.explore()):
            assert chosen in (None, *actions) if actions is not None and isinstance(chosen, str) else True
        action = actions[0] if pick and actions else action
        episode.step(action, f"{reply} {action}" if echo else reply, actions=listed)
        actions = actions if listed is None else listed
    return episode.finish(True)


def learn(reader, goal, script):
    with memco.open(":memory:") as team:
        assert all(play(team.agent(name, reader=reader), goal, script).stored for name in "aab")
        assert [episode.goal for episode in team.episodes()] == [goal] * 3
        assert all(record.support for record in team.records() + team.records("a"))


@pytest.mark.parametrize("reader", [TextReader(), PhraseReader(), FactsReader(), CallReader()], ids=lambda r: r.name)
@given(goal=texts, script=steps(texts))
@example(goal="\ufe0f a", script=[("take \ufe0f", "a", None, True, False), ("take a", "", None, True, False)])
@example(goal="", script=[("a b c d e f g h", "", [], False, False), ("wait", "", None, False, False)] * 2)
def test_any_commands_can_be_learned_and_advised_on(reader, goal, script):
    learn(reader, goal, script)


@pytest.mark.parametrize("reader", [ToolReader(), None], ids=["named", "chosen"])
@given(goal=texts, script=steps(calls | texts))
def test_any_calls_can_be_learned_and_advised_on(reader, goal, script):
    learn(reader, goal, script)
