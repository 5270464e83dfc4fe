import asyncio
import json
import subprocess
import sys
from functools import wraps
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from recording import command
from shed import PLAIN, Shed, teach

import memco
from memco import News, Step, ToolCall
from memco.integrations.mcp import create_server, episodes

COMMAND = [sys.executable, "-m", "memco", "mcp"]


def in_a_loop(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


async def call(client, name, /, **arguments):
    reply = await client.call_tool(name, arguments)
    assert not reply.is_error, reply.content
    return reply.structured_content


async def refusal(client, name, /, **arguments):
    reply = await client.call_tool(name, arguments)
    assert reply.is_error
    return reply.content[0].text


async def begin(client, goal="Tidy up", **arguments):
    return (await call(client, "begin", goal=goal, **arguments))["episode"]


async def begin_shed(client, shed):
    opening = {"observation": f"You see bin 1, {shed.box}.", "actions": shed.actions()}
    return await call(client, "begin", goal=f"prepare a {shed.kind} for sale", **opening)


@in_a_loop
async def test_every_tool_and_parameter_is_described_and_none_names_an_agent(team):
    async with Client(create_server(team, "a")) as client:
        tools = (await client.list_tools()).tools
        assert all(name in client.instructions for name in ("begin", "record", "finish"))
    assert [tool.name for tool in tools] == ["begin", "advise", "record", "finish", "explain"]
    assert [tool.name for tool in tools if tool.annotations.read_only_hint] == ["advise", "explain"]
    for tool in tools:
        parameters = tool.input_schema["properties"]
        assert tool.description and tool.output_schema
        assert all(each["description"] for each in parameters.values())
        assert not {"agent", "context"} & set(parameters)


@in_a_loop
async def test_text_commands_recorded_by_one_agent_advise_another(team):
    async with Client(create_server(team, "a")) as client:
        for shed in map(Shed, range(12)):
            episode = (await begin_shed(client, shed))["episode"]
            for action, result in map(shed.step, PLAIN.split()):
                await call(client, "record", episode=episode, command=action, result=result, actions=shed.actions())
            assert (await call(client, "finish", episode=episode, success=True))["stored"]
    async with Client(create_server(team, "b")) as client:
        reply = await begin_shed(client, shed := Shed(20))
        for verb in PLAIN.split():
            assert await call(client, "advise", episode=reply["episode"]) == reply
            for key in reply["records"]:
                assert (await call(client, "explain", key=key))["scope"] == "global"
            action, result = shed.step(verb)
            assert reply["next"] == action and action in reply["advice"] and reply["records"]
            step = {"command": action, "result": result, "actions": shed.actions()}
            reply = await call(client, "record", episode=reply["episode"], **step)


@in_a_loop
async def test_tool_calls_are_stored_as_given_and_advised(team):
    async with Client(create_server(team, "a")) as client:
        for order in [f"W{number}" for number in range(7000, 7012)]:
            episode = await begin(client, f"Please refund order {order}", tools=["look_up", "refund"], actions=[])
            step = {"episode": episode, "arguments": {"order": order}}
            await call(client, "record", tool="look_up", result='{"paid": 12.5}', **step)
            await call(client, "record", episode=episode, news="null")
            await call(client, "record", tool="refund", result="[]", **step)
            await call(client, "finish", episode=episode, success=True, score=0.5)
        reply = await call(client, "begin", goal="Please refund order W9001", tools=["look_up", "refund"])
        assert "look_up" in repr([await call(client, "explain", key=key) for key in reply["records"]])
    async with Client(create_server(team, "b")) as client:
        shared = await call(client, "begin", goal="Please refund order W9001", tools=["look_up", "refund"])
        shown = [await call(client, "explain", key=key) for key in shared["records"]]
    assert {each["scope"] for each in shown} == {"global"} and "W70" not in repr([shared, shown])
    assert reply["next"] == {"tool": "look_up", "arguments": {"order": "W9001"}}
    stored = next(team.episodes())
    assert (stored.agent, stored.reader, stored.success, stored.score) == ("a", "tools", True, 0.5)
    assert stored.events == (
        Step(ToolCall("look_up", {"order": "W7000"}), '{"paid": 12.5}'),
        News("null"),
        Step(ToolCall("refund", {"order": "W7000"}), "[]"),
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "exactly one of"),
        ({"action": "wait", "observation": "ok"}, "exactly one of"),
        ({"tool": "ls", "command": "ls", "result": ""}, "exactly one of"),
        ({"command": "ls", "arguments": {"all": True}, "result": ""}, "arguments go with tool"),
        ({"tool": "ls"}, "Give the result"),
        ({"news": "Hello", "result": "ok"}, "news takes no"),
        ({"tool": " ", "result": ""}, "must not be blank"),
        ({"tool": "ls", "arguments": [1], "result": ""}, "arguments"),
        ({"command": "ls", "result": "x" * 2_000_001}, "the limit is 2,000,000"),
    ],
)
@in_a_loop
async def test_a_bad_record_names_its_cause_and_the_episode_goes_on(team, arguments, cause):
    async with Client(create_server(team, "a")) as client:
        episode = await begin(client)
        assert cause in await refusal(client, "record", episode=episode, **arguments)
        await call(client, "record", episode=episode, tool="ls", result="denied", error=True)
        await call(client, "finish", episode=episode, success=None)
    assert [(each.success, each.events) for each in team.episodes()] == [
        (None, (Step(ToolCall("ls"), "denied", error=True),))
    ]


