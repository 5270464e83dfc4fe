"""Memory for a loop of your own over OpenAI-style messages: Chat Completions, or the items of the Responses API."""

from collections.abc import Iterable
from typing import Any

from memco.episodes import Receipt
from memco.integrations.run import BaseRun
from memco.traces import messages as logged
from memco.traces.turns import Turn


class OpenAIRun(BaseRun[Any]):
    """Messages are dicts or a client's Pydantic objects. No client is imported."""

    def _read(self, message: Any) -> list[Turn]:
        return logged.read([_plain(message)])

    def _names(self, tools: list[Any]) -> tuple[str, ...] | None:
        return logged.tool_names([_plain(tool) for tool in tools])

    def _with_note(self, messages: list[Any], note: str) -> list[Any]:
        # Many servers take a system message only at the start.
        return [*messages, {"role": "user", "content": note}]


class Run(OpenAIRun):
    """Send the model `run.advised(messages, tools)`, and at the end call `run.finish(success, messages)`."""

    # No hook sees how the loop ends, so the last messages are required.
    def finish(  # type: ignore[override]
        self, success: bool | None, messages: Iterable[Any], *, score: float | None = None
    ) -> Receipt | None:
        return super().finish(success, messages, score=score)

    async def afinish(  # type: ignore[override]
        self, success: bool | None, messages: Iterable[Any], *, score: float | None = None
    ) -> Receipt | None:
        return await super().afinish(success, messages, score=score)


def _plain(value: Any) -> Any:
    """People also put a client's objects, such as its tool calls, inside dicts of their own."""
    if hasattr(value, "model_dump"):
        return value.model_dump(exclude_none=True, warnings=False)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
