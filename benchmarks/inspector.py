"""Times the inspector's calls through `memco ui`, on stores of generated rooms.

uv run python benchmarks/inspector.py [EPISODES ...]
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import psutil

import memco
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS
from memco.bench.cases import Case
from memco.bench.teaching import teach

SCENES = 100  # for each agent


def fill(store, count):
    rooms = [GeneratedRoom(ROOMS[n % len(ROOMS)], n // len(ROOMS) % SCENES, n) for n in range(count)]
    teach(store, list(enumerate(rooms)), Case(), 41, None)


def calls(store):
    with memco.open(store, frozen=True) as team:
        key = max(team.records(), key=lambda record: record.support).key
        episode = next(team.episodes("kitchen")).id
        print(f"{len(team.records())} global records, and {len(team.records('kitchen'))} of one agent")
    yield "global records", "records", None
    yield "an agent's records", "records?agent=kitchen", None
    yield "a record", f"record?{urlencode({'key': key})}", None
    yield "its episodes", f"voters?{urlencode({'key': key})}", None
    yield "a scan of all votes", f"voters?{urlencode({'key': key, 'start': 10**6})}", None
    yield "a search of episodes", "episodes?q=clean", None
    yield "an episode", f"episode?{urlencode({'id': episode})}", None
    yield "an agent's graphs", "graphs?agent=kitchen", None
    yield "advice", "advice", json.dumps({"point": {"episode": episode}}).encode()


def timed(request, server):
    begun, before = time.perf_counter(), sum(server.cpu_times()[:2])
    with urlopen(request) as response:
        response.read()
    return f"{1000 * (time.perf_counter() - begun):6.0f} ms ({1000 * (sum(server.cpu_times()[:2]) - before):4.0f} CPU)"


def measure(store):
    with subprocess.Popen([sys.executable, "-m", "memco", "ui", "-s", store], stdout=subprocess.PIPE, text=True) as ui:
        try:
            address, secret = ui.stdout.readline().split()[1].split("#token=")
            server, headers = psutil.Process(ui.pid), {"Authorization": f"Bearer {secret}"}
            timed(Request(f"{address}api/team", headers=headers), server)
            for name, call, content in calls(store):
                request = Request(f"{address}api/{call}", content, headers)
                print(f"{name:22} first {timed(request, server)}   again {timed(request, server)}")
        finally:
            ui.terminate()


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (200, 5000)):
        with TemporaryDirectory() as folder:
            print(f"{count} episodes")
            fill(store := Path(folder, "team.db"), count)
            measure(store)
