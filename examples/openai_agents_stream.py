"""Memory for the OpenAI Agents SDK, streamed: uv run --extra openai-agents python examples/openai_agents_stream.py"""

import asyncio

import shop
from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

import memco
from memco.integrations.openai_agents import Run


async def main():
    set_tracing_disabled(True)  # traces would go to OpenAI, whichever server runs the model
    async with await memco.aopen("team.db") as team, AsyncOpenAI() as client:
        tools = [function_tool(shop.cancel), function_tool(shop.refund)]
        agent = Agent(
            "desk", instructions=shop.PROMPT, model=OpenAIChatCompletionsModel(shop.MODEL, client), tools=tools
        )
        for order, task in shop.TASKS.items():
            run = Run(team, "desk")
            async for event in Runner.run_streamed(agent, task, **run.options()).stream_events():
                if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                    print(event.data.delta, end="", flush=True)
            await run.afinish(success=order in shop.refunded)
            print()


asyncio.run(main())
