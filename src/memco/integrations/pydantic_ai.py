"""Memory for Pydantic AI."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from memco.extras import missing
from memco.integrations.run import BaseRun
from memco.traces import messages as logged
from memco.traces.turns import Call, Result, Said, Turn

try:
    from pydantic_ai import ApprovalRequired, CallDeferred, RunContext, ToolDefinition
    from pydantic_ai.capabilities import AbstractCapability, WrapToolExecuteHandler
    from pydantic_ai.exceptions import SkipToolExecution, UnexpectedModelBehavior
    from pydantic_ai.messages import (
        ERROR_OUTCOMES,
        BaseToolCallPart,
        BaseToolReturnPart,
        ModelMessage,
        ModelRequest,
        ModelResponse,
        TextContent,
        TextPart,
        ToolCallPart,
        ToolReturn,
        ToolReturnPart,
        UserPromptPart,
    )
    from pydantic_ai.models import ModelRequestContext
except ImportError as error:
    raise missing("pydantic-ai", "Memory for Pydantic AI") from error


class Run(BaseRun[ModelMessage]):
    """Pass `capabilities=[run.capability()]` to the agent's run, and at the end call `run.finish(success)`."""

    _from_tools: tuple[object, ...] = ()
    """A tool can add content of its own to a request, in the form of a user's prompt."""

    def capability(self) -> AbstractCapability[Any]:
        return _Memory(self)

    def _read(self, message: ModelMessage) -> Iterator[Turn]:
        for part in message.parts:
            if isinstance(part, BaseToolCallPart):
                yield Call(part.tool_name, logged.arguments(part.args), part.tool_call_id)
            elif isinstance(part, BaseToolReturnPart):
                yield Result(_result(part), part.outcome in ERROR_OUTCOMES, part.tool_call_id)
            elif isinstance(part, TextPart) and part.content.strip():
                yield Said(part.content, by_user=False)
            elif isinstance(part, UserPromptPart) and part.content not in self._from_tools and (text := _words(part)):
                yield Said(text, by_user=True)

    def _names(self, tools: list[ToolDefinition]) -> tuple[str, ...] | None:
        return tuple(tool.name for tool in tools) or None

    def _with_note(self, messages: list[ModelMessage], note: str) -> list[ModelMessage]:
        """It joins a copy of the last request, which also carries the instructions."""
        *earlier, last = messages
        if not isinstance(last, ModelRequest):
            return messages
        return [*earlier, replace(last, parts=[*last.parts, UserPromptPart(note)])]


@dataclass
class _Memory(AbstractCapability[Any]):
    run: Run

    @classmethod
    def get_serialization_name(cls) -> None:
        """It cannot be built from a spec."""

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        offered = request_context.model_request_parameters
        messages = await self.run.aadvised(request_context.messages, [*offered.function_tools, *offered.output_tools])
        return replace(request_context, messages=messages)

    async def after_model_request(self, ctx: RunContext[Any], *, response: ModelResponse, **_: Any) -> ModelResponse:
        self.run.replied([response])
        return response

    async def on_tool_validate_error(
        self, ctx: RunContext[Any], *, call: ToolCallPart, error: Exception, **_: Any
    ) -> NoReturn:
        self.run.returned(call.tool_call_id, error, error=True)
        raise error

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        args: dict[str, Any],
        handler: WrapToolExecuteHandler,
        **_: Any,
    ) -> Any:
        try:
            result = await handler(args)
        except (ApprovalRequired, CallDeferred, SkipToolExecution):
            raise
        except Exception as error:
            # When no retry is left, the tool's own complaint comes wrapped.
            cause = error.__cause__ if isinstance(error, UnexpectedModelBehavior) else None
            self.run.returned(call.tool_call_id, cause or error, error=True)
            raise
        with self.run.recording():
            value = result.return_value if isinstance(result, ToolReturn) else result
            if isinstance(result, ToolReturn) and result.content:
                self.run._from_tools += (result.content,)
            self.run.returned(call.tool_call_id, _result(ToolReturnPart(call.tool_name, value)))
        return result


def _result(part: BaseToolReturnPart) -> str:
    return part.model_response_str(wrap_if_error=False)


def _words(part: UserPromptPart) -> str:
    items = [part.content] if isinstance(part.content, str) else part.content
    texts = (item.content if isinstance(item, TextContent) else item for item in items)
    return "\n".join(text for text in texts if isinstance(text, str) and text.strip())
