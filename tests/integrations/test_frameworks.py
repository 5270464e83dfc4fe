"""What every integration promises, through the real libraries."""

import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from integrations.drivers import DRIVERS, MODES, PROMPT, Agents, LangChain, Loop, driving
from integrations.shop import TOOLS, goal, look_up, model, notes, refunded, teach, words
from recording import python

import memco
from memco import News, Step, ToolCall
from memco.integrations.run import HEADING

# The Agents SDK warns so from the second `run_sync` on a loop, with or without memory.
pytestmark = pytest.mark.filterwarnings("ignore:asynchronous generator .* was scheduled after:ResourceWarning")


@pytest.fixture(params=DRIVERS, ids=lambda kind: kind.__name__)
def driver(request, server):
    server.script = [model()]
    with driving(request.param) as driver:
        yield driver


def stored(team, run):
    return next(episode for episode in team.episodes() if episode.id == run.id)


@pytest.mark.parametrize("mode", MODES)
def test_advice_ends_each_request_and_is_neither_kept_nor_learned(team, server, driver, mode):
    if (type(driver), mode) == (Agents, "stream"):
        mode = "async stream"  # the SDK streams only in a coroutine
    teach(team)
    run = driver.Run(team, "desk")
    history = driver.say(run, goal("W1"), mode=mode)
    assert driver.finish(run, True, history).stored
    for request, tool in zip(server.requests, ["look_up", "refund"], strict=False):
        assert notes(request) == request["messages"][-1:]
        assert tool in words(request["messages"][-1])
        assert words(request["messages"][0]) == PROMPT
        assert bool(request.get("stream")) == ("stream" in mode)
    assert len(server.requests) == 3
    assert HEADING.strip() not in repr(history)
    episode = stored(team, run)
    assert (episode.agent, episode.reader, episode.success) == ("desk", "tools", True)
    assert (episode.opening, episode.events) == (memco.Opening(goal("W1"), tools=TOOLS), refunded("W1"))


def test_with_nothing_to_advise_requests_are_untouched(team, server, driver):
    driver.say(driver.Run(team, "desk"), goal("W1"))
    assert [len(request["messages"]) for request in server.requests] == [2, 4, 6]


@pytest.mark.parametrize("keeps_history", [True, False])
def test_a_conversation_is_one_episode(team, server, driver, keeps_history):
    teach(team)
    server.script = [model({"Hello": ["Which order?"]})]
    run, history = driver.Run(team, "desk"), []
    for text in ["Hello", "W1", "W2"]:
        history = driver.say(run, text, history if keeps_history or type(driver) is Loop else [])
    driver.finish(run, None, history)
    expected = (Step("Which order?", ""), News("W1"), *refunded("W1"), News("W2"), *refunded("W2"))
    assert (stored(team, run).goal, stored(team, run).events) == ("Hello", expected)


@pytest.mark.parametrize("history", [True, False])
def test_a_new_run_takes_up_a_conversation_or_only_its_last_task(team, driver, history):
    messages = driver.say(driver.Run(team, "desk"), goal("W1"))
    run = driver.Run(team, "desk", history=history)
    driver.finish(run, True, driver.say(run, goal("W2"), messages))
    (episode,) = team.episodes()
    whole = goal("W1"), (*refunded("W1"), News(goal("W2")), *refunded("W2"))
    assert (episode.goal, episode.events) == (whole if history else (goal("W2"), refunded("W2")))


@pytest.mark.parametrize("mode", ["sync", "async stream"])
def test_parallel_calls_are_recorded_in_the_order_of_the_request(team, server, driver, mode):
    calls = [("look_up", {"order": order}) for order in ("slow", "W1", "W1")]
    server.script = [model({"Go": [calls, "Done."]})]
    run = driver.Run(team, "desk")
    driver.finish(run, True, driver.say(run, "Go", mode=mode))
    assert stored(team, run).steps[:-1] == tuple(Step(ToolCall(*call), look_up(**call[1])) for call in calls)


@pytest.mark.parametrize("mode", ["sync", "async stream"])
@pytest.mark.parametrize(("given", "kept"), [({"id": 7}, {"id": 7}), ("not JSON", {"input": "not JSON"})])
def test_invalid_arguments_are_a_failed_step(team, server, driver, mode, given, kept):
    good = ("look_up", {"order": "W1"})
    server.script = [model({"Go": [[good, ("refund", given)], [("refund", {"order": "W1"})], "Done."]})]
    run = driver.Run(team, "desk")
    driver.finish(run, True, driver.say(run, "Go", mode=mode))
    first, failed, *rest = stored(team, run).steps
    assert (failed.action, failed.error, bool(failed.observation)) == (ToolCall("refund", kept), True, True)
    assert (first, *rest) == refunded("W1")


