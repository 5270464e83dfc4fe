"""Memory for a LangChain agent: uv run --extra langchain --with langchain-openai python examples/langchain_agent.py"""

import shop
from langchain.agents import create_agent

import memco
from memco.integrations.langchain import MemoryMiddleware, Run

tools = [shop.cancel, shop.refund]
agent = create_agent(f"openai:{shop.MODEL}", tools, system_prompt=shop.PROMPT, middleware=[MemoryMiddleware()])

with memco.open("team.db") as team:
    for order, task in shop.TASKS.items():
        run = Run(team, "desk")
        result = agent.invoke({"messages": [{"role": "user", "content": task}]}, run.config())
        run.finish(success=order in shop.refunded)
        print(result["messages"][-1].text)
