"""Sixteen writers, with kills"""

import os

import memco
from benchmarks.speed import checks, load, serving, workloads, writers

EPISODES = 80  # for each that is played to a store in the other parts
WRITER_KILLS, SERVICE_KILLS = 32, 2
WORKERS = 2


def measure(run):
    def endure(row, target, servers):
        victims = [None] * WRITER_KILLS + servers * SERVICE_KILLS
        checks.require(target, sent, load.timed(run, row, target, sent, writers.add, servers, victims), servers)

    sent = writers.lines(workloads.MIXED, EPISODES * run.episodes)
    with writers.database() as postgres:
        endure("`add`, mixed", postgres.url, [postgres])
    with writers.database() as postgres:
        with memco.open(postgres.url) as team:
            os.environ["MEMCO_TOKEN"] = team.tokens.issue("writers", admin=True)
        with serving.Server(postgres.url, postgres.log.parent, WORKERS) as server:
            endure("The same through a server", server.url, [postgres, server])
