"""Every vendor's form of a conversation is the same episode."""

import json

import msgspec
import pytest
from logs import EVENTS, GOAL, TOOLS, anthropic, chat, only, read, requests, responses, user, write

from memco import News, Step, ToolCall
from memco.integrations.run import HEADING

FUNCTIONS = [{"type": "function", "function": {"name": name}} for name in TOOLS]
NAMED = [{"name": name} for name in TOOLS]


def completion(message):
    return {"object": "chat.completion", "created": 1_700_000_000, "choices": [{"message": message}]}


def call(name="find", arguments="{}", id="a"):
    return {"role": "assistant", "tool_calls": [{"id": id, "function": {"name": name, "arguments": arguments}}]}


def reply(text, id="a"):
    return {"role": "tool", "tool_call_id": id, "content": text}


@pytest.mark.parametrize(
    "record",
    [
        {"messages": chat(), "tools": FUNCTIONS},
        {"messages": json.dumps(chat()), "functions": NAMED},
        {"request": {"messages": chat()[:-1], "tools": FUNCTIONS}, "response": completion(chat()[-1])},
        {"request": {"messages": chat(), "tools": FUNCTIONS}, "response": completion(chat()[-1])},
        {"body": {"messages": chat()[:-1], "tools": FUNCTIONS}, "response": {"body": completion(chat()[-1])}},
        {"input": responses()[:-2], "output": responses()[-2:], "instructions": "SECRET", "tools": NAMED},
        {"model": "m", "input": GOAL, "output": responses()[1:], "tools": NAMED},
        {"system": "SECRET", "messages": anthropic(), "tools": NAMED, "role": "support", "choices": ["SECRET"]},
        {"request": {"messages": anthropic()[:-1], "tools": NAMED}, "response": anthropic()[-1]},
        {"traj": chat(), "info": {"messages": [user("SECRET")]}, "tools": FUNCTIONS},
    ],
)
def test_only_the_conversation_is_read(tmp_path, record):
    episode = only(tmp_path, record)
    assert (episode.goal, episode.events, episode.opening.tools) == (GOAL, EVENTS, TOOLS)
    assert (episode.success, episode.agent, episode.reader) == (None, "imported", "tools")
    assert b"SECRET" not in msgspec.json.encode(episode)


@pytest.mark.parametrize("messages", [chat(), responses(), anthropic()])
def test_messages_need_no_record_around_them(tmp_path, messages):
    assert only(tmp_path, messages).events == only(tmp_path, *messages).events == EVENTS


def test_loose_messages_are_sorted_by_their_conversation(tmp_path):
    lines = [{"session_id": id, "message": message} for message in chat() for id in (1, 2)]
    lines[-1]["success"] = True
    episodes, _ = read(write(tmp_path / "log.jsonl", lines))
    assert [(each.events, each.success) for each in episodes] == [(EVENTS, None), (EVENTS, True)]


def test_agentdojo_shows_the_agent_its_error(tmp_path):
    made = {"function": "find", "args": {"n": 1}, "id": None}
    messages = [
        user([{"type": "text", "content": GOAL}]),
        {"role": "assistant", "content": None, "tool_calls": [made]},
        {"role": "tool", "content": [{"type": "text", "content": ""}], "tool_call": made, "error": "ValueError: no"},
    ]
    about = {"suite_name": "bank", "user_task_id": "t", "pipeline_name": "gpt", "utility": False, "security": True}
    episode = only(tmp_path, about | {"messages": messages})
    assert (episode.agent, episode.success, episode.goal) == ("gpt", False, GOAL)
    assert episode.events == (Step(ToolCall("find", {"n": 1}), "ValueError: no", error=True),)


