"""Conversations from OpenTelemetry spans."""

import json
import re
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs import EVENTS, GOAL, chat, genai, model_spans, only, otlp, read, requests, span, user, write

from memco import Step, ToolCall


def flat(prefix, value):
    if not isinstance(value, list | dict):
        return {} if value is None else {prefix: value}
    items = enumerate(value) if isinstance(value, list) else value.items()
    return {name: leaf for key, each in items for name, leaf in flat(f"{prefix}.{key}", each).items()}


def numbered(id, sent, reply):
    attributes = flat("gen_ai.prompt", sent) | flat("gen_ai.completion", [reply])
    return span(id, {key.replace(".function.", "."): value for key, value in attributes.items()})


def whole(id, sent, reply):
    return span(id, {"gen_ai.prompt": json.dumps(sent), "gen_ai.completion": json.dumps([reply])})


def openinference(id, sent, reply):
    def inside(message):
        return {"message": message | {"tool_calls": [{"tool_call": each} for each in message.get("tool_calls", ())]}}

    return span(id, flat("llm.input_messages", list(map(inside, sent))) | flat("llm.output_messages", [inside(reply)]))


def events(id, sent, reply):
    bodies = [(f"gen_ai.{each['role']}.message", each) for each in sent] + [("gen_ai.choice", {"message": reply})]
    return span(id, {}, events=[span(0, {"gen_ai.event.content": json.dumps(b)}, name=name) for name, b in bodies])


def jaeger(spans):
    def converted(each):
        tags = [{"key": pair["key"], "value": next(iter(pair["value"].values()))} for pair in each["attributes"]]
        ids = {"traceID": each["traceId"], "spanID": each["spanId"], "processID": "p1"}
        return ids | {"startTime": int(each["startTimeUnixNano"]) // 1000, "tags": tags}

    trace = {"traceID": "1", "spans": list(map(converted, spans)), "processes": {"p1": {"serviceName": "shop"}}}
    return {"data": [trace]}


def tempo(spans):
    spans = [s | {key: b64encode(bytes.fromhex(s[key])).decode() for key in ("traceId", "spanId")} for s in spans]
    batch = otlp(spans)["resourceSpans"][0]
    return {"batches": [{"instrumentationLibrarySpans": batch["scopeSpans"], "resource": batch["resource"]}]}


def tool(id, name, parent=0, **given):
    attributes = {f"gen_ai.tool.call.{key}": given.pop(key) for key in ("arguments", "result") if key in given}
    return span(id, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name} | attributes, parent, **given)


@pytest.mark.parametrize("convention", [numbered, whole, openinference, events])
def test_older_conventions_give_the_same_episode(tmp_path, convention):
    episode = only(tmp_path, otlp([convention(id, *each) for id, each in enumerate(requests(chat()), 1)]))
    assert (episode.goal, episode.events) == (GOAL, EVENTS)


@pytest.mark.parametrize("pack", [otlp, jaeger, tempo, lambda spans: {"trace": otlp(spans)}])
@pytest.mark.parametrize("indent", [None, 2])
def test_every_container_gives_the_same_episode(tmp_path, pack, indent):
    (tmp_path / "trace.json").write_text(json.dumps(pack(model_spans()), indent=indent))
    episode = only(tmp_path, otlp(model_spans(encode=lambda value: value)))
    assert (episode.goal, episode.events, episode.agent, episode.success) == (GOAL, EVENTS, "shop", None)
    assert read(tmp_path / "trace.json") == ([episode], [])


@given(st.permutations(model_spans() + model_spans(trace=2) + model_spans()[:1] + [span(1, {}, trace=3)]))
def test_spans_may_come_in_any_order_and_file(tmp_path_factory, spans):
    folder = tmp_path_factory.mktemp("spans")
    for number in range(2):
        write(folder / f"{number}.jsonl", [otlp([each]) for each in spans[number::2]])
    episodes, problems = read(folder)
    assert ([each.events for each in episodes], problems) == ([EVENTS, EVENTS], [])


def test_the_turns_of_a_conversation_may_be_separate_traces(tmp_path):
    spans = [each for trace in (1, 2) for each in model_spans(trace=trace)[2 * trace - 2 : 2 * trace]]
    roots = [span(1, {"gen_ai.conversation.id": "talk"}, trace=trace) for trace in (1, 2)]
    assert only(tmp_path, otlp(spans + roots)).events == EVENTS


