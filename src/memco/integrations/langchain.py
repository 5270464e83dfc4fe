"""Memory for LangChain's agents, and for LangGraph graphs of your own."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from memco.extras import missing
from memco.integrations.run import BaseRun
from memco.traces import messages as logged
from memco.traces.turns import Call, Result, Said, Turn

try:
    from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, convert_to_messages
    from langchain_core.runnables import RunnableConfig, ensure_config
    from langgraph.errors import GraphBubbleUp
    from langgraph.types import Command
except ImportError as error:
    raise missing("langchain", "Memory for LangChain") from error

Outcome = ToolMessage | Command[Any]

_KEY = "memco_run"
_calling: ContextVar["Run | None"] = ContextVar("memco_calling", default=None)
"""The run whose tool is at work. An agent that the tool starts inherits its config, but is no part of its episode."""


class Run(BaseRun[Any]):
    """Pass `run.config()` to the graph, and at the end call `run.finish(success)`."""

    def config(self, config: RunnableConfig | None = None) -> RunnableConfig:
        """A copy of the config that carries this run. Checkpoints do not save it."""
        config = config or {}
        return {**config, "configurable": {**config.get("configurable", {}), _KEY: self}}

    @staticmethod
    def current() -> "Run | None":
        """In a node of a graph, the run that the graph was given."""
        run = ensure_config().get("configurable", {}).get(_KEY)
        return run if isinstance(run, Run) and run is not _calling.get() else None

    def _read(self, message: Any) -> Iterator[Turn]:
        (message,) = convert_to_messages([message])
        if isinstance(message, ToolMessage):
            yield Result(_result(message), message.status == "error", message.tool_call_id)
        elif isinstance(message, HumanMessage | AIMessage) and (text := str(message.text)).strip():
            yield Said(text, by_user=isinstance(message, HumanMessage))
        if isinstance(message, AIMessage):
            for call in (*message.tool_calls, *message.invalid_tool_calls):
                if name := call["name"]:
                    yield Call(name, logged.arguments(call["args"]), call["id"] or "")

    def _names(self, tools: list[Any]) -> tuple[str, ...] | None:
        named = (getattr(tool, "name", None) or getattr(tool, "__name__", tool) for tool in tools)
        return logged.tool_names(list(named))

    def _with_note(self, messages: list[Any], note: str) -> list[Any]:
        return [*messages, HumanMessage(note)]


class MemoryMiddleware(AgentMiddleware[Any, Any, Any]):
    """Put it last in `create_agent(middleware=...)`. It holds nothing, and does nothing for a config with no run."""

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        if not (run := Run.current()):
            return handler(request)
        return _replied(run, handler(request.override(messages=run.advised(request.messages, request.tools))))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        if not (run := Run.current()):
            return await handler(request)
        messages = await run.aadvised(request.messages, request.tools)
        return _replied(run, await handler(request.override(messages=messages)))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]) -> Outcome:
        if not (run := Run.current()):
            return handler(request)
        with _watching(run, request):
            return _returned(run, handler(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        if not (run := Run.current()):
            return await handler(request)
        with _watching(run, request):
            return _returned(run, await handler(request))


def _result(message: ToolMessage) -> str:
    return logged.result({"content": message.content}).text


def _replied(run: Run, response: ModelResponse[Any]) -> ModelResponse[Any]:
    with run.recording():
        run.replied(response.result)
        for message in response.result:
            # A call whose arguments are not JSON never reaches a tool.
            for call in message.invalid_tool_calls if isinstance(message, AIMessage) else ():
                run.returned(call["id"] or "", call["error"] or "", error=True)
    return response


def _returned(run: Run, outcome: Outcome) -> Outcome:
    with run.recording():
        if isinstance(outcome, ToolMessage):
            run.returned(outcome.tool_call_id, _result(outcome), error=outcome.status == "error")
    return outcome


@contextmanager
def _watching(run: Run, request: ToolCallRequest) -> Iterator[None]:
    token = _calling.set(run)
    try:
        yield
    except GraphBubbleUp:
        raise  # an interrupt or a jump to another graph, which is no failure
    except Exception as error:
        run.returned(request.tool_call["id"] or "", error, error=True)
        raise
    finally:
        _calling.reset(token)
