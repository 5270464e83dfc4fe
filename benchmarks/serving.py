"""Measures `memco serve`, on a store and a server of its own.

uv run python benchmarks/serving.py advice   # eight clients ask for advice over HTTP
uv run python benchmarks/serving.py writers  # the load of writers.py, with the server and the database killed too
"""

import argparse
import gc
import http.client
import os
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

import msgspec
import services
import workloads
import writers

import memco

WARM_UP = 0.2  # the share of each client's episodes that is not timed
IN_PROCESS = 200  # episodes through the Python client


class Server(services.Service):
    def __init__(self, store, folder, workers):
        port = services.free_port()
        command = [sys.executable, "-m", "memco", "serve", "--store", store, "--port", port, "--workers", workers]
        super().__init__("server", command, port, folder / "server.log", env=os.environ | {"TMPDIR": str(folder)})
        self.url = f"http://127.0.0.1:{port}"

    def is_ready(self):
        with suppress(OSError):
            return ask(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60), "GET", "/health")
        return False

    def megabytes(self):
        return max(each.memory_info().rss for each in self._family()) / 1e6


def ask(connection, method, path, body=None, token=""):
    connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
    answer = connection.getresponse()
    content = answer.read()
    assert answer.status == 200, content
    return content


def requests(episode, *, finishing):
    """Each as what it is, its path and its body."""
    start = {"id": episode.id, "opening": episode.opening}
    for events in range(len(episode.events)):
        body = msgspec.json.encode(start | {"events": episode.events[:events]})
        yield "later advice" if events else "first advice", "/v1/advice", body
    if finishing:
        yield (
            "finish",
            "/v1/episodes",
            msgspec.json.encode(start | {"events": episode.events, "success": episode.success}),
        )


def client(port, episodes, tokens, options, barrier, pipe):
    """A pause stands for a model's and an environment's time, and is drawn around its mean."""
    connection, rng, timed = http.client.HTTPConnection("127.0.0.1", port), random.Random(episodes[0].id), []
    plans = [(tokens[each.agent], list(requests(each, finishing=options.finishing))) for each in episodes]
    gc.disable()
    for number, (token, plan) in enumerate(plans):
        if number == int(WARM_UP * len(plans)):
            barrier.wait()
            timed.clear()
        for what, path, body in plan:
            start = time.perf_counter()
            content = ask(connection, "POST", path, body, token)
            timed.append((what, 1000 * (time.perf_counter() - start), b'"action":null' not in content))
            if options.pause:
                time.sleep(rng.expovariate(1000 / options.pause))
    pipe.send(timed)


def report(times):
    print(f"{'ms':<16}{'calls':>8}{'median':>9}{'p99':>9}{'most':>9}")
    for what, each in times.items():
        cuts = statistics.quantiles(each, n=100, method="inclusive")
        print(f"{what:<16}{len(each):>8}{cuts[49]:>9.2f}{cuts[98]:>9.2f}{max(each):>9.1f}")


def over_http(server, episodes, tokens, options):
    barrier, pipes = writers.FORK.Barrier(options.clients + 1), []
    for share in range(options.clients):
        ours, theirs = writers.FORK.Pipe()
        arguments = (server.port, episodes[share :: options.clients], tokens, options, barrier, theirs)
        writers.FORK.Process(target=client, args=arguments, daemon=True).start()
        pipes.append(ours)
        theirs.close()
    barrier.wait(600)
    cpu, start = server.used(), time.perf_counter()
    timed = [each for pipe in pipes for each in pipe.recv()]
    wall, cpu = time.perf_counter() - start, server.used() - cpu
    times = defaultdict(list, {"all advice": [ms for what, ms, _ in timed if what != "finish"]})
    for what, ms, _ in timed:
        times[what].append(ms)
    report(times)
    acted = statistics.fmean(has_action for what, _, has_action in timed if what != "finish")
    print(f"{len(timed) / wall:.0f} requests a second, at {1000 * cpu / len(timed):.2f} ms of the server's CPU each")
    print(f"{acted:.0%} of the advice had an action. The largest worker holds {server.megabytes():.0f} MB.")


def in_process(server, episodes, tokens):
    """One agent's client, which is the only writer meanwhile."""
    agent, times, cpu = episodes[0].agent, defaultdict(list), server.used()

    def timed(what, call, *arguments, **options):
        start = time.perf_counter()
        result = call(*arguments, **options)
        times[what].append(1000 * (time.perf_counter() - start))
        return result

    def step(live, event):
        live.step(event.action, event.observation, actions=event.actions, error=event.error)
        live.advise()

    with memco.open(server.url, token=tokens[agent]) as team:
        for each in episodes:
            start = each.opening
            live = timed("episode", team.agent(agent).episode, start.goal, start.observation, actions=start.actions)
            for event in each.steps:
                timed("step + advise", step, live, event)
            timed("finish", live.finish, each.success)
    print(f"\nThe Python client, whose first episode took {times['episode'].pop(0):.0f} ms")
    report(times)
    print(f"{1000 * (server.used() - cpu) / len(episodes):.1f} ms of the server's CPU an episode")


def advice(store, folder, options):
    made = workloads.episodes(options.workload, options.stored + options.episodes + IN_PROCESS)
    with memco.open(store) as team:
        stored = list(islice(made, options.stored))
        team.add_all(stored)
        asked, own = list(islice(made, options.episodes)), list(made)
        tokens = {agent: team.tokens.issue(agent, agent=agent) for agent in {each.agent for each in asked + own}}
    with Server(store, folder, options.workers) as server:
        time.sleep(options.settle)  # the first worker answers before the others have started
        print(f"{len(stored):,} episodes stored, {options.clients} clients, a load of {os.getloadavg()[0]:.1f}")
        over_http(server, asked, tokens, options)
        in_process(server, own, tokens)


def write(store, folder, databases, options):
    with memco.open(store) as team:
        os.environ["MEMCO_TOKEN"] = team.tokens.issue("writers", admin=True)
    with Server(store, folder, options.workers) as server:
        sys.exit(not writers.run(server.url, [server, *databases], options))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["advice", "writers"])
    parser.add_argument("--postgres", action="store_true", help="in place of an SQLite file")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--workload", choices=workloads.WORKLOADS, default="mixed")
    parser.add_argument("--episodes", type=int, help="default: 1,500 for advice, and 10,000 for writers")
    asking, writing = parser.add_argument_group("advice"), parser.add_argument_group("writers")
    asking.add_argument("--stored", type=int, default=3000)
    asking.add_argument("--clients", type=int, default=8)
    asking.add_argument("--pause", type=float, default=0, help="mean milliseconds between a client's requests")
    asking.add_argument("--finishing", action="store_true", help="store each episode too")
    asking.add_argument("--settle", type=float, default=5, help="seconds for the workers to start")
    writing.add_argument("--writers", type=int, default=16)
    writing.add_argument("--live", action="store_true", help="begin each episode and ask for advice at each step")
    writing.add_argument("--no-kills", action="store_true")
    options = parser.parse_args()
    options.episodes = options.episodes or (1500 if options.what == "advice" else 10_000)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        databases = [stack.enter_context(services.Postgres(folder))] if options.postgres else []
        store = databases[0].url if databases else folder / "team.db"
        if options.what == "advice":
            advice(store, folder, options)
        else:
            write(store, folder, databases, options)


if __name__ == "__main__":
    main()
