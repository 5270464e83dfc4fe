"""A process that forks while it has a store open, as multiprocessing and preloading servers do."""

import pytest
from recording import python, rebuilt, records, refund
from serving import served

import memco

PRELUDE = """
import os, signal, sys, threading, warnings, memco
from recording import records, refund, replay

warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
team = memco.open(sys.argv[1])

def play(number):
    assert replay(team.agent("desk"), refund(number)).finish(True, score=0.5).stored

def fork():
    child = os.fork()
    signal.alarm(50)
    return child

play(0)
"""
OUTLIVES = """
(ready, tell), (closed, go) = os.pipe(), os.pipe()
if not fork():
    play(1), os.write(tell, b"."), os.read(closed, 1)
    play(2), play(3)
    os._exit(0)
os.read(ready, 1), team.close(), os.write(go, b".")
print(os.wait()[1])
"""
AMID_THREADS = """
def busy():
    while not done:
        records(team), team.add(refund(0))

done, statuses = False, []
for _ in range(2):
    threading.Thread(target=busy).start()
for number in (1, 2, 3):
    if not fork():
        play(number)
        os._exit(0)
    statuses.append(os.wait()[1])
done = True
print(max(statuses))
"""
EXITS = """
if not fork():
    play(1)
    team.close()
    sys.exit()
os.wait(), play(2)
print(len(list(team.episodes())))
team.close()
"""


def check(script, target, team, **environment):
    with python(PRELUDE + script, target, **environment) as process:
        assert process.stdout.readline() == "0\n"
    with team() as opened:
        assert list(opened.episodes()) == list(map(refund, range(4)))
        assert records(opened) == rebuilt(map(refund, range(4)))


@pytest.mark.parametrize("script", [OUTLIVES, AMID_THREADS], ids=["outlives", "amid threads"])
def test_a_child_loses_nothing(target, script):
    check(script, target, lambda: memco.open(target))


def test_a_child_of_a_client_loses_nothing(path):
    with memco.open(path) as team, served(team) as server:
        check(AMID_THREADS, server.url, server.open, MEMCO_TOKEN=server.token())


def test_a_child_that_ends_leaves_its_parents_temporary_store():
    with python(PRELUDE + EXITS, ":memory:") as process:
        assert process.stdout.read() == "3\n"


def test_a_fork_that_python_is_not_told_of_is_refused(path, monkeypatch):
    with memco.open(path) as team, monkeypatch.context() as patch:
        patch.setattr("os.getpid", lambda: 0)
        with pytest.raises(memco.StoreError, match="only after the fork"):
            team.add(refund(0))
