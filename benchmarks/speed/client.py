"""Python, as a server's client"""

from msgspec.structs import replace

import memco
from benchmarks.speed import playing, serving


def measure(run):
    """A client has one agent's token. Its first episode also finds the server with no page loaded."""
    for store, _, (first, *rest), clock in run.trials():
        secret = serving.tokens(store, [first])[first.agent]
        with serving.Server(store, store.parent) as server, memco.open(server.url, token=secret) as team:
            with clock("First advice from a new server"):
                playing.begin(team, first).advise()
            for episode in rest:
                playing.play(team, replace(episode, agent=first.agent), clock)
