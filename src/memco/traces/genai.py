"""What a span says of a model's call or a tool's, under the GenAI conventions and the names that came before them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from memco.errors import InputError
from memco.traces import messages
from memco.traces.spans import Span
from memco.traces.turns import Call, Result, Turn
from memco.traces.values import Object, as_text, embedded, first, inner

_ADK = "gcp.vertex.agent."
_ARGUMENTS = ("gen_ai.tool.call.arguments", f"{_ADK}tool_call_args", "tool_arguments", "input.value")
_RESULTS = ("gen_ai.tool.call.result", f"{_ADK}tool_response", "tool_response", "output.value")
_MESSAGE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_WRAPPERS = ("message", "tool_call", "message_content", "tool")  # OpenInference puts each item inside one of these
_MERGED = "(merged tools)"  # ADK's summary of parallel calls, each of which has its own span


class Exchange(NamedTuple):
    asked: list[Turn]
    replied: list[Turn]
    tools: tuple[str, ...] | None


def is_genai(span: Span) -> bool:
    marks = ("gen_ai.operation.name", "gen_ai.system", "gen_ai.provider.name", "openinference.span.kind")
    return first(span.attributes, *marks) is not None


def is_tool(span: Span) -> bool:
    kind = first(span.attributes, "gen_ai.operation.name", "openinference.span.kind")
    return kind in ("execute_tool", "TOOL") or (kind is None and "gen_ai.tool.name" in span.attributes)


def agent(span: Span) -> str:
    return as_text(first(span.attributes, "gen_ai.agent.name", "agent.name"))


def conversation_id(span: Span) -> str:
    return as_text(first(span.attributes, "gen_ai.conversation.id", "session.id"))


def tool_use(span: Span) -> tuple[Call, Result] | None:
    given = span.attributes
    name, id = as_text(first(given, "gen_ai.tool.name", "tool.name")), as_text(given.get("gen_ai.tool.call.id"))
    if name in ("", _MERGED):
        return None
    content = first(given, *_RESULTS)
    content = parsed if isinstance(parsed := embedded(content), dict) and "isError" in parsed else content
    thrown = next((event.get("exception.message") for kind, event in span.events if kind == "exception"), None)
    failed = span.failure is not None or "error.type" in given
    cause = (span.failure or thrown or given.get("error.type") or True) if failed else None
    reply = {"content": content, "error": cause, "id": id, "name": name}
    return Call(name, messages.arguments(first(given, *_ARGUMENTS)), id), messages.result(reply)


def exchange(span: Span) -> Exchange | None:
    """None for a span that holds no message."""
    given = {key: value for _, event in span.events for key, value in event.items()} | span.attributes
    request, response = (_json(given, f"{_ADK}llm_{side}") for side in ("request", "response"))
    request, response = (each if isinstance(each, dict) else {} for each in (request, response))
    asked = _listed(given, "gen_ai.input.messages", "gen_ai.prompt", "llm.input_messages")
    asked = asked or list(_event_messages(span)) or request.get("contents")
    replies = _listed(given, "gen_ai.output.messages", "gen_ai.completion", "llm.output_messages")
    replies = replies or list(_event_choices(span)) or [inner(response, "content")]
    tools = _listed(given, "gen_ai.tool.definitions", "llm.request.functions", "llm.tools")
    tools = messages.tool_names(tools or inner(request, "config").get("tools"))
    found = Exchange(messages.read(asked or None), _reply(replies), tools)
    return found if found.asked or found.replied else None


def _reply(replies: Any) -> list[Turn]:
    """Several replies that each finish are alternatives, of which the first counts."""
    if not isinstance(replies, list):
        replies = [{"content": replies}]
    replies = [each if isinstance(each, dict) else {"content": each} for each in replies]
    are_choices = all(each.get("finish_reason") and each.get("role") != "tool" for each in replies)
    replies = replies[:1] if are_choices and len({as_text(each["finish_reason"]) for each in replies}) == 1 else replies
    return messages.read([{"role": "assistant"} | each for each in replies])


def _listed(given: Object, *names: str) -> Any:
    """A list, whether it is one attribute or is spread over `name.0.role`, `name.0.content` and so on."""
    for name in names:
        if found := _gathered(given, f"{name}.") or _json(given, name):
            return [found] if isinstance(found, dict) else found
    return None


def _json(given: Object, name: str) -> Any:
    value = embedded(given.get(name))
    if isinstance(value, str) and value and (name.endswith("messages") or value.startswith(("[{", '{"'))):
        raise InputError(f"{name} is not whole JSON. The exporter may have cut it at its limit on length.")
    return value


def _gathered(given: Object, prefix: str) -> Any:
    tree: Object = {}
    for key, value in given.items():
        if key.startswith(prefix) and key[len(prefix) : len(prefix) + 1].isdecimal():
            *path, last = key.removeprefix(prefix).split(".")
            node = tree
            for name in path:
                if not isinstance(node.get(name), _Branch):
                    node[name] = _Branch()
                node = node[name]
            node[last] = value
    return _shaped(_Branch(tree)) if tree else None


class _Branch(dict[str, Any]):
    """An object made of dotted names, as against one that was an attribute's value."""


def _shaped(node: Any) -> Any:
    if not isinstance(node, _Branch):
        return node
    if all(key.isdecimal() for key in node):
        return [_shaped(node[key]) for key in sorted(node, key=lambda key: (len(key), key))]
    shaped = {key: _shaped(value) for key, value in node.items()}
    if len(shaped) == 1 and (wrapped := first(shaped, *_WRAPPERS, "json_schema")) is not None:
        return wrapped
    content = first(shaped, "content", "contents")
    blocks = embedded(content) if isinstance(content, str) and content.startswith("[{") else None
    is_blocks = isinstance(blocks, list) and all(isinstance(each, dict) and "type" in each for each in blocks)
    return shaped | {"content": blocks if is_blocks and shaped.get("role") != "tool" else content}


def _event_messages(span: Span) -> Iterator[Object]:
    for name, event in span.events:
        if name in _MESSAGE_EVENTS:
            yield {"role": _MESSAGE_EVENTS[name]} | _body(event)


def _event_choices(span: Span) -> Iterator[Object]:
    for body in [_body(event) for name, event in span.events if name == "gen_ai.choice"][:1]:
        message = embedded(body.get("message"))
        yield body | (message if isinstance(message, dict) else {"content": message or body.get("content")})


def _body(event: Object) -> Object:
    body = embedded(event.get("gen_ai.event.content"))
    return body if isinstance(body, dict) else event | {"tool_calls": embedded(event.get("tool_calls"))}
