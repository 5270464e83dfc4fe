"""One turn of a conversation through each real library. Each takes the history so far, and returns it."""

import asyncio
import json
import ssl
from contextlib import contextmanager

import agents
import openai
import pydantic_ai
from integrations.shop import FUNCTIONS
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from memco.integrations import langchain as for_langchain
from memco.integrations import openai as for_openai
from memco.integrations import openai_agents as for_agents
from memco.integrations import pydantic_ai as for_pydantic

PROMPT = "You work in a shop."
TLS = ssl.create_default_context()  # slow to make, so clients share one
MODES = ["sync", "async", "stream", "async stream"]


class Driver:
    """One agent object serves every run."""

    def __init__(self, loop):
        self.loop = loop
        self.client = openai.OpenAI(http_client=openai.DefaultHttpxClient(verify=TLS))
        self.aclient = openai.AsyncOpenAI(http_client=openai.DefaultAsyncHttpxClient(verify=TLS))

    def say(self, run, text, history=(), mode="sync"):
        if mode.startswith("async"):
            return self.loop.run_until_complete(self.asay(run, text, list(history), "stream" in mode))
        return self.ssay(run, text, list(history), "stream" in mode)

    def finish(self, run, success, history):
        return run.finish(success)


class Loop(Driver):
    Run = for_openai.Run
    tools = tuple({"type": "function", "function": {"name": each.__name__}} for each in FUNCTIONS)

    def ssay(self, run, text, history, stream):
        messages = [*(history or [{"role": "system", "content": PROMPT}]), user(text)]
        while True:
            request = {"model": "scripted", "messages": run.advised(messages, self.tools), "tools": self.tools}
            reply = self.client.chat.completions.create(**request, stream=stream)
            if self.is_done(run, messages, joined(reply) if stream else reply.choices[0].message):
                return messages

    async def asay(self, run, text, history, stream):
        messages = [*(history or [{"role": "system", "content": PROMPT}]), user(text)]
        while True:
            request = {"model": "scripted", "messages": await run.aadvised(messages, self.tools), "tools": self.tools}
            reply = await self.aclient.chat.completions.create(**request, stream=stream)
            if self.is_done(
                run, messages, joined([each async for each in reply]) if stream else reply.choices[0].message
            ):
                return messages

    def is_done(self, run, messages, message):
        messages.append(message)
        calls = message["tool_calls"] if isinstance(message, dict) else message.tool_calls
        for call in calls or ():
            try:
                function = next(each for each in FUNCTIONS if each.__name__ == call.function.name)
                result = function(**json.loads(call.function.arguments))
            except (LookupError, TypeError, ValueError) as error:
                result = f"Error: {error}"
                run.failed(call.id)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return not calls

    def finish(self, run, success, history):
        return run.finish(success, history)


def user(text):
    return {"role": "user", "content": text}


def joined(chunks):
    deltas = [chunk.choices[0].delta for chunk in chunks]
    calls = [call for delta in deltas for call in delta.tool_calls or ()]
    return {"role": "assistant", "content": "".join(delta.content or "" for delta in deltas), "tool_calls": calls}


class LangChain(Driver):
    Run = for_langchain.Run

    def __init__(self, loop):
        super().__init__(loop)
        self.model = ChatOpenAI(
            model="scripted", http_client=self.client._client, http_async_client=self.aclient._client
        )
        self.agent = self.build()

    def build(self, *middleware, tools=FUNCTIONS, **options):
        middleware = [*middleware, for_langchain.MemoryMiddleware()]
        return create_agent(self.model, tools, system_prompt=PROMPT, middleware=middleware, **options)

    def ssay(self, run, text, history, stream):
        given = {"messages": [*history, user(text)]}, run.config()
        if not stream:
            return self.agent.invoke(*given)["messages"]
        return self.last(list(self.agent.stream(*given, stream_mode=["messages", "values"])))

    async def asay(self, run, text, history, stream):
        given = {"messages": [*history, user(text)]}, run.config()
        if not stream:
            return (await self.agent.ainvoke(*given))["messages"]
        return self.last([each async for each in self.agent.astream(*given, stream_mode=["messages", "values"])])

    def last(self, events):
        assert "Memory of" not in repr(events)
        return events[-1][1]["messages"]


class Agents(Driver):
    Run = for_agents.Run

    def __init__(self, loop):
        super().__init__(loop)
        model, tools = agents.OpenAIChatCompletionsModel("scripted", self.aclient), map(agents.function_tool, FUNCTIONS)
        self.agent = agents.Agent("shop", instructions=PROMPT, model=model, tools=list(tools))

    def ssay(self, run, text, history, stream):
        return agents.Runner.run_sync(self.agent, [*history, user(text)], **run.options()).to_input_list()

    async def asay(self, run, text, history, stream):
        if not stream:
            return (await agents.Runner.run(self.agent, [*history, user(text)], **run.options())).to_input_list()
        result = agents.Runner.run_streamed(self.agent, [*history, user(text)], **run.options())
        assert "Memory of" not in repr([event async for event in result.stream_events()])
        return result.to_input_list()


class Pydantic(Driver):
    Run = for_pydantic.Run

    def __init__(self, loop):
        super().__init__(loop)
        self.model = OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=self.aclient))
        self.agent = pydantic_ai.Agent(self.model, instructions=PROMPT, tools=FUNCTIONS)

    def ssay(self, run, text, history, stream):
        options = {"message_history": history, "capabilities": [run.capability()]}
        if not stream:
            return self.agent.run_sync(text, **options).all_messages()
        with self.agent.run_stream_sync(text, **options) as result:
            assert list(result.stream_text())
        return result.all_messages()

    async def asay(self, run, text, history, stream):
        options = {"message_history": history, "capabilities": [run.capability()]}
        if not stream:
            return (await self.agent.run(text, **options)).all_messages()
        async with self.agent.run_stream(text, **options) as result:
            assert [each async for each in result.stream_text()]
        return result.all_messages()


DRIVERS = [Loop, LangChain, Agents, Pydantic]


@contextmanager
def driving(kind):
    """The libraries' sync entry points use the thread's loop, so the async client can serve both."""
    with asyncio.Runner() as runner:
        driver = kind(runner.get_loop())
        try:
            yield driver
        finally:
            driver.client.close()
            runner.run(driver.aclient.close())
