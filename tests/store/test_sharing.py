"""Processes, threads and tasks on one store."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import pytest
from msgspec import json
from recording import fill, knowledge, mixed, python, rebuilt, records, refund, replay

import memco
from memco.store import cache
from memco.store.ledger import FOLD

WRITER = """
import sys, memco, memco.team, memco.store.migrations
from msgspec import json
from recording import mixed, records

target, share, shares, count = sys.argv[1], *map(int, sys.argv[2:])
episodes = mixed(count)
print("ready", flush=True)
input()
with memco.open(target) as team:
    records(team)
    print(sum(team.add(episode).stored for episode in [episodes[0], *episodes[share::shares]]), flush=True)
    input()
    print(json.encode(records(team)).decode())
"""
DOOMED = """
import itertools, sys, memco, memco.store.ledger
from recording import demonstration, refund

memco.store.ledger.FOLD = 3
with memco.open(sys.argv[1]) as team:
    for number in itertools.count(int(sys.argv[2])):
        print(team.add(demonstration(number) if number % 5 == 0 else refund(number)).id, flush=True)
"""


def tell(processes):
    for process in processes:
        print(file=process.stdin, flush=True)


def test_processes_create_and_write_one_store_at_once(target):
    shares, count = 3, FOLD + 8
    with ExitStack() as stack:
        writers = [
            stack.enter_context(python(WRITER, target, share, shares, count, PYTHONHASHSEED=str(share)))
            for share in range(shares)
        ]
        assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * shares
        tell(writers)
        assert sum(int(writer.stdout.readline()) for writer in writers) == count
        tell(writers)
        seen = [json.decode(writer.stdout.read(), type=dict[str, list[memco.Record]]) for writer in writers]
        assert [writer.wait() for writer in writers] == [0] * shares
    assert seen == [rebuilt(mixed(count))] * shares


def test_writers_killed_at_random_lose_no_acknowledged_episode(target):
    rng, acknowledged = random.Random(0), set()
    for first in range(0, 60_000, 20_000):
        with python(DOOMED, target, first) as one, python(DOOMED, target, first + 10_000) as two:
            for writer in (one, two):
                lines = [writer.stdout.readline() for _ in range(rng.randint(1, 6))]
                time.sleep(rng.random() / 100)
                assert writer.poll() is None
                writer.kill()
                acknowledged.update(line[:-1] for line in [*lines, *writer.stdout] if line.endswith("\n"))
    with memco.open(target) as team:
        episodes = list(team.episodes())
        assert acknowledged <= {episode.id for episode in episodes}
        assert records(team) == rebuilt(episodes)


def test_threads_share_a_handle(target):
    episodes = mixed(FOLD + 8)
    with memco.open(target) as team, ThreadPoolExecutor(4) as pool:

        def play(episode):
            stored = replay(team.agent(episode.agent), episode).finish(episode.success, score=episode.score).stored
            team.add(refund(1000))
            team.records()
            team.forget(episode=refund(1000).id)
            return stored

        assert all(list(pool.map(play, episodes)))
        assert knowledge(team) == rebuilt(episodes, knowledge)


def test_tasks_share_a_handle(target):
    async def play(team, number):
        episode = refund(number)
        return await replay(team.agent("desk"), episode).afinish(True, score=episode.score)

    async def together():
        async with await memco.aopen(target) as team:
            receipts = await asyncio.gather(*[play(team, number // 2) for number in range(20)])
            return sum(receipt.stored for receipt in receipts), records(team)

    assert asyncio.run(together()) == (10, rebuilt(map(refund, range(10))))


@pytest.mark.parametrize("limits", [{"_PAGES": 5, "_CLAIMS_A_BALLOT": 10**6}, {"_WAITING": 3, "_CLAIMS_A_BALLOT": 0}])
def test_a_handle_that_is_far_behind_or_short_of_room_catches_up(target, monkeypatch, limits):
    for name, limit in (limits | {"_CATCH_UP": 6}).items():
        monkeypatch.setattr(cache, name, limit)
    episodes = mixed(FOLD + 4)
    with memco.open(target) as writer, memco.open(target, frozen=True) as reader:
        for start, end in [(0, 3), (3, FOLD - 2), (FOLD - 2, FOLD + 4)]:
            fill(writer, episodes[start:end])
            with memco.open(target, frozen=True) as fresh:
                assert records(reader) == records(fresh)


def test_a_step_that_comes_during_finish_is_refused_and_not_lost(team, monkeypatch):
    episode, late = replay(team.agent("desk"), refund(0)), []
    with ThreadPoolExecutor(1) as pool:

        def overtaken(*entry, add=team._memory.add):
            late.append(pool.submit(episode.observe, "One more thing."))
            wait(late, 0.05)
            return add(*entry)

        monkeypatch.setattr(team._memory, "add", overtaken)
        assert episode.finish(True).stored
    assert "is finished" in str(late[0].exception())
