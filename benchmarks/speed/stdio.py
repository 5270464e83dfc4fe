"""MCP"""

import asyncio
import sys

from mcp import Client, StdioServerParameters

from benchmarks.speed.run import BEGIN, FINISH, STEP
from memco import ToolCall

READERS = ("text", "tools")  # an MCP client cannot name a reader


def measure(run):
    for store, _, episodes, clock in run.trials(READERS):
        asyncio.run(converse(store, episodes, clock))


async def converse(store, episodes, clock):
    async def call(row, tool, /, **arguments):
        with clock(row):
            reply = await client.call_tool(tool, arguments)
        assert not reply.is_error, reply
        return reply.structured_content

    options = ["-m", "memco", "mcp", "-s", str(store), "--agent", episodes[0].agent]
    async with Client(StdioServerParameters(command=sys.executable, args=options)) as client:
        keys = []
        for episode in episodes:
            start = episode.opening
            offered = {"tools": start.tools, "actions": start.actions}
            reply = await call(BEGIN, "begin", goal=start.goal, observation=start.observation, **offered)
            keys += reply["records"]
            for step in episode.steps:
                await call(STEP, "record", episode=reply["episode"], **told(step))
            await call(FINISH, "finish", episode=reply["episode"], success=episode.success)
        for key in keys[-1:]:
            await call("`explain`", "explain", key=key)


def told(step):
    action, result = step.action, {"result": step.observation, "error": step.error, "actions": step.actions}
    is_call = isinstance(action, ToolCall)
    return result | ({"tool": action.name, "arguments": action.arguments} if is_call else {"command": action})
