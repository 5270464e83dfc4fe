"""Eight HTTP clients at once, two workers"""

import gc
import multiprocessing
import random
import time

from benchmarks.speed import serving, stores, workloads

CLIENTS, WORKERS, STORED = 8, 2, 4000
ADVICE = "Advice"
PAUSES = {"No pause": 0, "Pausing 30 ms": 30}  # on average, for a model's and an environment's time
WARM_UP = 0.2  # the share of each client's episodes that is not timed
SETTLE_SECONDS = 2  # the first worker answers before the other has started
FORK = multiprocessing.get_context("fork")


def measure(run):
    stored = min(STORED, max(run.sizes))
    stores.fill(run.work, [workloads.MIXED], [stored], 1)
    for column, pause in PAUSES.items():
        episodes = workloads.episodes(workloads.MIXED, run.episodes * (2 if pause else 6), workloads.UNSEEN)
        tokens = serving.tokens(store := run.copy(workloads.MIXED, stored), episodes)
        with serving.Server(store, store.parent, WORKERS) as server:
            time.sleep(SETTLE_SECONDS)
            load(server, episodes, tokens, pause, run.clock(column))


def load(server, episodes, tokens, pause, clock):
    barrier, pipes = FORK.Barrier(CLIENTS + 1), []
    for share in range(CLIENTS):
        ours, theirs = FORK.Pipe()
        arguments = (server.port, episodes[share::CLIENTS], tokens, pause, barrier, theirs)
        FORK.Process(target=client, args=arguments, daemon=True).start()
        pipes.append(ours)
        theirs.close()
    barrier.wait(600)
    cpu, start = server.used(), time.perf_counter()
    times = [each for pipe in pipes for each in pipe.recv()]
    wall, cpu = time.perf_counter() - start, server.used() - cpu
    for each in times:
        clock.note(ADVICE, each)
    clock.note("The server's CPU a request", 1000 * cpu / len(times))
    clock.note("Requests a second", len(times) / wall)


def client(port, episodes, tokens, pause, barrier, pipe):
    rng, times = random.Random(episodes[0].id), []
    plans = [(tokens[each.agent], [serving.body(each, at) for at in range(len(each.events))]) for each in episodes]
    gc.disable()
    with serving.connect(port) as connection:
        for number, (token, bodies) in enumerate(plans):
            if number == int(WARM_UP * len(plans)):
                barrier.wait()
                times.clear()
            for body in bodies:
                start = time.perf_counter()
                serving.ask(connection, "POST", "/v1/advice", token, body)
                times.append(1000 * (time.perf_counter() - start))
                if pause:
                    time.sleep(rng.expovariate(1000 / pause))
    pipe.send(times)
