"""Tools, and a model for the scripted server that follows a plan for each thing that a user says."""

import json
import time
from uuid import uuid4

from bench.model.server import Raw

from memco import Step, ToolCall
from memco.integrations.run import HEADING

TOOLS = ("look_up", "refund", "crash")
USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


def look_up(order: str) -> str:
    """Find an order."""
    time.sleep(0.05 * (order == "slow"))
    return json.dumps({"order": order, "paid": 12.5})


def refund(order: str) -> str:
    """Refund an order."""
    return f"Refunded {order}"


def crash(order: str) -> str:
    """Fail."""
    raise LookupError(f"no order {order}")


FUNCTIONS = [look_up, refund, crash]


def goal(order):
    return f"Please refund order {order}"


def refunded(order):
    """The events of a run that follows the usual plan."""
    return (
        *[Step(ToolCall(tool.__name__, {"order": order}), tool(order)) for tool in (look_up, refund)],
        Step("Done.", ""),
    )


def teach(team):
    for order in [f"W{number}" for number in range(7000, 7012)]:
        episode = team.agent("teacher").episode(goal(order), tools=TOOLS)
        for step in refunded(order):
            episode.step(step.action, step.observation)
        episode.finish(True)


def words(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def notes(request):
    return [message for message in request["messages"] if HEADING in words(message)]


def model(plans=None):
    """A plan is a list of replies: words, or a list of calls. With no plan, it refunds the order in the last word."""

    def answer(request):
        messages = [message for message in request["messages"] if message not in notes(request)]
        last = max(place for place, message in enumerate(messages) if message["role"] == "user")
        said = words(messages[last])
        order = {"order": said.split()[-1]}
        plan = (plans or {}).get(said) or [[("look_up", order)], [("refund", order)], "Done."]
        return completion(plan[sum(each["role"] == "assistant" for each in messages[last:])], request.get("stream"))

    return answer


def completion(reply, stream):
    is_words = isinstance(reply, str)
    calls = [] if is_words else [tool_call(index, *call) for index, call in enumerate(reply)]
    message = {"role": "assistant", "content": reply} if is_words else {"role": "assistant", "tool_calls": calls}
    head, end = {"id": uuid4().hex, "model": "scripted", "created": 1}, "stop" if is_words else "tool_calls"
    if not stream:
        choice = {"index": 0, "message": message, "finish_reason": end}
        return Raw(head | {"object": "chat.completion", "choices": [choice], "usage": USAGE})
    deltas = [{"role": "assistant", "content": reply[:2]}, {"content": reply[2:]}] if is_words else [message]
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": end}]
    chunks = [head | {"object": "chat.completion.chunk", "choices": [choice | {"index": 0}]} for choice in choices]
    return Raw("".join(f"data: {each}\n\n" for each in [*map(json.dumps, chunks), "[DONE]"]).encode())


def tool_call(index, name, arguments):
    function = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
    return {"index": index, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
