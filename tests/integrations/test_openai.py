"""The plain loop, and through it the logic that all integrations share."""

from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st
from integrations.shop import TOOLS, goal, look_up, refunded, teach
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseReasoningItem

import memco
from memco import News, Step, ToolCall
from memco.integrations.openai import Run
from memco.traces.messages import read
from memco.traces.turns import goal_and_events

SYSTEM = {"role": "system", "content": "Be brief."}


def said(role, text):
    return {"role": role, "content": text}


def exchange(id, *orders):
    calls = [{"name": "look_up", "arguments": f'{{"order": "{order}"}}'} for order in orders]
    request = [{"id": f"{id}-{place}", "type": "function", "function": call} for place, call in enumerate(calls)]
    results = [{"role": "tool", "tool_call_id": f"{id}-{n}", "content": look_up(each)} for n, each in enumerate(orders)]
    return [{"role": "assistant", "content": None, "tool_calls": request}, *reversed(results)]


def events(team):
    (episode,) = team.episodes()
    return episode.events


def cleared(rounds):
    return [[each | {"content": "[cleared]"} if each["role"] == "tool" else each for each in one] for one in rounds]


VIEWS = {
    "whole": lambda rounds: [[SYSTEM], *rounds],
    "a changing prompt": lambda rounds: [[said("system", f"Turn {len(rounds)}")], *rounds],
    "a window": lambda rounds: [[SYSTEM], *rounds[-2:]],
    "the latest round": lambda rounds: rounds[-1:],
    "the goal and a window": lambda rounds: [rounds[0], *rounds[1:][-2:]],
    "a summary": lambda rounds: [[said("user", f"So far: {len(rounds)}")], *rounds[-2:]] if rounds[2:] else rounds,
    "old results cleared": lambda rounds: [*cleared(rounds[:-1]), rounds[-1]],
}


@pytest.mark.parametrize("view", VIEWS)
@given(st.lists(st.tuples(st.lists(st.sampled_from("AB"), max_size=3), st.integers(1, 2)), max_size=8))
def test_however_the_history_is_cut_and_retried_it_is_stored_as_its_log_would_be(taught, view, plan):
    run, rounds = Run(taught, "desk"), [[said("user", goal("W1"))]]
    run.advised(chain(*VIEWS[view](rounds)))
    for number, (orders, tries) in enumerate(plan):
        talk = [said("assistant", f"Question {number}?"), said("user", "Yes")]
        rounds.append(exchange(number, *orders) if orders else talk)
        for _ in range(tries):
            run.advised(chain(*VIEWS[view](rounds)))
    whole = [*chain(*rounds), said("assistant", "Done.")]
    run.finish(None, whole)
    episode = next(each for each in taught.episodes("desk") if each.id == run.id)
    assert (episode.goal, episode.events) == goal_and_events(read(whole))


@pytest.fixture(scope="module")
def taught():
    with memco.open(":memory:") as team:
        teach(team)
        yield team


def test_a_server_that_reuses_call_ids_loses_no_step_and_no_error_sticks(team):
    run, messages = Run(team, "desk"), [said("user", "Poll")]
    for number in range(3):
        run.advised(messages)
        messages += exchange("call", "W1")
        if not number:
            run.failed("call-0")
    run.finish(True, messages)
    assert [step.error for step in events(team)] == [True, False, False]


@pytest.mark.parametrize("server_keeps_history", [False, True])
def test_items_of_the_responses_api(team, server_keeps_history):
    call = ResponseFunctionToolCall(type="function_call", call_id="c", name="look_up", arguments='{"order": "W1"}')
    text = [{"type": "output_text", "text": "Done.", "annotations": []}]
    answer = ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=text)
    replies = [ResponseReasoningItem(id="r", type="reasoning", summary=[]), call], [answer]
    inputs = [said("user", goal("W1"))], [{"type": "function_call_output", "call_id": "c", "output": look_up("W1")}]
    run, items = Run(team, "desk"), []
    for new, reply in zip(inputs, replies, strict=True):
        items += new
        run.advise(new if server_keeps_history else items, [{"type": "function", "name": "look_up"}])
        if server_keeps_history:
            run.replied(reply)
        items += reply
    run.finish(True, [] if server_keeps_history else items)
    assert events(team) == refunded("W1")[::2]
    assert next(team.episodes()).opening.tools == ("look_up",)


