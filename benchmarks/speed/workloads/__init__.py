"""Seeded episodes for each reader. An episode depends only on its number, and a fifth are lost."""

import random
from datetime import UTC, datetime, timedelta

from benchmarks.speed.workloads import blocks, desks, rooms, workshops
from memco import StoredEpisode
from memco.reading import FactsReader, PhraseReader, ToolReader
from memco.reading.text import TextReader

AGENTS = 16
LOST = 0.2
START = datetime(2026, 1, 1, tzinfo=UTC)
UNSEEN = 10**7  # no store holds an episode from this number on

WORLDS = {"text": rooms, "phrases": workshops, "tools": desks, "facts": blocks}
READERS = {each.name: each for each in (TextReader(), PhraseReader(), ToolReader(), FactsReader())}
MIXED = "mixed"
"""Text and tools by turns."""


def episode(workload, number):
    reader = ("text", "tools")[number % 2] if workload == MIXED else workload
    rng = random.Random(number)
    agent = rng.randrange(AGENTS)
    opening, events = WORLDS[reader].play(number, agent, rng)
    won = rng.random() >= LOST
    return StoredEpisode(
        id=f"load-{number}",
        agent=f"{reader}-{agent}",
        at=START + timedelta(seconds=number),
        success=won,
        reader=reader,
        opening=opening,
        events=tuple(events if won else events[:-1]),
    )


def episodes(workload, count, start=0):
    return [episode(workload, number) for number in range(start, start + count)]
