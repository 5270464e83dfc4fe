from dataclasses import replace
from uuid import uuid4

import agents
import pytest
from agents import RunConfig, RunHooks, Runner, function_tool
from bench.model.server import Raw
from integrations.drivers import PROMPT, Agents, driving
from integrations.shop import crash, goal, look_up, model, notes, refund, refunded, teach, words

from memco import News, Step, ToolCall
from memco.integrations.openai_agents import Run
from memco.integrations.run import HEADING

CRASH = {"Go": [[("crash", {"order": "W1"})], "Sorry."]}


@pytest.fixture
def driver(server):
    server.script = [model()]
    with driving(Agents) as driver:
        yield driver


def ask(driver, run, text, agent=None, **options):
    return driver.loop.run_until_complete(Runner.run(agent or driver.agent, text, **run.options(**options)))


def recorded(team, run):
    run.finish(True)
    return next(team.episodes("desk")).events


def test_the_users_hooks_and_filter_still_run(team, server, driver):
    seen = []

    class Hooks(RunHooks):
        async def on_tool_end(self, context, agent, tool, result):
            seen.append(tool.name)

        async def on_agent_end(self, context, agent, output):
            seen.append(output)

    async def own(call):
        assert HEADING not in repr(call.model_data.input)
        return replace(call.model_data, instructions="Mine.")

    teach(team)
    config = RunConfig(call_model_input_filter=own)
    ask(driver, run := Run(team, "desk"), goal("W1"), hooks=Hooks(), run_config=config, max_turns=5)
    assert seen == ["look_up", "refund", "Done."] and config.call_model_input_filter is own
    assert words(server.requests[0]["messages"][0]) == "Mine." and notes(server.requests[0])
    assert recorded(team, run) == refunded("W1")


def test_a_failure_is_recorded_as_the_users_formatter_words_it(team, server, driver):
    server.script = [model(CRASH)]
    ask(driver, run := Run(team, "desk"), "Go", run_config={"tool_error_formatter": lambda args: str(args.error)})
    assert recorded(team, run)[0] == Step(ToolCall("crash", {"order": "W1"}), "no order W1", error=True)


def test_a_tool_whose_exception_ends_the_run_is_a_failed_step(team, server, driver):
    server.script, run = [model(CRASH)], Run(team, "desk")
    with pytest.raises(agents.UserError):
        ask(driver, run, "Go", driver.agent.clone(tools=[function_tool(crash, failure_error_function=None)]))
    assert recorded(team, run) == (Step(ToolCall("crash", {"order": "W1"}), "", error=True),)


@pytest.mark.parametrize("streamed", [False, True])
def test_a_session_does_not_keep_the_advice(team, server, driver, streamed):
    async def talk():
        for text in map(goal, ("W1", "W2")):
            if streamed:
                async for _ in Runner.run_streamed(driver.agent, text, **run.options(session=session)).stream_events():
                    pass
            else:
                await Runner.run(driver.agent, text, **run.options(session=session))
        return await session.get_items()

    teach(team)
    run, session = Run(team, "desk"), agents.SQLiteSession("1")
    items = driver.loop.run_until_complete(talk())
    session.close()
    assert notes(server.requests[0]) and len(items) == 12 and "Memory of" not in repr(items)
    assert recorded(team, run) == (*refunded("W1"), News(goal("W2")), *refunded("W2"))


def test_a_handoff_is_a_step_and_the_episode_goes_on(team, server, driver):
    order = {"order": "W1"}
    server.script = [model({"Go": [[("transfer_to_shop", {})], [("look_up", order)], [("refund", order)], "Done."]})]
    ask(driver, run := Run(team, "desk"), "Go", driver.agent.clone(name="triage", tools=[], handoffs=[driver.agent]))
    handoff, *rest = recorded(team, run)
    assert (handoff.action, handoff.error, *rest) == (ToolCall("transfer_to_shop"), False, *refunded("W1"))


def test_an_agent_that_runs_as_a_tool_is_no_part_of_the_episode(team, server, driver):
    call = ("delegate", {"input": goal("W1")})
    server.script = [model({"Go": [[call], "Over."]})]
    boss = driver.agent.clone(name="boss", tools=[driver.agent.as_tool("delegate", "Ask a colleague.")])
    ask(driver, run := Run(team, "desk"), "Go", boss)
    assert recorded(team, run) == (Step(ToolCall(*call), "Done."), Step("Over.", ""))


def test_a_call_that_waits_for_approval_is_recorded_once(team, driver):
    agent = driver.agent.clone(tools=[function_tool(look_up), function_tool(refund, needs_approval=True)])
    paused = ask(driver, run := Run(team, "desk"), goal("W1"), agent)
    (state := paused.to_state()).approve(paused.interruptions[0])
    ask(driver, run, state, agent)
    assert recorded(team, run) == refunded("W1")


def test_a_tool_that_ends_the_run_is_recorded(team, driver):
    ask(driver, run := Run(team, "desk"), goal("W1"), driver.agent.clone(tool_use_behavior="stop_on_first_tool"))
    assert recorded(team, run) == refunded("W1")[:1]


def test_a_server_that_keeps_the_history_gets_advice_as_instructions(team, server, driver):
    def response(**item):
        output = [item | {"id": uuid4().hex, "status": "completed"}]
        return Raw({"id": uuid4().hex, "object": "response", "created_at": 1, "model": "scripted", "output": output})

    calls = [{"name": name, "call_id": name, "arguments": '{"order": "W1"}'} for name in ("look_up", "refund")]
    text = [{"type": "output_text", "text": "Done.", "annotations": []}]
    server.script = [response(type="function_call", **call) for call in calls]
    server.script.append(response(type="message", role="assistant", content=text))
    teach(team)
    agent = driver.agent.clone(model=agents.OpenAIResponsesModel("scripted", driver.aclient))
    ask(driver, run := Run(team, "desk"), goal("W1"), agent, auto_previous_response_id=True)
    assert [len(request["input"]) for request in server.requests] == [1, 1, 1]
    assert all(request["instructions"].startswith(f"{PROMPT}\n\n{HEADING}") for request in server.requests[:2])
    assert recorded(team, run) == refunded("W1")
