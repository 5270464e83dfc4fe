"""Many processes write one store while they and its servers are killed. Then the store is checked.

uv run python benchmarks/writers.py                  # on a PostgreSQL server of its own
uv run python benchmarks/writers.py --target TARGET  # on any empty store, where only the writers are killed

The exit status is 1 if a check fails. A writer repeats only what was not acknowledged, so a loss cannot be made good.
"""

import argparse
import gc
import multiprocessing
import os
import random
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from multiprocessing.connection import wait
from pathlib import Path

import msgspec
import services
import workloads

import memco

FORK = multiprocessing.get_context("fork")  # a killed writer is back at once, without a second of imports
WRITER_KILLS, SERVICE_KILLS = 32, 2
STUCK_SECONDS = 120  # without an acknowledgement, which is taken for a deadlock
RETRY_SECONDS = 0.1
PROBES = 10


def persistently(call, *arguments):
    """The result, and how many errors came before it."""
    errors = 0
    while True:
        try:
            return call(*arguments), errors
        except memco.StoreError:
            errors += 1
            time.sleep(RETRY_SECONDS)


def play(team, episode):
    """As an agent does, with advice before each step."""
    start = episode.opening
    live = team.agent(episode.agent).episode(
        start.goal, start.observation, actions=start.actions, id=episode.id, at=episode.at
    )
    for step in episode.steps:
        live.advise()
        live.step(step.action, step.observation, actions=step.actions, error=step.error)
    return live.finish(episode.success)


def add(team, episode):
    return team.add(episode)


def decode(line):
    return msgspec.json.decode(line, type=memco.StoredEpisode)


def write(target, lines, store, pipe):
    with persistently(memco.open, target)[0] as team:
        for episode in map(decode, lines):
            start = time.perf_counter()
            receipt, errors = persistently(store, team, episode)
            pipe.send((receipt.id, receipt.stored, errors, time.perf_counter() - start))


class Writer:
    """A share of the episodes, and the process that is writing it."""

    def __init__(self, target, lines, store):
        self._target, self._lines, self._store, self.receipts = target, lines, store, []
        self.start()

    @property
    def left(self):
        return self._lines[len(self.receipts) :]

    def start(self):
        self.pipe, theirs = FORK.Pipe(duplex=False)
        self.process = FORK.Process(target=write, args=(self._target, self.left, self._store, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def listen(self):
        try:
            while self.pipe.poll():
                self.receipts.append(self.pipe.recv())
        except EOFError:
            self.pipe.close()
            self.process.join()
            if self.process.exitcode > 0:
                sys.exit("A writer failed.")

    def kill(self):
        self.process.kill()
        self.process.join()
        self.listen()


def load(target, lines, servers, options):
    """The receipts. Kills come at random counts of them."""
    rng, store = random.Random(0), play if options.live else add
    victims = [] if options.no_kills else [None] * WRITER_KILLS + servers * SERVICE_KILLS
    kills = sorted([(rng.uniform(0.05, 0.9) * len(lines), each) for each in victims], key=lambda kill: -kill[0])
    writers = [Writer(target, lines[share :: options.writers], store) for share in range(options.writers)]
    while busy := {writer.pipe: writer for writer in writers if not writer.pipe.closed}:
        if kills and sum(len(writer.receipts) for writer in writers) >= kills[-1][0]:
            victim = kills.pop()[1] or rng.choice(list(busy.values()))
            victim.kill()
            victim.start()
            continue
        for pipe in wait(busy, STUCK_SECONDS) or sys.exit(f"Nothing was written for {STUCK_SECONDS} seconds."):
            busy[pipe].listen()
    done = Counter(victim.name if victim else "writers" for victim in victims)
    assert not kills
    print(f"Kills: {', '.join(f'{count} of the {name}' for name, count in done.items()) or 'none'}")
    return [receipt for writer in writers for receipt in writer.receipts]


def measure(target, lines, servers, options):
    def cpu():
        used = {"writers": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])}
        return Counter(used | {server.name: server.used() for server in servers})

    gc.freeze()
    before, crowd, start = cpu(), os.getloadavg()[0], time.perf_counter()
    receipts = load(target, lines, servers, options)
    wall, used = time.perf_counter() - start, cpu() - before
    _, stored, errors, seconds = zip(*receipts, strict=True)
    cuts = statistics.quantiles(seconds, n=100)
    print(f"{len(lines) / wall:.0f} episodes a second, in {wall:.1f} s, with a load of {crowd:.1f} beforehand")
    print(f"CPU ms an episode: {', '.join(f'{name} {1000 * each / len(lines):.1f}' for name, each in used.items())}")
    print(f"An episode took {1000 * cuts[49]:.0f} ms (median) and {1000 * cuts[98]:.0f} ms (99th percentile)")
    print(f"{sum(errors)} errors were retried, and {stored.count(False)} repeats found their episode stored")
    return receipts


