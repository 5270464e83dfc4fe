"""Sixteen writers on PostgreSQL"""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from benchmarks.speed import checks, load, playing, services, workloads

EPISODES = 16  # for each that is played to a store in the other parts


def add(team, episode):
    return team.add(episode)


def live(team, episode):
    return playing.play(team, episode)[0]


def lines(workload, count):
    return list(map(msgspec.json.encode, workloads.episodes(workload, count)))


@contextmanager
def database():
    with TemporaryDirectory() as folder, services.Postgres(Path(folder)) as postgres:
        yield postgres


def measure(run):
    for row, workload, store in [
        ("`add`, tools", "tools", add),
        ("`add`, text", "text", add),
        ("With advice at each step, mixed", workloads.MIXED, live),
    ]:
        sent = lines(workload, EPISODES * run.episodes)
        with database() as postgres:
            checks.require(postgres.url, sent, load.timed(run, row, postgres.url, sent, store, [postgres]), [postgres])
