"""Many processes write one store, and they and its servers may be killed meanwhile.

A writer repeats only what was not acknowledged, so a loss cannot be made good.
"""

import gc
import multiprocessing
import random
import resource
import sys
import time
from multiprocessing.connection import wait

import msgspec

import memco

FORK = multiprocessing.get_context("fork")  # a killed writer is back at once, without a second of imports
WRITERS = 16
STUCK_SECONDS = 120  # without an acknowledgement, which is taken for a deadlock
RETRY_SECONDS = 0.1


def persistently(call, *arguments):
    while True:
        try:
            return call(*arguments)
        except memco.StoreError:
            time.sleep(RETRY_SECONDS)


def decode(line):
    return msgspec.json.decode(line, type=memco.StoredEpisode)


def write(target, lines, store, pipe):
    with persistently(memco.open, target) as team:
        for episode in map(decode, lines):
            pipe.send(persistently(store, team, episode).id)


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


def load(target, lines, store, victims):
    """The ids that were acknowledged. Each victim, None for some writer, is killed at a random count of them."""
    rng = random.Random(0)
    kills = sorted([(rng.uniform(0.05, 0.9) * len(lines), each) for each in victims], key=lambda kill: -kill[0])
    writers = [Writer(target, lines[share::WRITERS], store) for share in range(WRITERS)]
    while busy := {writer.pipe: writer for writer in writers if not writer.pipe.closed}:
        if kills and sum(len(writer.receipts) for writer in writers) >= kills[-1][0]:
            victim = kills.pop()[1] or rng.choice(list(busy.values()))
            victim.kill()
            victim.start()
            continue
        for pipe in wait(busy, STUCK_SECONDS) or sys.exit(f"Nothing was written for {STUCK_SECONDS} seconds."):
            busy[pipe].listen()
    assert not kills
    return [receipt for writer in writers for receipt in writer.receipts]


def timed(run, row, target, lines, store, servers, victims=()):
    def cpu():
        own = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return {"writers": own} | {server.name: server.used() for server in servers}

    gc.freeze()
    before, start = cpu(), time.perf_counter()
    receipts = load(target, lines, store, victims)
    run.clock("Episodes a second").note(row, len(lines) / (time.perf_counter() - start))
    for name, used in cpu().items():
        run.clock(f"CPU an episode: {name}").note(row, 1000 * (used - before[name]) / len(lines))
    return receipts