def check(target, lines, receipts):
    def records(team):
        return [team.records(), team.candidates(), *map(team.records, sorted(agents))]

    sent, agents, found, altered = {decode(line).id: line for line in lines}, set(), Counter(), 0
    with memco.open(target) as team, memco.open(":memory:") as serial:
        for episode in team.episodes():
            found[episode.id] += 1
            altered += msgspec.json.encode(episode) != sent.get(episode.id)
        for line in lines:
            serial.add(episode := decode(line))
            agents.add(episode.agent)
        expected = records(serial)
        acknowledged = {id for id, *_ in receipts}
        return {
            f"All {len(lines):,} were acknowledged, and none is lost": sent.keys() == acknowledged == found.keys(),
            "None is altered or stored twice": not altered and found.total() == len(found),
            f"All {sum(map(len, expected)):,} records equal those of a serial rebuild": records(team) == expected,
        }


def probe(team, number):
    """A goal that no episode has had, and the action that wins it."""
    actions = [f"pull lever {each}" for each in range(100 * number, 100 * number + 50)]
    return team.agent("probe").episode(f"open gate {number}", "A gate.", actions=actions), actions[17]


def teach(target, pipe):
    with memco.open(target) as team:
        for number in iter(pipe.recv, None):
            episode, action = probe(team, number)
            episode.step(action, "The gate opens.")
            pipe.send(episode.finish(True).stored)


def freshness(target):
    """The reader has the pages in its cache already, as it asks before too."""
    ours, theirs = FORK.Pipe()
    FORK.Process(target=teach, args=(target, theirs), daemon=True).start()
    learned = Counter()
    with memco.open(target) as team:

        def knows(number):
            episode, action = probe(team, number)
            return action in episode.advise().text

        for number, delay in enumerate([0, 1] * PROBES):
            knew = knows(number)
            ours.send(number)
            ours.recv()
            time.sleep(delay)
            learned[delay] += knows(number) and not knew
    ours.send(None)
    print(f"Advice in another process reflected a finished episode at once in {learned[0]} of {PROBES} tries")
    return {f"Advice reflected a finished episode a second later in {learned[1]} of {PROBES}": learned[1] == PROBES}


def run(target, servers, options):
    """`servers` are those behind the target that may be killed."""
    with memco.open(target) as team:
        if next(team.episodes(), None):
            sys.exit("The store must be empty.")
    lines, steps = [], 0
    for episode in workloads.episodes(options.workload, options.episodes):
        lines.append(msgspec.json.encode(episode))
        steps += len(episode.steps)
    size = sum(map(len, lines)) / len(lines) / 1000
    print(f"{options.writers} writers, {len(lines):,} episodes of {steps / len(lines):.1f} steps and {size:.1f} kB")
    receipts = measure(target, lines, servers, options)
    verdicts = check(target, lines, receipts) | freshness(target)
    if servers:
        verdicts["No log reports a deadlock"] = not any("deadlock" in each.log.read_text() for each in servers)
    for claim, holds in verdicts.items():
        print(f"{'ok    ' if holds else 'FAILED'} {claim}")
    return all(verdicts.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--target", help="a path or URL for memco.open")
    parser.add_argument("--workload", choices=workloads.WORKLOADS, default="mixed")
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--writers", type=int, default=16)
    parser.add_argument("--live", action="store_true", help="begin each episode and ask for advice at each step")
    parser.add_argument("--no-kills", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        target, servers = options.target, []
        if not target:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            servers.append(stack.enter_context(services.Postgres(folder)))
            target = servers[0].url
        sys.exit(not run(target, servers, options))


if __name__ == "__main__":
    main()