@pytest.mark.parametrize("mode", ["sync", "async stream"])
def test_a_tool_that_raises_is_a_failed_step_whether_or_not_the_run_ends(team, server, driver, mode):
    server.script = [model({"Go": [[("look_up", {"order": "W1"})], [("crash", {"order": "W1"})], "Sorry."]})]
    run, history = driver.Run(team, "desk"), None
    with suppress(LookupError):
        history = driver.say(run, "Go", mode=mode)
    assert (history is not None) == isinstance(driver, Loop | Agents)
    driver.finish(run, False, history)
    first, failed, *_ = stored(team, run).steps
    assert (first, failed.action, failed.error) == (refunded("W1")[0], ToolCall("crash", {"order": "W1"}), True)
    assert "no order W1" in failed.observation or isinstance(driver, Agents)


def test_tasks_that_share_an_agent_keep_separate_episodes(team, driver):
    teach(team)
    runs = {f"W{number}": driver.Run(team, "desk") for number in range(6)}

    async def all_at_once():
        return await asyncio.gather(*[driver.asay(run, goal(order), [], False) for order, run in runs.items()])

    for (order, run), history in zip(runs.items(), driver.loop.run_until_complete(all_at_once()), strict=True):
        assert driver.loop.run_until_complete(run.afinish(True, history)).stored
        assert (stored(team, run).goal, stored(team, run).events) == (goal(order), refunded(order))


@pytest.mark.parametrize("kind", DRIVERS, ids=lambda kind: kind.__name__)
def test_threads_keep_separate_episodes(team, server, kind):
    teach(team)
    server.script = [model()]

    def serve(order):
        # An async client belongs to one loop, so only sync ones are shared.
        with driving(kind) as own:
            driver = shared if kind in (Loop, LangChain) else own
            run = driver.Run(team, "desk")
            driver.finish(run, True, driver.say(run, goal(order)))
        return stored(team, run).events

    orders = [f"W{number}" for number in range(4)]
    with driving(kind) as shared, ThreadPoolExecutor(len(orders)) as pool:
        assert list(pool.map(serve, orders)) == list(map(refunded, orders))


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_run_that_is_never_finished_is_freed_and_leaves_nothing(team, driver, mode):
    run = driver.Run(team, "desk")
    history = driver.say(run, goal("W1"), mode=mode)
    alive = weakref.ref(run), weakref.ref(run._episode)
    del run
    for _ in range(50):  # a worker thread lets go of its last job a moment after it is done
        driver.loop.run_until_complete(asyncio.sleep(0.01))
        gc.collect()
        if not alive[0]():
            break
    assert history and [each() for each in alive] == [None, None]
    assert not list(team.episodes())


@pytest.mark.parametrize("part", ["Agent.episode", "Episode.step", "Episode.advise", "Episode.finish"])
def test_when_memory_fails_the_agent_goes_on_and_it_is_logged(team, server, driver, monkeypatch, warnings, part):
    def fail(*_, **__):
        raise RuntimeError("out of order")

    owner, method = part.split(".")
    monkeypatch.setattr(getattr(memco, owner), method, fail)
    run = driver.Run(team, "desk")
    history = driver.say(run, goal("W1"), mode="async")
    receipt = driver.finish(run, True, history)
    assert "Done." in repr(history) and len(server.requests) == 3
    assert "out of order" in warnings()[0]
    assert [episode.events for episode in team.episodes()] == [refunded("W1")] * (method == "advise")
    assert (receipt is None) == (method != "advise")


def test_a_missing_library_names_its_extra_and_the_plain_loop_needs_none():
    code = """if True:
        import importlib, sys
        sys.modules.update(dict.fromkeys(["openai", "langchain", "agents", "pydantic_ai", "mcp"]))
        import memco, memco.integrations.openai
        for name in ["langchain", "openai_agents", "pydantic_ai", "mcp"]:
            try:
                importlib.import_module(f"memco.integrations.{name}")
            except memco.MemcoError as error:
                print(isinstance(error, ImportError), f"--extra {name.replace('_', '-')}`" in str(error))
    """
    with python(code) as process:
        assert process.stdout.read() == "True True\n" * 4