def test_advice_that_a_loop_keeps_by_mistake_is_not_learned(team):
    teach(team)
    run, given = Run(team, "desk"), [said("user", goal("W1"))]
    messages = run.advised(given, TOOLS)
    assert (len(given), len(messages), run.advice.action) == (1, 2, ToolCall("look_up", {"order": "W1"}))
    run.finish(True, messages + exchange(0, "W1"))
    assert next(team.episodes("desk")).events == refunded("W1")[:1]


def test_no_advice_follows_a_prefill_or_names_a_withdrawn_tool(taught):
    messages = [said("user", goal("W1"))]
    run = Run(taught, "desk")
    assert run.advise(messages, TOOLS).text
    assert run.advised(messages, ["refund"]) == messages
    messages.append(said("assistant", "{"))
    assert run.advised(messages, TOOLS) == messages


def test_a_greeting_before_the_user_speaks_is_no_goal(team):
    run, messages = Run(team, "desk"), [SYSTEM]
    for message in [said("assistant", "Hello"), said("user", "Help"), said("user", "Please")]:
        run.advised(messages)
        messages.append(message)
    run.finish(True, messages)
    assert (next(team.episodes()).goal, events(team)) == ("Help", (News("Please"),))


@pytest.mark.parametrize(
    ("message", "cause"), [(said("user", "x" * 2_000_001), "limit"), ({"content": "?"}, "no role"), (7, "objects")]
)
def test_a_message_that_cannot_be_recorded_is_logged_once_and_nothing_is_stored(team, warnings, message, cause):
    run, messages = Run(team, "desk"), [said("user", "Help")]
    run.advised(messages)
    for _ in range(2):
        messages.append(message)
        assert run.advised(messages) == messages
    assert [cause in each for each in warnings()] == [True]
    assert run.finish(True, messages) is None
    assert "not stored" in warnings()[0] and not list(team.episodes())


def test_a_closed_store_does_not_stop_the_agent(path, warnings):
    with memco.open(path) as team:
        run = Run(team, "desk")
    messages = [said("user", "Help")]
    assert run.advised(messages) == messages
    assert run.finish(True, messages) is None
    assert "closed" in warnings()[0]


def test_finish_can_be_tried_again_and_stores_once(team, monkeypatch, warnings):
    run, messages = Run(team, "desk", id="ticket 7"), [said("user", "Help"), said("assistant", "No.")]
    with monkeypatch.context() as patch:
        patch.setattr(memco.Episode, "finish", lambda *_, **__: 1 / 0)
        assert run.finish(False, messages) is None
    assert len(warnings()) == 1
    assert [run.finish(False, messages, score=0.25).stored for _ in range(2)] == [True, False]
    assert [(each.id, each.score, each.events) for each in team.episodes()] == [("ticket 7", 0.25, (Step("No.", ""),))]
    messages.append(said("user", "Why?"))
    assert run.advised(messages) == messages
    assert "finished" in warnings()[0]


def test_a_run_that_saw_nothing_says_so(team, warnings):
    assert Run(team, "desk").finish(True, []) is None
    assert "saw no message" in warnings()[0]


def test_the_callers_own_mistakes_are_raised(team):
    for mistake in (lambda: Run(team.agent("a"), "a"), lambda: Run(team, ""), lambda: Run(team, "a").finish("yes", [])):
        with pytest.raises(memco.InputError):
            mistake()
