"""Times what memory adds to a step of an agent, through each integration, with a scripted model in the process.

uv run python benchmarks/frameworks.py
"""

import asyncio
import json
import os
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import agents
import pydantic_ai
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from mcp import Client, StdioServerParameters
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText
from pydantic_ai.models.function import FunctionModel

import memco
from memco.integrations import langchain as for_langchain
from memco.integrations import openai as for_openai
from memco.integrations import openai_agents as for_agents
from memco.integrations import pydantic_ai as for_pydantic

STORED = 200
SIZES = {5: 60, 100: 5}  # calls in a run, and how many runs are timed
GOAL = "Please refund my orders, starting with W0"


def look_up(order: str) -> str:
    """Find an order."""
    return json.dumps({"order": order, "paid": 12.5, "status": "delivered", "items": ["lamp", "vase"]})


def refund(order: str) -> str:
    """Refund an order."""
    return json.dumps({"refunded": order, "next": f"W{int(order[1:]) + 1}"})


TOOLS = [look_up, refund]
NAMES = [tool.__name__ for tool in TOOLS]
pending = []
"""The calls that the scripted model has yet to make, the last first: id, name and arguments."""


def script(calls):
    return [(f"call{number}", NAMES[number % 2], {"order": f"W{number // 2}"}) for number in range(calls)]


def execute(name, arguments):
    return TOOLS[NAMES.index(name)](**arguments)


async def interface(team):
    episode = team and team.agent("desk").episode(GOAL, tools=NAMES)
    while True:
        if episode:
            episode.advise()
        if not pending:
            return
        _, name, arguments = pending.pop()
        result = execute(name, arguments)
        if episode:
            episode.step(memco.ToolCall(name, arguments), result)


async def loop(team):
    run, messages = team and for_openai.Run(team, "desk"), [{"role": "user", "content": GOAL}]
    tools = [{"type": "function", "function": {"name": name}} for name in NAMES]
    while (run.advised(messages, tools) if run else messages) and pending:
        id, name, arguments = pending.pop()
        call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": id, "content": execute(name, arguments)})


class LangChainModel(BaseChatModel):
    _llm_type = "scripted"

    def bind_tools(self, *_, **__):
        return self

    def _generate(self, *_, **__):
        calls = [dict(zip(("id", "name", "args"), pending.pop(), strict=True))] if pending else []
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


async def langchain(graphs, team):
    config = for_langchain.Run(team, "desk").config() if team else {}
    graphs[bool(team)].invoke({"messages": [("user", GOAL)]}, config | {"recursion_limit": 1000})


class AgentsModel(agents.Model):
    async def get_response(self, *_, **__):
        if pending:
            id, name, arguments = pending.pop()
            item = ResponseFunctionToolCall(
                type="function_call", call_id=id, name=name, arguments=json.dumps(arguments)
            )
        else:
            text = ResponseOutputText(type="output_text", text="Done.", annotations=[])
            item = ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=[text])
        return agents.ModelResponse([item], agents.Usage(), None)

    def stream_response(self, *_, **__):
        raise NotImplementedError


async def openai_agents(agent, team):
    options = for_agents.Run(team, "desk").options() if team else {}
    await agents.Runner.run(agent, GOAL, max_turns=1000, **options)


async def pydantic_model(messages, info):
    if not pending:
        return pydantic_ai.ModelResponse([pydantic_ai.TextPart("Done.")])
    id, name, arguments = pending.pop()
    return pydantic_ai.ModelResponse([pydantic_ai.ToolCallPart(name, arguments, id)])


async def pydantic(agent, team):
    capabilities = [for_pydantic.Run(team, "desk").capability()] if team else []
    await agent.run(GOAL, capabilities=capabilities, usage_limits=pydantic_ai.UsageLimits(request_limit=None))


async def mcp(client, team):
    reply = team and await client.call_tool("begin", {"goal": GOAL, "tools": NAMES})
    while pending:
        _, name, arguments = pending.pop()
        step = {"tool": name, "arguments": arguments, "result": execute(name, arguments)}
        if reply:
            reply = await client.call_tool("record", {"episode": reply.structured_content["episode"], **step})


async def timed(play, team, calls):
    """Milliseconds of wall and CPU time for each request to the model."""
    pending[:] = reversed(script(calls))
    wall, cpu = perf_counter(), process_time()
    await play(team)
    assert not pending
    return [1000 * spent / (calls + 1) for spent in (perf_counter() - wall, process_time() - cpu)]


async def report(name, play, team):
    for calls, runs in SIZES.items():
        await timed(play, team, min(SIZES))
        pairs = [(await timed(play, None, calls), await timed(play, team, calls)) for _ in range(runs)]
        alone = statistics.median(without[1] for without, _ in pairs)
        wall, cpu = (statistics.median(added[at] - without[at] for without, added in pairs) for at in (0, 1))
        print(f"{name:<22}{calls:>6}{alone:>14.2f}{cpu:>14.2f}{wall:>15.2f}")


def teach(team):
    for number in range(STORED):
        episode = team.agent("desk").episode(GOAL, tools=NAMES)
        for _, name, arguments in script(2 + 2 * (number % 10)):
            episode.step(memco.ToolCall(name, arguments), execute(name, arguments))
        episode.finish(True)


async def main(path):
    graphs = [
        create_agent(LangChainModel(), TOOLS, middleware=each) for each in ([], [for_langchain.MemoryMiddleware()])
    ]
    agent = agents.Agent("desk", model=AgentsModel(), tools=[agents.function_tool(tool) for tool in TOOLS])
    server = StdioServerParameters(command=sys.executable, args=["-m", "memco", "mcp", "-s", path, "--agent", "desk"])
    print(f"{'ms a step, median':<22}{'calls':>6}{'CPU, alone':>14}{'CPU, added':>14}{'wall, added':>15}")
    with memco.open(path) as team:
        teach(team)
        await report("step and advise", interface, team)
        await report("own loop", loop, team)
        await report("LangChain", partial(langchain, graphs), team)
        await report("OpenAI Agents SDK", partial(openai_agents, agent), team)
        await report(
            "Pydantic AI", partial(pydantic, pydantic_ai.Agent(FunctionModel(pydantic_model), tools=TOOLS)), team
        )
        async with Client(server) as client:
            await report("MCP (the client's CPU)", partial(mcp, client), team)


if __name__ == "__main__":
    os.environ.update(LANGSMITH_TRACING_V2="false", PYDANTIC_AI_NO_VERSION_CHECK="1", PYDANTIC_AI_NO_BANNER="1")
    agents.set_tracing_disabled(True)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(str(Path(folder, "team.db"))))
