"""Memory for Pydantic AI: uv run --extra pydantic-ai --extra openai python examples/pydantic_ai_agent.py"""

import asyncio

import shop
from pydantic_ai import Agent

import memco
from memco.integrations.pydantic_ai import Run

agent = Agent(f"openai-chat:{shop.MODEL}", instructions=shop.PROMPT, tools=[shop.cancel, shop.refund])


async def main():
    async with await memco.aopen("team.db") as team, agent:
        for order, task in shop.TASKS.items():
            run = Run(team, "desk")
            result = await agent.run(task, capabilities=[run.capability()])
            await run.afinish(success=order in shop.refunded)
            print(result.output)


asyncio.run(main())
