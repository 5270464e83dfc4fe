"""The inspector"""

import json
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import memco
from benchmarks.speed import playing, serving


def measure(run):
    for store, _, _, clock in run.trials(["text"]):
        wanted = list(calls(store))
        with subprocess.Popen([sys.executable, "-m", "memco", "ui", "-s", store], stdout=subprocess.PIPE) as ui:
            try:
                address, secret = ui.stdout.readline().decode().split()[1].split("#token=")
                with serving.connect(urlsplit(address).port) as connection:
                    serving.ask(connection, "GET", "/api/team", secret)
                    for row, call, content in wanted:
                        with clock(row):
                            serving.ask(connection, "POST" if content else "GET", f"/api/{call}", secret, content)
            finally:
                ui.terminate()


def calls(store):
    with memco.open(store, frozen=True) as team:
        key, episode = urlencode({"key": playing.best_attested(team.records())}), next(team.episodes())
    yield "Global records", "records", None
    yield "An agent's records", f"records?agent={episode.agent}", None
    yield "A record", f"record?{key}", None
    yield "Its latest episodes", f"voters?{key}", None
    yield "A search of episodes", "episodes?q=clean", None
    yield "An episode", f"episode?id={episode.id}", None
    yield "An agent's graphs", f"graphs?agent={episode.agent}", None
    yield "Advice", "advice", json.dumps({"point": {"episode": episode.id}}).encode()
