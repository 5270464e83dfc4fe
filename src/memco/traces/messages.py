"""Reads messages as turns. The vendors' forms do not clash, so one reader takes them all, even mixed."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from memco.errors import InputError
from memco.traces.turns import Call, Result, Said, Turn
from memco.traces.values import Object, as_text, embedded, first, inner, objects

ADVICE_HEADING = "[Memory of earlier runs."
"""How the integrations begin their advice. A log of the requests shows it, and memory must not learn from itself."""

_USERS, _MODELS = ("user", "human"), ("assistant", "model", "ai")
_TOOLS, _PROMPTS = ("tool", "function"), ("system", "developer")
_TEXTS = ("text", "input_text", "output_text", "refusal")
_MEDIA = ("image", "image_url", "input_image", "input_file", "document", "audio")
_CALLS = ("_call", "tool_use")  # how the types of calls end, hosted tools' too
_RESULTS = ("_call_output", "tool_result", "tool_call_response")
_ITEMS = (*_CALLS, *_RESULTS, "reasoning")


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or _type(value).endswith(_ITEMS))


def read(messages: Any) -> list[Turn]:
    """System prompts, reasoning, media and advice are left out."""
    if isinstance(messages, str):
        return [Said(messages, by_user=True)]
    return [turn for message in objects(messages, "The messages") for turn in _message(message)]


def tool_names(definitions: Any) -> tuple[str, ...] | None:
    """None if some tool has no name, as a hosted one has none: a partial list would rule out the rest."""
    names: list[Any] = []
    for tool in definitions if isinstance(definitions, list) else ():
        if not isinstance(tool := embedded(tool), dict):
            names.append(tool)
        elif declared := first(tool, "function_declarations", "functionDeclarations"):
            names += tool_names(declared) or [None]
        else:
            names.append((inner(tool, "function", "custom") or tool).get("name"))
    return tuple(names) if names and all(isinstance(name, str) for name in names) else None


def call(request: Object) -> Call:
    body = inner(request, "function", "custom") or request
    hosted = _type(request).removesuffix("_call") if _type(request) not in ("function_call", "tool_call") else None
    name = first(body, "name", "function") or (hosted if _type(request).endswith("_call") else None)
    if not isinstance(name, str):
        raise InputError("A tool call has no name.")
    given = first(body, "arguments", "args", "input", "action", "operation", "server_tool_call")
    return Call(name, arguments(given), as_text(first(request, "call_id", "id")))


def arguments(given: Any) -> Object:
    """A custom tool takes free text, and a model may write broken JSON. Either is kept as `input`."""
    parsed = embedded(given)
    return parsed if isinstance(parsed, dict) else {} if parsed in (None, "") else {"input": given}


def result(reply: Object) -> Result:
    content = first(reply, "content", "output", "response", "result", "server_tool_call_response")
    flagged = bool(first(reply, "is_error", "error")) or reply.get("status") in ("error", "failed")
    if isinstance(content, dict) and isinstance(content.get("content"), list) and "isError" in content:  # MCP's
        content, flagged = content["content"], flagged or content["isError"] is True
    cause = reply.get("error")
    text = _text(content) or (as_text(cause) if isinstance(cause, str | dict) else "")
    id = first(reply, "tool_call_id", "tool_use_id", "call_id", "id")
    return Result(text, flagged, as_text(id), as_text(reply.get("name") or inner(reply, "tool_call").get("function")))


def _message(message: Object) -> Iterator[Turn]:
    role, content = message.get("role"), first(message, "content", "parts", "refusal")
    role = role.strip().lower() if isinstance(role, str) else role
    if role is None and _type(message) in (*_USERS, *_MODELS, *_TOOLS, *_PROMPTS):
        role = _type(message)
    if role is None and _type(message) not in ("", "message"):
        yield from _part(message)
    elif role in _TOOLS:
        parts = [turn for turn in _parts(content, by_user=False) if isinstance(turn, Result)]
        yield from parts or [result(message)]
    elif role in _USERS or role in _MODELS:
        turns = list(_parts(content, by_user=role in _USERS))
        # The model's words came before any result, even where an exporter lists them after its calls.
        has_results = any(isinstance(turn, Result) for turn in turns)
        yield from turns if has_results else sorted(turns, key=lambda turn: isinstance(turn, Call))
        requests = objects(message.get("tool_calls") or None, "tool_calls")
        yield from map(call, requests or filter(None, [inner(message, "function_call")]))
    elif role not in _PROMPTS:
        raise InputError("A message has no role." if role is None else f"A message has the unknown role {role!r:.40}.")


def _parts(content: Any, *, by_user: bool) -> Iterator[Turn]:
    for is_text, parts in groupby(content if isinstance(content, list) else [content], _is_text):
        if not is_text:
            yield from (turn for part in parts for turn in _part(part))
        elif (text := "\n".join(each for each in map(_words, parts) if _is_said(each))).strip():
            yield Said(text, by_user)


def _part(part: Object) -> Iterator[Turn]:
    if _type(part).endswith(_RESULTS):
        yield result(part)
    elif _type(part).endswith(_CALLS):
        yield (made := call(part))
        if first(part, "output", "error") is not None:  # a hosted tool's call holds its result
            yield result(part | {"call_id": made.id})
    elif request := inner(part, "function_call", "functionCall"):
        yield call(request)
    elif reply := inner(part, "function_response", "functionResponse"):
        yield result(reply)


def _is_said(words: str) -> bool:
    return bool(words) and not words.startswith(ADVICE_HEADING)


def _is_text(part: Any) -> bool:
    """Media count as text with no words, so that the words around a picture stay one message."""
    if not isinstance(part, dict):
        return True
    return _type(part) in _TEXTS + _MEDIA if "type" in part else bool(part.get("text")) and not part.get("thought")


def _words(part: Any) -> str:
    if not isinstance(part, dict):
        return as_text(part)
    return "" if _type(part) in _MEDIA else as_text(first(part, "text", "content", "refusal"))


def _text(content: Any) -> str:
    """A result is text, blocks of text, or data."""
    if isinstance(content, list) and content and all(_is_block(part) for part in content):
        return "\n".join(filter(None, map(_words, content)))
    return as_text(content)


def _is_block(part: Any) -> bool:
    if not isinstance(part, dict):
        return False
    has = ("text", "content") if _type(part) in _TEXTS else ("source", "image_url", "file_id", "file_data", "data")
    return _type(part) in _TEXTS + _MEDIA and first(part, *has) is not None


def _type(part: Object) -> str:
    return kind if isinstance(kind := part.get("type"), str) else ""
