import asyncio
import subprocess
from itertools import cycle

import pytest
from serving import mcp_call, served
from shed import PLAIN, Shed, teach

import memco
from memco.integrations.mcp import episodes
from memco.server import spool


@pytest.fixture
def ask(team, path, tmp_path):
    """Calls a tool on each of two workers in turn."""
    with (
        memco.open(path) as second,
        served(team, folder=tmp_path, max_body=20_000) as one,
        served(second, folder=tmp_path, max_body=20_000) as two,
    ):
        urls, tokens = cycle([one.url, two.url]), {agent: one.token(agent) for agent in ("a", "b", None)}

        def call(agent, name, /, **arguments):
            reply = asyncio.run(mcp_call(next(urls), tokens[agent], name, **arguments))
            return reply.content[0].text if reply.is_error else reply.structured_content

        yield call


def test_an_episode_goes_from_worker_to_worker_and_is_the_tokens_own(team, ask):
    teach(team, agent="old")
    shed = Shed(0)
    opening = {"goal": "prepare a mug for sale", "observation": "You see bin 1, box 1.", "actions": shed.actions()}
    episode, advised = ask("a", "begin", **opening)["episode"], []
    for action, result in map(shed.step, PLAIN.split()):
        advised.append(
            ask("a", "record", episode=episode, command=action, result=result, actions=shed.actions())["next"]
        )
    assert advised[:4] == ["take mug 1", "wash mug 1", "press mug 1", "ship mug 1"]
    for name, arguments in [("advise", {}), ("record", {"news": "Hello"}), ("finish", {"success": False})]:
        assert "No open episode" in ask("b", name, episode=episode, **arguments)
    assert "agent's token" in ask(None, "advise", episode=episode)
    assert ask("a", "finish", episode=episode, success=True)["stored"]
    assert "No open episode" in ask("a", "advise", episode=episode)
    assert [(each.id, len(each.events)) for each in team.episodes("a")] == [(episode, 5)]


def test_a_refused_call_leaves_the_episode_as_it_was(team, ask):
    episode = ask("a", "begin", goal="Count", tools=["count"])["episode"]
    replies = [ask("a", "record", episode=episode, tool="count", result="9" * size) for size in (15_000, 15_000, 1)]
    assert "at most 20,000 bytes" in replies[1]
    team.agent("other").episode("In the way", id=episode).finish(None)
    assert "already stored" in ask("a", "finish", episode=episode, success=True)
    team.forget(agent="other")
    assert ask("a", "finish", episode=episode, success=True)["stored"]
    assert [(each.reader, len(each.steps)) for each in team.episodes()] == [("tools", 2)]


def test_open_episodes_are_limited_over_all_workers_and_idle_ones_are_dropped(ask, monkeypatch):
    monkeypatch.setattr(episodes, "MAX_OPEN", 2)
    first, _ = [ask("a", "begin", goal="Tidy up")["episode"] for _ in range(2)]
    assert first in ask("a", "begin", goal="One more")
    later = spool.time() + episodes.IDLE_HOURS * 3600 + 1
    monkeypatch.setattr(spool, "time", lambda: later)
    assert "idle" in ask("a", "advise", episode=first)
    assert ask("a", "begin", goal="One more")["episode"]


def test_a_finished_episode_leaves_the_spools_files(ask, tmp_path):
    episode = ask("a", "begin", goal="Count xyzzy", tools=["count"])["episode"]
    ask("a", "record", episode=episode, tool="count", result="xyzzy")
    assert ask("a", "finish", episode=episode, success=True)["stored"]
    assert not subprocess.check_output(["cat", *tmp_path.glob("open-episodes.db*")]).count(b"xyzzy")
