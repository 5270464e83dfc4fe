"""Memory for the OpenAI Agents SDK."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from inspect import isawaitable
from typing import Any

from memco.extras import missing
from memco.integrations.openai import OpenAIRun
from memco.integrations.run import HEADING

try:
    from agents import Agent, ModelResponse, RunConfig, RunHooks
    from agents.run_config import CallModelData, ModelInputData, ToolErrorFormatterArgs
    from agents.tool_context import ToolContext
except ImportError as error:
    raise missing("openai-agents", "Memory for the OpenAI Agents SDK") from error

_KEPT_BY_SERVER = ("conversation_id", "previous_response_id", "auto_previous_response_id")


class Run(OpenAIRun):
    """Pass `**run.options()` to the runner, and at the end call `run.finish(success)`."""

    def options(
        self, *, run_config: RunConfig | dict[str, Any] | None = None, hooks: RunHooks[Any] | None = None, **others: Any
    ) -> dict[str, Any]:
        """The runner's keyword arguments, with memory added. Your own hooks, filter and formatter still run."""
        config = run_config if isinstance(run_config, RunConfig) else RunConfig(**run_config or {})
        hooked = _Hooks(self, config, hooks, is_kept=any(map(others.get, _KEPT_BY_SERVER)))
        config = replace(config, call_model_input_filter=hooked.filter, tool_error_formatter=hooked.format_error)
        return {**others, "run_config": config, "hooks": hooked}


class _Hooks(RunHooks[Any]):
    """The runner has one slot for each of these, so they call the user's too."""

    def __init__(self, run: Run, config: RunConfig, hooks: RunHooks[Any] | None, *, is_kept: bool) -> None:
        self._run, self._config, self._is_kept = run, config, is_kept
        self._agent: Agent[Any] | None = None
        for name in dir(RunHooks) if hooks else ():
            if name.startswith("on_"):
                setattr(self, name, _both(getattr(self, name), getattr(hooks, name)))

    async def filter(self, call: CallModelData[Any]) -> ModelInputData:
        own = self._config.call_model_input_filter
        data: ModelInputData = await _awaited(own(call)) if own else call.model_data
        # An agent that runs as a tool inherits the filter but not the hooks, and is no part of this episode.
        if not isinstance(data, ModelInputData) or (self._agent is not None and call.agent is not self._agent):
            return data
        if not self._is_kept:
            return replace(data, input=await self._run.aadvised(data.input, _tools(call.agent)))
        # The server would keep an input item for good, but keeps no instructions.
        text = (await self._run.aadvise(data.input, _tools(call.agent))).text
        return replace(data, instructions=f"{data.instructions or ''}\n\n{HEADING}{text}".lstrip()) if text else data

    async def format_error(self, failure: ToolErrorFormatterArgs[Any]) -> str | None:
        """Only here does the SDK tell a failure from a result."""
        if failure.kind != "approval_rejected":
            self._run.failed(failure.call_id)
        own = self._config.tool_error_formatter
        message: str | None = await _awaited(own(failure)) if own else None
        return message

    async def on_agent_start(self, context: object, agent: Agent[Any]) -> None:
        self._agent = agent

    async def on_llm_end(self, context: object, agent: Agent[Any], response: ModelResponse) -> None:
        self._run.replied(response.output)

    async def on_tool_start(self, context: object, agent: Agent[Any], tool: object) -> None:
        """No hook follows an exception that ends the run, so a call has failed until it returns."""
        self._agent = agent
        if isinstance(context, ToolContext):
            self._run.returned(context.tool_call_id, "", error=True)

    async def on_tool_end(self, context: object, agent: Agent[Any], tool: object, result: object) -> None:
        if isinstance(context, ToolContext):
            self._run.returned(context.tool_call_id, result)


def _tools(agent: Agent[Any]) -> list[str] | None:
    """A handoff brings other tools, and listing an MCP server's would be a request of our own."""
    return None if agent.handoffs or agent.mcp_servers else [tool.name for tool in agent.tools]


def _both(
    ours: Callable[..., Awaitable[None]], theirs: Callable[..., Awaitable[None]]
) -> Callable[..., Awaitable[None]]:
    async def hook(*args: object, **kwargs: object) -> None:
        await ours(*args, **kwargs)
        await theirs(*args, **kwargs)

    return hook


async def _awaited(value: Any) -> Any:
    return await value if isawaitable(value) else value