def test_a_request_may_hold_only_the_end_of_the_conversation(tmp_path):
    spans = [whole(id, sent[-3:], reply) for id, (sent, reply) in enumerate(requests(chat()), 1)]
    assert only(tmp_path, otlp(spans)).events == EVENTS


def test_a_later_request_makes_up_for_one_that_was_not_captured(tmp_path):
    first, *rest = model_spans()
    episode = only(tmp_path, otlp([first | {"attributes": first["attributes"][1:]}, *rest]))
    assert (episode.goal, episode.events) == (GOAL, EVENTS)


def test_a_tools_span_tells_of_its_failure(tmp_path):
    episode = only(tmp_path, otlp([*model_spans(), tool(20, "policy", status={"code": 2, "message": "Timeout"})]))
    assert [(step.action.name, step.observation) for step in episode.steps if step.error] == [("policy", "Ask first.")]


def test_calls_that_no_message_shows_come_from_their_spans(tmp_path):
    said = {"gen_ai.input.messages": genai()[:1], "gen_ai.output.messages": genai()[-1:], "eval.passed": True}
    spans = [
        tool(4, "refund", 1, status={"code": "STATUS_CODE_ERROR", "message": "Too late"}),
        tool(2, "find", 1, arguments='{"order": 7}', result="paid"),
        tool(3, "find", 2, arguments='{"order": 7}', result="paid"),
        span(1, said | {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "desk"}),
    ]
    episode = only(tmp_path, otlp(spans), success_field="eval.passed")
    assert (episode.goal, episode.agent, episode.success) == (GOAL, "desk", True)
    steps = (Step(ToolCall("find", {"order": 7}), "paid"), Step(ToolCall("refund"), "Too late", error=True))
    assert episode.events == (*steps, EVENTS[-1])


def test_each_agent_in_a_trace_has_its_own_run_and_a_guardrail_none(tmp_path):
    guard = {"gen_ai.prompt": json.dumps([user(GOAL)]), "gen_ai.completion": "safe", "gen_ai.agent.name": "guard"}
    helper = [whole(id, *each) | {"parentSpanId": "3"} for id, each in enumerate(requests(chat("Help")), 11)]
    spans = [span(1, {"gen_ai.agent.name": "lead"}), span(2, guard, 1), span(3, {"gen_ai.agent.name": "helper"}, 1)]
    lead = [
        each | {"spanId": f"a{n}", "startTimeUnixNano": str(int(each["startTimeUnixNano"]) + 500)}
        for n, each in enumerate(model_spans(parent=1))
    ]
    episodes, _ = read(write(tmp_path / "log.jsonl", [otlp(spans + helper + lead + [whole(30, [user("Title?")], {})])]))
    assert [(each.agent, each.goal, each.events) for each in episodes] == [
        ("lead", GOAL, EVENTS),
        ("helper", "Help", EVENTS),
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (span(1, {"gen_ai.operation.name": "chat"}, trace=2), "trace 0+2: .*capture content"),
        (span(1, {"gen_ai.input.messages": '[{"role": "us'}, trace=2), "not whole JSON"),
        (span(1, {}, traceId=""), "no trace id"),
        (span(1, {}, startTimeUnixNano="noon"), "'noon'"),
    ],
)
def test_a_bad_trace_is_reported_and_the_rest_kept(tmp_path, bad, cause):
    episodes, (problem,) = read(write(tmp_path / "log.jsonl", [otlp([bad, *model_spans()])]))
    assert [each.events for each in episodes] == [EVENTS]
    assert re.search(f"log.jsonl, line 1.*{cause}", problem)


def test_real_exports_from_jaeger_and_tempo(shared_data):
    episodes, problems = read(shared_data / "traces/otel")
    calls = [step for each in episodes for step in each.steps if isinstance(step.action, ToolCall)]
    assert (sorted(each.agent for each in episodes), problems) == (["helm_agent"] * 4 + ["k8s_agent"], [])
    assert all("helm releases" in each.goal.lower() and each.opening.tools for each in episodes)
    assert [(step.action.name, "kagent" in step.observation) for step in calls] == [("helm_list_releases", True)] * 3


def test_adks_own_attributes_say_the_same(shared_data, tmp_path):
    original = shared_data / "traces/otel/helm_3.json"
    (tmp_path / "adk.json").write_text(re.sub(r"gen_ai\.(prompt|completion)|llm\.request", "x", original.read_text()))
    (adk,), (both,) = read(tmp_path / "adk.json")[0], read(original)[0]
    assert (adk.opening, adk.events) == (both.opening, both.events)
