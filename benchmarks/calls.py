"""Times advice on tool calls through the Python interface, at two sizes of store, and on a very large result.

uv run python benchmarks/calls.py --traces DIR

DIR holds agentdojo/ and tau-bench-airline-gpt-4o.json. The larger store has each run ten times, with more words said.
"""

import argparse
import json
import random
import statistics
from pathlib import Path
from time import perf_counter, process_time

from msgspec.structs import replace

import memco
from memco.reading import ToolReader
from memco.traces import Fields, Logs


def copies(episodes, count):
    rng, words = random.Random(0), [word for episode in episodes for word in episode.goal.split()]
    for copy in range(count):
        for episode in episodes:
            goal = " ".join([episode.goal, *rng.sample(words, 3 * bool(copy))])
            yield replace(episode, id=f"{episode.id} {copy}", opening=replace(episode.opening, goal=goal))


def replay(team, episodes):
    """The wall and CPU time of each event with the advice after it."""
    for episode in episodes:
        live = team.agent(episode.agent, reader=ToolReader()).episode(episode.goal)
        live.advise()
        for event in episode.events:
            if isinstance(event, memco.Step) and isinstance(event.action, str):
                continue
            wall, cpu = perf_counter(), process_time()
            if isinstance(event, memco.News):
                live.observe(event.observation)
            else:
                live.step(event.action, event.observation, error=event.error)
            live.advise()
            yield perf_counter() - wall, process_time() - cpu


def report(title, times):
    wall, cpu = (sorted(1000 * seconds for seconds in each) for each in zip(*times, strict=True))
    p99 = cpu[int(0.99 * len(cpu))]
    print(f"{title:<48}{len(cpu):>7}{statistics.median(wall):>10.2f}{statistics.median(cpu):>10.2f}{p99:>10.2f}")


def large(number, rows):
    listed = memco.Step(memco.ToolCall("list"), json.dumps([{"id": f"R{number + row}"} for row in range(rows)]))
    events = (listed, memco.Step(memco.ToolCall("drop", {"id": f"R{number}"}), "ok"))
    return {"id": str(number), "agent": "a", "opening": memco.Opening("Drop the first"), "events": events}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=Path, required=True)
    root = parser.parse_args().traces
    print(f"{'step + advise, ms':<48}{'calls':>7}{'wall':>10}{'CPU':>10}{'CPU p99':>10}")
    for name in ("agentdojo", "tau-bench-airline-gpt-4o.json"):
        episodes = [run.episode for run in Logs([root / name], Fields()).runs(print)]
        for count in (1, 10):
            with memco.open(":memory:") as team:
                team.add_all(list(copies(episodes, count)))
                report(f"{name}, {count * len(episodes):,} runs", list(replay(team, episodes[::2])))
    with memco.open(":memory:") as team:
        team.add_all([replace(episodes[0], **large(number, 3)) for number in range(5)])
        report("a result of 100,000 rows", list(replay(team, [replace(episodes[0], **large(9, 100_000))] * 5))[::2])


if __name__ == "__main__":
    main()