@in_a_loop
async def test_misuse_of_episodes_is_explained(team):
    async with Client(create_server(team, "a")) as client:
        assert "goal is blank" in await refusal(client, "begin", goal=" ")
        episode = await begin(client)
        assert "success" in await refusal(client, "finish", episode=episode)
        await call(client, "finish", episode=episode, success=False)
        for id in (episode, "never begun"):
            assert "call begin" in await refusal(client, "advise", episode=id)
            assert "call begin" in await refusal(client, "finish", episode=id, success=True)


@in_a_loop
async def test_an_episode_stays_open_when_the_store_fails(team, monkeypatch):
    def fail(*_, **__):
        raise memco.StoreError("The disk is full.")

    async with Client(create_server(team, "a")) as client:
        episode = await begin(client)
        with monkeypatch.context() as patch:
            patch.setattr(memco.Episode, "finish", fail)
            assert "The disk is full." in await refusal(client, "finish", episode=episode, success=True)
        assert (await call(client, "finish", episode=episode, success=True))["stored"]


@in_a_loop
async def test_open_episodes_are_limited_and_idle_ones_are_dropped(team, monkeypatch):
    clock = [0]
    monkeypatch.setattr(episodes, "monotonic", lambda: clock[0])
    async with Client(create_server(team, "a")) as client:
        first, second, third, *_ = [await begin(client) for _ in range(episodes.MAX_OPEN)]
        clock[0] = 3600
        await call(client, "advise", episode=first)
        assert second in await refusal(client, "begin", goal="One more")
        await call(client, "finish", episode=second, success=None)
        await begin(client)
        clock[0] = episodes.IDLE_HOURS * 3600 + 1
        await begin(client)
        await call(client, "advise", episode=first)
        assert "idle" in await refusal(client, "advise", episode=third)


@in_a_loop
async def test_explain_shows_own_and_admitted_records_and_no_others(team):
    teach(team, agent="other")
    teach(team, "open take ship", episodes=1, agent="other", goal="post it to Zelda")
    admitted = {record.key for record in team.records()}
    hidden = {record.key for record in [*team.records("other"), *team.candidates()]} - admitted
    assert admitted and team.candidates() and hidden - {record.key for record in team.candidates()}
    async with Client(create_server(team, "a")) as client:
        unknown = await refusal(client, "explain", key="workflow-000000")
        assert {await refusal(client, "explain", key=key) for key in hidden} == {unknown}
        shown = repr([await call(client, "explain", key=key) for key in admitted])
    assert not [name for name in ("other", *[each.id for each in team.episodes()]) if name in shown]
    async with Client(create_server(team, "other")) as client:
        for record in team.records("other"):
            reply = await call(client, "explain", key=record.key)
            assert (reply["text"], reply["scope"], reply["support"]) == (record.text, "local", record.support)


