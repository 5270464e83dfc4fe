"""One conversation as each vendor writes it, and ways to read such logs."""

import json

from memco import News, Step, ToolCall
from memco.traces import Fields, Logs

GOAL = "Refund order 17-A"
EVENTS = (
    Step("Let me look.", ""),
    Step(ToolCall("find", {"order": "17-A"}), '{"paid": 12.5}'),
    Step(ToolCall("policy", {}), "Ask first."),
    Step("Shall I?", ""),
    News("Yes."),
    Step(ToolCall("refund", {"order": "17-A", "amount": 12.5}), "done"),
    Step("Refunded.", ""),
)
TOOLS = ("find", "policy", "refund")
# Each round is the model's words, its calls with their results, and the user's answer.
ROUNDS = [
    ("Let me look.", [("a", *EVENTS[1:2]), ("b", *EVENTS[2:3])], None),
    ("Shall I?", [], "Yes."),
    (None, [("c", EVENTS[5])], None),
    ("Refunded.", [], None),
]


def conversation(user, model, results, goal=GOAL):
    """The messages, with parallel results in the reverse of the order of their calls."""
    messages = [user(goal)]
    for words, steps, answer in ROUNDS:
        messages += model(words, [(id, step.action.name, step.action.arguments) for id, step in steps])
        messages += results([(id, step.observation) for id, step in reversed(steps)]) if steps else []
        messages += [user(answer)] if answer else []
    return messages


def user(text):
    return {"role": "user", "content": text}


def chat(goal=GOAL):
    def model(words, calls):
        made = [{"id": i, "type": "function", "function": {"name": n, "arguments": json.dumps(a)}} for i, n, a in calls]
        return [{"role": "assistant", "content": words} | ({"tool_calls": made} if made else {})]

    def results(pairs):
        return [{"role": "tool", "tool_call_id": id, "content": text} for id, text in pairs]

    return [{"role": "system", "content": "SECRET"}, *conversation(user, model, results, goal)]


def responses():
    def model(words, calls):
        said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": words}]}
        made = [
            {"type": "function_call", "id": f"fc_{i}", "call_id": i, "name": n, "arguments": json.dumps(a)}
            for i, n, a in calls
        ]
        return [{"type": "reasoning", "summary": [{"text": "SECRET"}]}, *[said] * bool(words), *made]

    def results(pairs):
        return [{"type": "function_call_output", "call_id": id, "output": text} for id, text in pairs]

    return conversation(lambda text: user([{"type": "input_text", "text": text}]), model, results)


def anthropic():
    def model(words, calls):
        blocks = [{"type": "thinking", "thinking": "SECRET"}, *[{"type": "text", "text": words}] * bool(words)]
        blocks += [{"type": "tool_use", "id": i, "name": n, "input": a} for i, n, a in calls]
        return [{"role": "assistant", "content": blocks}]

    def results(pairs):
        blocks = [{"type": "tool_result", "tool_use_id": i, "content": [{"type": "text", "text": t}]} for i, t in pairs]
        return [user(blocks)]

    return conversation(user, model, results)


def genai():
    def model(words, calls):
        parts = [{"type": "tool_call", "id": i, "name": n, "arguments": a} for i, n, a in calls]
        return [{"role": "assistant", "parts": parts + [{"type": "text", "content": words}] * bool(words)}]

    def results(pairs):
        return [{"role": "tool", "parts": [{"type": "tool_call_response", "id": i, "response": t}]} for i, t in pairs]

    return conversation(lambda text: {"role": "user", "parts": [{"type": "text", "content": text}]}, model, results)


def requests(messages):
    """Each call to the model: what it was sent, and its reply."""
    return [(messages[:at], message) for at, message in enumerate(messages) if message["role"] == "assistant"]


def span(id, attributes, parent=0, trace=1, **more):
    pairs = [{"key": key, "value": wrapped(value)} for key, value in attributes.items()]
    ids = {"traceId": f"{trace:032x}", "spanId": f"{id:016x}", "parentSpanId": f"{parent:016x}" if parent else ""}
    return ids | {"startTimeUnixNano": str(1_700_000_000 * 10**9 + id * 1000), "attributes": pairs} | more


def wrapped(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(wrapped, value))}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": key, "value": wrapped(each)} for key, each in value.items()]}}
    kind = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}[type(value)]
    return {kind: str(value) if kind == "intValue" else value}


def model_spans(encode=json.dumps, first=10, **options):
    return [
        span(first + n, {"gen_ai.input.messages": encode(sent), "gen_ai.output.messages": encode([reply])}, **options)
        for n, (sent, reply) in enumerate(requests(genai()))
    ]


def otlp(spans):
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read(*paths, **fields):
    problems = []
    return [run.episode for run in Logs(paths, Fields(**fields)).runs(problems.append)], list(map(str, problems))


def only(folder, *records, **fields):
    """The one episode that these records hold."""
    episodes, problems = read(write(folder / "log.jsonl", records), **fields)
    assert (len(episodes), problems) == (1, [])
    return episodes[0]
