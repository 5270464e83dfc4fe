"""Where in a record its conversation lies. Nothing else in the record is read, but for its labels and time."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from memco.traces import messages
from memco.traces.fields import Usual
from memco.traces.turns import Turn, by_model
from memco.traces.values import Object, at_path, embedded, first, inner, objects

_MESSAGES = ("messages", "traj", "trajectory", "conversation", "items", "input")
_REQUESTS = ("request", "body", "params")
_MILLISECONDS = 1e11  # a Unix time above this is not in seconds

_CHAT = Usual("success")
_TAU_BENCH = Usual("reward")
_AGENTDOJO = Usual("utility", "pipeline_name", ("suite_name", "user_task_id"))
_ONE_CALL = Usual()  # `success` in the log of one request says that the API answered


def usual(record: Object) -> Usual:
    if "traj" in record:
        return _TAU_BENCH
    if len(record.keys() & {"suite_name", "user_task_id", "pipeline_name", "utility"}) > 2:
        return _AGENTDOJO
    return _CHAT if not reply(record) or "request" not in record else _ONE_CALL


def request(record: Object) -> Object:
    """The object that holds the messages, or an empty one."""
    if _messages(record) is not None:
        return record
    holders = (embedded(record.get(key)) for key in _REQUESTS)
    return next(filter(None, (request(holder) for holder in holders if isinstance(holder, dict))), {})


def reply(record: Object) -> Object:
    """The API's response, where a record keeps it apart from the request's messages."""
    response = embedded(record.get("response"))
    response = response if isinstance(response, dict) else inner(inner(record, "result"), "message")
    for holder in (inner(response, "body"), response, record):
        is_message = holder.get("role") == "assistant" and holder.keys() & {"content", "tool_calls"}
        if is_message or at_path(holder, "choices.0.message") or _is_conversation(holder.get("output")):
            return holder
    return {}


def is_request(record: Object, turns: list[Turn]) -> bool:
    """Whether a record with no response is one call to an API, which a later record may repeat."""
    return "model" in request(record) and bool(turns) and not by_model(turns[-1])


def asked(record: Object) -> list[Turn]:
    return messages.read(_messages(request(record)))


def replied(response: Object) -> list[Turn]:
    if at_path(response, "choices.0.message"):
        choices = objects(response["choices"], "choices")[:1]
        return messages.read([{"role": "assistant"} | inner(choice, "message") for choice in choices])
    return messages.read(response["output"] if _is_conversation(response.get("output")) else [response])


def tools(record: Object) -> tuple[str, ...] | None:
    return messages.tool_names(first(request(record), "tools", "functions") or record.get("tools"))


def time(record: Object) -> datetime | None:
    """A time with no zone is taken as UTC."""
    value = first(reply(record) | record, "timestamp", "created_at", "created")
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            at = datetime.fromisoformat(value)
            return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
        if type(value) in (int, float):
            return datetime.fromtimestamp(value / 1000 if value > _MILLISECONDS else value, UTC)
    return None


def _messages(holder: Object) -> Any:
    for key in _MESSAGES:
        if _is_conversation(value := embedded(holder.get(key))):
            return value
    if isinstance(holder.get("input"), str) and ("model" in holder or reply(holder)):
        return holder["input"]
    return first(holder, "messages", "traj")


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) and any(map(messages.is_message, value))
