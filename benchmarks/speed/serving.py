"""HTTP"""

import http.client
import os
import sys
from contextlib import closing, suppress
from urllib.parse import urlencode
from uuid import uuid4

import msgspec

import memco
from benchmarks.speed import playing, services
from benchmarks.speed.run import BEGIN, FINISH, STEP


class Server(services.Service):
    def __init__(self, store, folder, workers=1):
        port = services.free_port()
        command = [sys.executable, "-m", "memco", "serve", "--store", store, "--port", port, "--workers", workers]
        super().__init__("server", command, port, folder / "server.log", env=os.environ | {"TMPDIR": str(folder)})
        self.url = f"http://127.0.0.1:{port}"

    def is_ready(self):
        with suppress(OSError), connect(self.port) as connection:
            return ask(connection, "GET", "/health")
        return False


def connect(port):
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=600))


def ask(connection, method, path, token="", body=None):
    connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
    answer = connection.getresponse()
    content = answer.read()
    assert answer.status == 200, content
    return content


def tokens(store, episodes):
    """For each agent, and under None for an admin."""
    with memco.open(store) as team:
        issued = {agent: team.tokens.issue(uuid4().hex, agent=agent) for agent in {each.agent for each in episodes}}
        return issued | {None: team.tokens.issue(uuid4().hex, admin=True)}


def body(episode, events, **more):
    known = {"id": episode.id, "reader": episode.reader, "opening": episode.opening}
    return msgspec.json.encode(known | {"events": episode.events[:events]} | more)


def measure(run):
    for store, reader, episodes, clock in run.trials():
        secrets = tokens(store, episodes)
        with Server(store, store.parent) as server, connect(server.port) as connection:
            for episode in episodes:
                play(connection, secrets[episode.agent], episode, clock)
            with clock("`records`"):
                listed = ask(connection, "GET", "/v1/records", secrets[None])
            if run.scans(reader):
                key = playing.best_attested(msgspec.json.decode(listed, type=list[memco.Record]))
                with clock("`explain`"):
                    ask(connection, "GET", f"/v1/explain?{urlencode({'key': key})}", secrets[None])
                with clock("`forget`"):
                    ask(connection, "DELETE", f"/v1/episodes?episode={episodes[0].id}", secrets[None])


def play(connection, token, episode, clock):
    for events in range(len(episode.events) + 1):
        sent = body(episode, events)
        with clock(STEP if events else BEGIN):
            ask(connection, "POST", "/v1/advice", token, sent)
    sent = body(episode, None, success=episode.success)
    with clock(FINISH):
        ask(connection, "POST", "/v1/episodes", token, sent)
