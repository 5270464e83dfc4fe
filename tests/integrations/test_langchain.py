import gc
import weakref

import pytest
from integrations.drivers import LangChain, driving, user
from integrations.shop import FUNCTIONS, TOOLS, goal, look_up, model, notes, refund, refunded, teach
from langchain.agents.middleware import HumanInTheLoopMiddleware, ToolRetryMiddleware, wrap_model_call, wrap_tool_call
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt

from memco import News, Step, ToolCall
from memco.integrations.langchain import Run

ASK = {"messages": [user(goal("W1"))]}
THREAD = {"configurable": {"thread_id": "1"}}


@pytest.fixture
def driver(server):
    server.script = [model()]
    with driving(LangChain) as driver:
        yield driver


def recorded(team, run, *messages):
    run.finish(True, *messages)
    return next(team.episodes("desk")).events


def test_without_a_run_the_middleware_does_nothing(team, server, driver):
    teach(team)
    assert driver.agent.invoke(ASK)["messages"][-1].text == "Done."
    assert driver.loop.run_until_complete(driver.agent.ainvoke(ASK))["messages"][-1].text == "Done."
    assert not any(map(notes, server.requests))


def test_checkpoints_hold_neither_the_advice_nor_the_run(team, server, driver):
    teach(team)
    agent, run = driver.build(checkpointer=(saver := InMemorySaver())), Run(team, "desk")
    for order in ("W1", "W2"):
        agent.invoke({"messages": [user(goal(order))]}, run.config(THREAD))
    assert notes(server.requests[0]) and "Memory of" not in repr(list(saver.list(None)))
    assert recorded(team, run) == (*refunded("W1"), News(goal("W2")), *refunded("W2"))
    run = weakref.ref(run)
    gc.collect()
    assert run() is None and THREAD == {"configurable": {"thread_id": "1"}}


def test_a_call_that_a_person_edits_is_recorded_once_as_the_model_sees_it(team, driver):
    agent = driver.build(HumanInTheLoopMiddleware({"refund": True}), checkpointer=InMemorySaver())
    config = (run := Run(team, "desk")).config(THREAD)
    assert "__interrupt__" in agent.invoke(ASK, config)
    edit = {"type": "edit", "edited_action": {"name": "refund", "args": {"order": "W9"}}}
    agent.invoke(Command(resume={"decisions": [edit]}), config)
    first, edited, last = recorded(team, run)
    assert (first, last, edited.error) == (*refunded("W1")[::2], False)
    assert (edited.action.arguments, "Refunded W9" in edited.observation) == ({"order": "W1"}, True)


def test_an_interrupt_in_a_tool_is_no_failure(team, driver):
    asking = tool("refund", description="Refund.")(lambda order: interrupt("Sure?") and refund(order))
    agent, run = driver.build(tools=[look_up, asking], checkpointer=InMemorySaver()), Run(team, "desk")
    agent.invoke(ASK, run.config(THREAD))
    agent.invoke(Command(resume=True), run.config(THREAD))
    assert recorded(team, run) == refunded("W1")


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_an_agent_that_a_tool_starts_is_no_part_of_the_episode(team, server, driver, mode):
    inner, server.script = driver.agent, [model({"Go": [[("delegate", {"order": "W1"})], "Over."]})]

    def delegate(order: str) -> str:
        """Ask a colleague."""
        return inner.invoke(ASK)["messages"][-1].text

    driver.agent = driver.build(tools=[delegate])
    driver.say(run := Run(team, "desk"), "Go", mode=mode)
    assert recorded(team, run) == (Step(ToolCall("delegate", {"order": "W1"}), "Done."), Step("Over.", ""))


def test_an_exception_that_other_middleware_handles_is_still_a_failure(team, server, driver):
    @wrap_tool_call
    def apologise(request, handler):
        try:
            return handler(request)
        except LookupError:
            return ToolMessage("Try later", tool_call_id=request.tool_call["id"])

    server.script = [model({goal("W1"): [[("crash", {"order": "W1"})], "Sorry."]})]
    driver.build(apologise).invoke(ASK, (run := Run(team, "desk")).config())
    assert recorded(team, run)[0] == Step(ToolCall("crash", {"order": "W1"}), "Try later", error=True)


def test_retries_of_the_model_and_of_a_tool_count_once(team, driver):
    failures = [TimeoutError()]

    def flaky(order):
        if failures:
            raise failures.pop()
        return refund(order)

    twice = wrap_model_call(lambda request, handler: handler(request) and handler(request))
    tools = [look_up, tool("refund", description="Refund.")(flaky)]
    agent = driver.build(twice, ToolRetryMiddleware(initial_delay=0), tools=tools)
    agent.invoke(ASK, (run := Run(team, "desk")).config())
    assert not failures and recorded(team, run) == refunded("W1")


def test_a_tool_that_ends_the_run_is_recorded(team, driver):
    driver.build(tools=[look_up, tool(refund, return_direct=True)]).invoke(ASK, (run := Run(team, "desk")).config())
    assert recorded(team, run) == refunded("W1")[:2]


def test_a_graph_of_ones_own(team, server, driver):
    def ask(state):
        return {
            "messages": driver.model.bind_tools(FUNCTIONS).invoke(Run.current().advised(state["messages"], FUNCTIONS))
        }

    teach(team)
    graph = StateGraph(MessagesState).add_node(ask).add_node(ToolNode(FUNCTIONS))
    graph = (
        graph.add_edge(START, "ask").add_conditional_edges("ask", tools_condition).add_edge("tools", "ask").compile()
    )
    messages = graph.invoke(ASK, (run := Run(team, "desk")).config())["messages"]
    assert notes(server.requests[0]) and len(messages) == 6
    assert recorded(team, run, messages) == refunded("W1")
    assert next(team.episodes("desk")).opening.tools == TOOLS