@in_a_loop
async def test_over_http_each_agent_has_its_own_episodes(team):
    server = create_server(team, lambda context: context.headers.get("x-agent"))
    transport = httpx2.ASGITransport(server.streamable_http_app(json_response=True))

    async def as_agent(name, act, *args, **arguments):
        async with (
            httpx2.AsyncClient(transport=transport, headers={"x-agent": name} if name else {}) as http,
            Client(streamable_http_client("http://127.0.0.1:8000/mcp", http_client=http)) as client,
        ):
            return await act(client, *args, **arguments)

    async with server.session_manager.run():
        episode = await as_agent("a", begin)
        assert "No open episode" in await as_agent("b", refusal, "advise", episode=episode)
        assert "No open episode" in await as_agent("b", refusal, "finish", episode=episode, success=False)
        assert "agent's name" in await as_agent(None, refusal, "explain", key="workflow-000000")
        await as_agent("a", call, "finish", episode=episode, success=True)
    assert [(each.agent, each.success) for each in team.episodes()] == [("a", True)]


@in_a_loop
async def test_the_command_serves_the_sdks_client(path, tmp_path):
    process = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "--store", str(path), "--agent", "é"])
    async with Client(process) as client:
        episode = await begin(client, "Grüße 世界", tools=["count"])
        steps = [{"tool": "count", "arguments": {"n": n}, "result": "ok\n"} for n in range(20)]
        await asyncio.gather(*[call(client, "record", episode=episode, **step) for step in steps])
        await call(client, "finish", episode=episode, success=True)
    with memco.open(path) as team:
        (stored,) = team.episodes("é")
    assert (stored.goal, [step.action.arguments["n"] for step in stored.steps]) == ("Grüße 世界", list(range(20)))


def test_standard_output_holds_only_the_protocol_and_a_frozen_server_stores_nothing(team, path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "--store", path, "--agent", "a", "--frozen"], **pipes) as server:

        def send(method, **fields):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in fields else None

        def tool(id, name, **arguments):
            return send("tools/call", id=id, params={"name": name, "arguments": arguments})

        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        assert send("initialize", id=1, params=hello)["serverInfo"]["name"] == "memco"
        send("notifications/initialized")
        assert tool(2, "advise", episode="none")["isError"]
        episode = tool(3, "begin", goal="Tidy up")["structuredContent"]["episode"]
        assert not tool(4, "finish", episode=episode, success=True)["structuredContent"]["stored"]
        assert (*server.communicate(), server.returncode) == ("", "", 0)
    assert not list(team.episodes())


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "--agent"), (["--agent", " "], "blank"), (["--agent", "a", "--frozen"], "team.db")]
)
def test_a_bad_start_is_reported_on_standard_error(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    done = command("mcp", *arguments)
    assert done.status and cause in done.err
    assert not done.out and not list(tmp_path.iterdir())


def test_the_manual_states_the_limits_and_a_configuration_that_starts(monkeypatch, tmp_path):
    page = (Path(__file__).resolve().parents[2] / "docs" / "mcp.md").read_text(encoding="utf-8")
    assert f"| {episodes.MAX_OPEN} |" in page and f"| {episodes.IDLE_HOURS} hours |" in page
    arguments = json.loads(page.split("```json")[1].split("```")[0])["mcpServers"]["memco"]["args"]
    arguments = [each.replace("/path/to", str(tmp_path)) for each in arguments]
    assert subprocess.run([*COMMAND[:-1], *arguments], input="", timeout=60).returncode == 0
    assert (tmp_path / "team.db").exists()