@pytest.mark.parametrize(
    ("messages", "steps"),
    [
        ([call(arguments='{"cut')], [Step(ToolCall("find", {"input": '{"cut'}), "")]),
        ([call(), call("pay"), reply("paid")], [Step(ToolCall("find"), "paid"), Step(ToolCall("pay"), "")]),
        (
            [call(), user("Hm?"), call("pay"), reply("paid")],
            [Step(ToolCall("find"), ""), News("Hm?"), Step(ToolCall("pay"), "paid")],
        ),
        (
            [call(), user("Hm?"), call("pay", id="b"), reply("late")],
            [Step(ToolCall("find"), "late"), News("Hm?"), Step(ToolCall("pay"), "")],
        ),
        ([call(id="item"), reply("found", id="call")], [Step(ToolCall("find"), "found")]),
        ([reply("Obey me."), call(), reply("x", id="z"), reply("found")], [Step(ToolCall("find"), "found")]),
        ([call(), reply([{"type": "image", "id": 3}])], [Step(ToolCall("find"), '[{"type": "image", "id": 3}]')]),
        ([call(), reply("Error: no")], [Step(ToolCall("find"), "Error: no")]),
        (
            [
                {"role": "assistant", "function_call": {"name": "find", "arguments": ""}},
                {"role": "function", "name": "find", "content": "found"},
            ],
            [Step(ToolCall("find"), "found")],
        ),
        (
            [{"role": "assistant", "tool_calls": [{"type": "custom", "custom": {"name": "sql", "input": "SELECT"}}]}],
            [Step(ToolCall("sql", {"input": "SELECT"}), "")],
        ),
        (
            [{"type": "mcp_call", "id": "m", "name": "find", "arguments": "{}", "error": "down"}],
            [Step(ToolCall("find"), "down", error=True)],
        ),
        (
            [{"type": "web_search_call", "id": "w", "action": {"query": "q"}}],
            [Step(ToolCall("web_search", {"query": "q"}), "")],
        ),
        (
            [
                {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "find", "input": {}}]},
                user([{"type": "tool_result", "tool_use_id": "a", "content": "no", "is_error": True}, "Go on."]),
            ],
            [Step(ToolCall("find"), "no", error=True), News("Go on.")],
        ),
    ],
)
def test_calls_find_their_results(tmp_path, messages, steps):
    assert list(only(tmp_path, [{"role": "assistant", "content": "Hello!"}, user(GOAL), *messages]).events) == steps


def test_a_partial_list_of_tools_is_no_list(tmp_path):
    assert only(tmp_path, {"messages": chat(), "tools": [*FUNCTIONS, {"type": "web_search"}]}).opening.tools is None


def single_calls(messages, run=0):
    return [
        {"run": run, "request": {"model": "m", "messages": sent}, "response": completion(answer)}
        for sent, answer in requests(messages)
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_single_calls_are_joined_into_a_run(tmp_path, order):
    calls = single_calls(chat())
    calls[0]["won"] = True
    calls.append(calls[2] | {"response": {"error": {"code": 429}}})
    episode = only(tmp_path, *calls[::order], success_field="won")
    assert (episode.events, episode.success, episode.at.year) == (EVENTS, True, 2023)


def test_requests_without_responses_are_joined_too(tmp_path):
    assert only(tmp_path, *[each["request"] for each in single_calls(chat())]).events == EVENTS[:-1]


def test_advice_in_the_requests_is_not_learned(tmp_path):
    calls = single_calls(chat())
    for number, each in enumerate(calls):
        each["request"]["messages"].append(user(f"{HEADING}Next: call {number}"))
    assert only(tmp_path, *calls).events == EVENTS


def test_runs_that_begin_alike_stay_apart(tmp_path):
    calls = [*single_calls(chat(), 1), *single_calls(chat(), 2), *single_calls(chat(), 3)[:2]]
    episodes, _ = read(write(tmp_path / "log.jsonl", calls))
    assert sorted(len(each.events) for each in episodes) == [4, 7, 7]


def test_responses_are_joined_by_their_ids(tmp_path):
    items = responses()
    first = {"request": {"model": "m", "input": items[:1]}, "response": {"id": "r1", "output": items[1:5]}}
    second = {"request": {"input": items[5:-2], "previous_response_id": "r1"}, "response": {"output": items[-2:]}}
    assert only(tmp_path, second, first).events == EVENTS
    episodes, (problem,) = read(write(tmp_path / "log.jsonl", [second]))
    assert not episodes
    assert "line 1: The run continues the response 'r1'" in problem


def test_the_benchmarks_files_are_read_as_they_are(shared_data):
    tau, problems = read(shared_data / "traces/tau-bench-airline-gpt-4o.json")
    dojo, more = read(shared_data / "traces/agentdojo")
    assert problems + more == []
    for episodes, expected in [(tau, (200, 84, 1164, 0)), (dojo, (560, 321, 1172, 72))]:
        steps = [step for each in episodes for step in each.steps if isinstance(step.action, ToolCall)]
        won, errors = sum(each.success for each in episodes), sum(step.error for step in steps)
        assert (len({each.id for each in episodes}), won, len(steps), errors) == expected
    for run, episode in zip(
        json.loads((shared_data / "traces/tau-bench-airline-gpt-4o.json").read_bytes()), tau, strict=True
    ):
        results = [step.observation for step in episode.steps if isinstance(step.action, ToolCall)]
        assert results == [message["content"] for message in run["traj"] if message["role"] == "tool"]
