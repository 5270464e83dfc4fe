"""Python"""

import json
import subprocess
import sys

import msgspec

import memco
from benchmarks.speed import playing, workloads
from benchmarks.speed.run import OPEN, PEAK

OPENINGS = 3

# It imports nothing but MemCo. `getrusage` would count the memory of the process that it was forked from.
FIRST_ADVICE = """
import json, re, sys, time
store, episode = sys.argv[1], json.load(sys.stdin)
wall, cpu = time.perf_counter(), time.process_time()
import memco, memco.reading
reader = {"phrases": memco.reading.PhraseReader(), "facts": memco.reading.FactsReader()}.get(episode["reader"])
memco.open(store).agent(episode["agent"], reader=reader).episode(**episode["opening"]).advise()
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
print(json.dumps([1000 * wall, 1000 * cpu, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])]))
"""


def measure(run):
    for store, reader, episodes, clock in run.trials(share=1):
        with memco.open(store) as team:
            playing.share_with_action(team, episodes, clock)
        for episode in workloads.episodes(reader, min(OPENINGS, run.episodes), run.unseen + len(episodes)):
            first_advice(store, episode, clock)
        with memco.open(store) as team:
            audit(team, workloads.episodes(reader, run.episodes, run.unseen + len(episodes)), clock)


def first_advice(store, episode, clock):
    printed = subprocess.check_output([sys.executable, "-c", FIRST_ADVICE, store], input=msgspec.json.encode(episode))
    wall, cpu, kibibytes = json.loads(printed)
    clock.note(OPEN, wall, cpu)
    clock.note(PEAK, kibibytes * 1024 / 1e6)


def audit(team, added, clock):
    with clock("`records`"):
        records = team.records()
    with clock("`explain`"):
        team.explain(playing.best_attested(records))
    with clock("`add_all`, an episode", per=len(added)):
        team.add_all(added)
    with clock("`forget`"):
        assert team.forget(episode=added[0].id)
