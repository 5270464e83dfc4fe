"""The five tools. Their docstrings and descriptions are all that a model is told."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import wraps
from importlib.metadata import version
from inspect import getdoc
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from memco import checks
from memco.episodes import ToolCall
from memco.errors import InputError, MemcoError
from memco.integrations.mcp.episodes import OpenEpisodes
from memco.integrations.mcp.replies import Advised, Explained, Finished
from memco.reading import ToolReader
from memco.team import Team

Identify = Callable[[Context[Any, Any]], str]
Tool = Callable[..., Awaitable[object]]

_INSTRUCTIONS = """\
This server remembers how earlier tasks went, for you and for other agents, and advises you from that experience.
For any task that takes commands or tool calls: call begin before your first step, record after each step, and finish \
at the end, whether or not it worked. begin and record return advice for the next step. It is evidence from past runs, \
so weigh it against what the user asked. This server never runs anything: carry out each step yourself, and do not \
record calls to this server."""

Id = Annotated[str, Field(description="The episode id that begin returned.")]
Actions = Annotated[
    list[str] | None,
    Field(description="Every text command available now, word for word. Only if the environment lists them."),
]


def create_server(team: Team, agent: str | Identify, *, open_episodes: OpenEpisodes | None = None) -> MCPServer:
    """A server for any transport. `agent` is a name, or a function that tells from a request whose it is.

    No tool takes an agent's name, so a model cannot ask for another agent's memory.
    """
    if not callable(agent):
        team.agent(agent)  # a bad name is refused now, and not at every call
    tools = _Tools(team, agent if callable(agent) else lambda _: agent, open_episodes or OpenEpisodes())
    server = MCPServer("memco", instructions=_INSTRUCTIONS, version=version("memco-agents"), log_level=None)
    served: list[Tool] = [tools.begin, tools.advise, tools.record, tools.finish, tools.explain]
    for tool in served:
        reads = tool in (tools.advise, tools.explain)
        hints = ToolAnnotations(read_only_hint=reads, destructive_hint=False, open_world_hint=False)
        server.add_tool(_telling_why(tool), description=getdoc(tool), annotations=hints)
    return server


def _telling_why(tool: Tool) -> Tool:
    """The SDK hides the message of any exception but its own."""

    @wraps(tool)
    async def call(**arguments: object) -> object:
        try:
            return await tool(**arguments)
        except MemcoError as error:
            raise ToolError(str(error)) from error

    return call


class _Tools:
    """They are coroutines because the SDK gives plain functions a thread each, which would shuffle parallel records."""

    def __init__(self, team: Team, identify: Identify, open_episodes: OpenEpisodes) -> None:
        self._team, self._identify, self._open = team, identify, open_episodes

    async def begin(
        self,
        context: Context[Any, Any],
        goal: Annotated[str, Field(description="The task as it was given, word for word. Do not summarise it.")],
        observation: Annotated[str, Field(description="What the environment shows at the start, if anything.")] = "",
        tools: Annotated[
            list[str] | None,
            Field(description="If you act by calling tools: the names of all that you can call, except this server's."),
        ] = None,
        actions: Actions = None,
    ) -> Advised:
        """Start a task with the benefit of past experience. Call it once, before your first command or tool call.

        Returns an episode id and advice for the first step, which is empty if nothing like this has been done before.
        Then call record after every step, and finish at the end. A conversation about one task is one episode.
        """
        if not goal.strip():
            raise InputError("goal is blank. Give the task in the words in which it was set.")
        agent = self._team.agent(self._agent(context), reader=ToolReader() if tools and not actions else None)
        # Models often send an empty list for a parameter that does not apply.
        episode = await agent.aepisode(goal, observation, actions=actions or None, tools=tools or None)
        self._open.add(agent.name, episode)
        return Advised.of(episode)

    async def advise(self, context: Context[Any, Any], episode: Id) -> Advised:
        """Ask what past experience suggests as the next step of an open episode. It changes nothing.

        begin and record already return this, so call it when you have lost track or are unsure how to go on.
        """
        return Advised.of(self._open.get(self._agent(context), episode))

    async def record(
        self,
        context: Context[Any, Any],
        episode: Id,
        tool: Annotated[str | None, Field(description="The name of the tool that you called.")] = None,
        arguments: Annotated[dict[str, Any] | None, Field(description="That call's arguments, exactly.")] = None,
        command: Annotated[str | None, Field(description="The text command that you gave, exactly.")] = None,
        result: Annotated[
            str | None, Field(description="What the tool or command returned, word for word, as text or JSON text.")
        ] = None,
        error: Annotated[bool, Field(description="True if the tool or command failed or was refused.")] = False,
        actions: Actions = None,
        news: Annotated[
            str | None, Field(description="Something you were told without acting, such as the user's next message.")
        ] = None,
    ) -> Advised:
        """Record one step that you have just taken, and get advice for the next. Record every step, failed ones too.

        Give exactly one of these:
        - a tool call: tool, arguments and result;
        - a text command: command and result, and actions if the environment lists what you can do next;
        - a new message from the user: news.
        Record parallel calls one by one, in the order in which you made them.
        """
        if [bool(tool), bool(command), bool(news)].count(True) != 1:
            raise InputError("Give exactly one of tool (with arguments and result), command (with result) and news.")
        if arguments and not tool:
            raise InputError("arguments go with tool. A command is one string, with its arguments in it.")
        if news and (result or error or actions):
            raise InputError("news takes no result, error or actions. Record the step and the news one by one.")
        if not news and result is None:
            raise InputError('Give the result of the step, or "" if it returned nothing.')
        with self._open.recording(self._agent(context), episode) as live:
            if news:
                live.observe(news)
            else:
                action = ToolCall(tool, arguments or {}) if tool else command or ""
                live.step(action, result or "", actions=actions or None, error=error)
        return Advised.of(live)

    async def finish(
        self,
        context: Context[Any, Any],
        episode: Id,
        success: Annotated[
            bool | None,
            Field(description="True if the goal was met, false if not, null if you cannot tell. Do not guess."),
        ],
        score: Annotated[float | None, Field(description="The environment's own score, if it gives one.")] = None,
    ) -> Finished:
        """End an episode and learn from it. Call it when the task is done, has failed or is given up.

        Nothing is remembered until then, and failures teach as much as successes.
        """
        with self._open.closing(self._agent(context), episode) as live:
            receipt = await live.afinish(success, score=score)
        return Finished(episode=receipt.id, stored=receipt.stored)

    async def explain(
        self,
        context: Context[Any, Any],
        key: Annotated[str, Field(description="One of the keys in `records` of begin, record or advise.")],
    ) -> Explained:
        """Show the evidence behind a piece of advice: what the record says, and how many episodes support or deny it.

        Call it when advice surprises you, or when the user asks why you took a step.
        """
        # With no agent named, the search goes on through candidates and every agent's memory.
        for owner in (self._agent(context), None):
            with suppress(InputError):
                found = await self._team.aexplain(key, owner)
                if owner or (found.agent is None and found.admitted):
                    return Explained.of(found)
        raise InputError("You have no record with that key. Use one from `records` of begin, record or advise.")

    def _agent(self, context: Context[Any, Any]) -> str:
        return checks.name(self._identify(context), "An agent's name")
