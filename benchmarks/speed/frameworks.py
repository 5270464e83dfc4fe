"""What memory adds to a request to the model"""

import asyncio
import json
from functools import partial
from itertools import count, islice
from time import perf_counter, process_time

import agents
import pydantic_ai
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText
from pydantic_ai.models.function import FunctionModel

import memco
from benchmarks.speed import workloads
from benchmarks.speed.workloads import desks
from memco.integrations import langchain as for_langchain
from memco.integrations import openai as for_openai
from memco.integrations import openai_agents as for_agents
from memco.integrations import pydantic_ai as for_pydantic

NOUN = desks.NOUNS[0]
"""Only its tools are on offer, as a framework's own time, and the noise in it, grow with their number."""
NAMES = [name for name in desks.TOOLS if name.endswith(NOUN)]
RUNS = 40

pending, results = [], []
"""The calls that the scripted model has yet to make, and what they will return, the last first."""


def tool(name):
    def call(id: str = "", item: str = "") -> str:
        """Act on something."""
        return results.pop()

    call.__name__ = name
    return call


TOOLS = list(map(tool, NAMES))


async def loop(team, episode):
    run, messages = team and for_openai.Run(team, episode.agent), [{"role": "user", "content": episode.goal}]
    tools = [{"type": "function", "function": {"name": name}} for name in NAMES]
    while (run.advised(messages, tools) if run else messages) and pending:
        id, name, arguments = pending.pop()
        call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": id, "content": results.pop()})


class LangChainModel(BaseChatModel):
    _llm_type = "scripted"

    def bind_tools(self, *_, **__):
        return self

    def _generate(self, *_, **__):
        calls = [dict(zip(("id", "name", "args"), pending.pop(), strict=True))] if pending else []
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


async def langchain(graphs, team, episode):
    config = for_langchain.Run(team, episode.agent).config() if team else {}
    graphs[bool(team)].invoke({"messages": [("user", episode.goal)]}, config | {"recursion_limit": 1000})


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


async def openai_agents(agent, team, episode):
    options = for_agents.Run(team, episode.agent).options() if team else {}
    await agents.Runner.run(agent, episode.goal, max_turns=1000, **options)


async def pydantic_model(messages, info):
    if not pending:
        return pydantic_ai.ModelResponse([pydantic_ai.TextPart("Done.")])
    id, name, arguments = pending.pop()
    return pydantic_ai.ModelResponse([pydantic_ai.ToolCallPart(name, arguments, id)])


async def pydantic(agent, team, episode):
    capabilities = [for_pydantic.Run(team, episode.agent).capability()] if team else []
    await agent.run(episode.goal, capabilities=capabilities, usage_limits=pydantic_ai.UsageLimits(request_limit=None))


async def timed(play, team, episode):
    """Milliseconds of wall and CPU time for each request to the model."""
    steps = episode.steps[::-1]
    pending[:] = [(f"call{at}", step.action.name, step.action.arguments) for at, step in enumerate(steps)]
    results[:] = [step.observation for step in steps]
    wall, cpu = perf_counter(), process_time()
    await play(team, episode)
    assert not pending and not results
    return [1000 * spent / (len(steps) + 1) for spent in (perf_counter() - wall, process_time() - cpu)]


async def compare(row, play, team, episodes, clock):
    """Paired runs with and without memory. They include beginning the episode, but not `finish`."""
    await timed(play, team, episodes[0])
    for episode in episodes:
        without, added = await timed(play, None, episode), await timed(play, team, episode)
        clock.note(row, added[0] - without[0], added[1] - without[1])


def measure(run):
    agents.set_tracing_disabled(True)
    middleware = [[], [for_langchain.MemoryMiddleware()]]
    plays = {
        "Your own loop": loop,
        "LangChain": partial(langchain, [create_agent(LangChainModel(), TOOLS, middleware=m) for m in middleware]),
        "OpenAI Agents SDK": partial(
            openai_agents, agents.Agent("desk", model=AgentsModel(), tools=list(map(agents.function_tool, TOOLS)))
        ),
        "Pydantic AI": partial(pydantic, pydantic_ai.Agent(FunctionModel(pydantic_model), tools=TOOLS)),
    }
    drawn = (workloads.episode("tools", number) for number in count(workloads.UNSEEN))
    episodes = list(islice((each for each in drawn if NOUN in each.goal), min(RUNS, run.episodes)))
    for store, _, _, clock in run.trials(["tools"]):
        with memco.open(store) as team:
            for episode in episodes:  # or the first framework alone would pay for loading pages
                asyncio.run(timed(loop, team, episode))
            for row, play in plays.items():
                asyncio.run(compare(row, play, team, episodes, clock))
