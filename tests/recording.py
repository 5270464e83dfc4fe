"""Episodes that need no data, and ways to compare what two teams know."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from functools import cache
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from msgspec.structs import replace

import memco
from memco import News, Opening, Step, StoredEpisode, ToolCall
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS
from memco.cli import main
from memco.reading.text import TextReader

AGENTS = (*ROOMS, "desk")
START = datetime(2020, 1, 1, tzinfo=UTC)


class OwnReader(TextReader):
    name = "own"


@cache
def demonstration(number, room=None):
    """A won episode. The rooms take turns, each with its own agent and two scenes."""
    room = room or ROOMS[number % len(ROOMS)]
    game, demonstrator, _ = GeneratedRoom(room, number // len(ROOMS) % 2, number).begin(0, 0)
    turn = game.reset()
    opening, steps = Opening(game.goal, turn.observation, turn.actions), []
    while not turn.won:
        action = demonstrator.act(turn)
        turn = game.step(action)
        steps.append(Step(action, turn.observation, turn.actions))
    at = START + timedelta(hours=number)
    return StoredEpisode(id=f"{room}-{number}", agent=room, at=at, success=True, opening=opening, events=tuple(steps))


def lost(episode):
    return replace(episode, success=False, events=episode.events[:-1])


def unknown(episode):
    return replace(episode, success=None)


def messy(episode):
    """With a thought, news, and the last command tried too early, twice."""
    rejected = Step(episode.steps[-1].action, "Nothing happens.")
    noise = (Step("think: I should search first.", "OK."), rejected, News("Hurry up."), rejected)
    return replace(episode, events=noise + episode.events)


def unlisted(episode):
    events = tuple(replace(event, actions=None) if isinstance(event, Step) else event for event in episode.events)
    return replace(episode, opening=replace(episode.opening, actions=None), events=events)


def refund(number):
    """An episode of tool calls."""
    order = f"W{7000 + number}"
    return StoredEpisode(
        id=f"desk-{number}",
        agent="desk",
        at=START + timedelta(hours=number),
        success=True,
        score=0.5,
        opening=Opening(f"Please refund order {order}", tools=("look_up", "refund")),
        events=(
            Step(ToolCall("refund", {"order": order}), "Error: look it up first", error=True),
            Step(ToolCall("look_up", {"order": order}), '{"paid": 12.5}'),
            News("Yes, go ahead."),
            Step(ToolCall("refund", {"order": order}), "done", reward=1.0),
        ),
    )


@cache
def mixed(count):
    """Won, lost, unknown, messy and tool-calling episodes of all agents."""
    changes = [None, lost, messy, None, unknown, unlisted, None, lambda episode: unlisted(messy(episode))]
    return tuple(
        refund(number) if number % 9 == 8 else (changes[number % 9] or replace)(demonstration(number))
        for number in range(count)
    )


def fill(team, episodes):
    for episode in episodes:
        team.add(episode)
    return team


def save(path, episodes):
    with memco.open(path) as team:
        fill(team, episodes)
    return path


def begin(agent, episode):
    opening = episode.opening
    return agent.episode(
        opening.goal, opening.observation, actions=opening.actions, tools=opening.tools, id=episode.id, at=episode.at
    )


def follow(live, event):
    if isinstance(event, News):
        live.observe(event.observation)
    else:
        live.step(event.action, event.observation, actions=event.actions, error=event.error, reward=event.reward)


def replay(agent, episode):
    """The live episode after all its events, not yet finished."""
    live = begin(agent, episode)
    for event in episode.events:
        follow(live, event)
    return live


def advice_along(agent, episode):
    """The advice before each event."""
    live, advice = begin(agent, episode), []
    for event in episode.events:
        advice.append(live.advise())
        follow(live, event)
    return advice


def records(team):
    return {"global": team.records(), "candidates": team.candidates()} | {name: team.records(name) for name in AGENTS}


def knowledge(team):
    """All records, and advice in known scenes, to a newcomer and on tool calls."""
    probes = [("kitchen", demonstration(0)), ("living", demonstration(101)), ("newcomer", messy(demonstration(2)))]
    probes += [("bathroom", unlisted(demonstration(3))), ("desk", refund(100))]
    return records(team) | {"advice": [advice_along(team.agent(name), episode) for name, episode in probes]}


def rebuilt(episodes, view=records, target=":memory:"):
    """What a new store makes of these episodes."""
    with memco.open(target) as team:
        return view(fill(team, episodes))


def sql(target, statement):
    if isinstance(target, Path):
        with closing(sqlite3.connect(target)) as connection, connection:
            return connection.execute(statement).fetchall()
    import psycopg  # here, as the processes that tests start should not wait for it

    with psycopg.connect(target, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextmanager
def python(code, *arguments, **environment):
    """Another process, which can import this module. It never outlives the block."""
    command = [sys.executable, "-W", "error", "-c", code, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)} | environment
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments, encoding="utf-8"):
    """Run `memco` in this process, 80 columns wide. What would be a traceback is raised."""
    out, err = (TextIOWrapper(BytesIO(), encoding, write_through=True) for _ in range(2))
    with (
        patch.object(sys, "argv", ["memco", *map(str, arguments)]),
        patch.object(sys, "excepthook"),
        patch.dict(os.environ, COLUMNS="80"),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        os.environ.pop("FORCE_COLOR", None)
        main()
    status, printed, warned = stop.value.code or 0, *(each.buffer.getvalue().decode(encoding) for each in (out, err))
    return Outcome(1, printed, warned + status) if isinstance(status, str) else Outcome(status, printed, warned)
