"""Seeded episodes for a load. No two are the same, and a fifth are lost."""

import json
import random
from datetime import UTC, datetime, timedelta

from memco import Opening, Step, StoredEpisode, ToolCall
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS

AGENTS = 16  # of each workload
SCENES = 8  # of each agent in the rooms
LOST = 0.2
START = datetime(2026, 1, 1, tzinfo=UTC)
NOUNS = ["order", "ticket", "invoice", "parcel", "booking", "licence", "account", "shipment"]
VERBS = ["cancel", "renew", "approve", "archive", "escalate"]
PHRASES = ["Please {} {} {}.", "Could you {} my {}? It is {}.", "I need you to {} the {} numbered {} today"]


def calls(number, rng):
    """Two to six tool calls, of 56 tools, with a refusal now and then."""
    noun, verb, code = rng.choice(NOUNS), rng.choice(VERBS), f"{rng.choice('KQZ')}{100_000 + number}"
    items = [f"item-{rng.randrange(10**6)}" for _ in range(rng.randrange(4))]
    found = {"id": code, "status": rng.choice(["open", "held"]), "items": items, "total": rng.randrange(500)}
    last = ToolCall(f"{verb}_{noun}", {"id": code})
    steps = [
        *[Step(last, f"Error: look the {noun} up first", error=True)] * (rng.random() < 0.2),
        Step(ToolCall(f"find_{noun}", {"id": code}), json.dumps(found)),
        *[Step(ToolCall(f"check_{noun}", {"item": item}), json.dumps({"item": item, "ok": True})) for item in items],
        Step(last, json.dumps({"id": code, "done": True})),
    ]
    return f"desk-{rng.randrange(AGENTS)}", Opening(rng.choice(PHRASES).format(verb, noun, code)), steps


def rooms(number, rng):
    """A demonstration that searches at random, in a generated room in ALFWorld's wording."""
    agent = rng.randrange(AGENTS)
    room = ROOMS[agent % len(ROOMS)]
    game, demonstrator, _ = GeneratedRoom(room, agent * SCENES + rng.randrange(SCENES), number).begin(0, 0)
    turn = game.reset()
    opening, steps = Opening(game.goal, turn.observation, turn.actions), []
    while not turn.won:
        turn = game.step(action := demonstrator.act(turn))
        steps.append(Step(action, turn.observation, turn.actions))
    return f"{room}-{agent}", opening, steps


def mixed(number, rng):
    return rng.choice([calls, rooms])(number, rng)


WORKLOADS = {each.__name__: each for each in (calls, rooms, mixed)}


def episodes(workload, count):
    rng = random.Random(0)
    for number in range(count):
        agent, opening, steps = WORKLOADS[workload](number, rng)
        won, at = rng.random() >= LOST, START + timedelta(seconds=number)
        events = tuple(steps if won else steps[:-1])
        yield StoredEpisode(id=f"load-{number}", agent=agent, at=at, success=won, opening=opening, events=events)
