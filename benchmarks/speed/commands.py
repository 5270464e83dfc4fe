"""Command line"""

import subprocess
import sys

import msgspec

import memco
from benchmarks.speed import playing


def command(*arguments, output=subprocess.PIPE):
    return subprocess.run([sys.executable, "-m", "memco", *arguments], check=True, stdout=output).stdout


def measure(run):
    for store, reader, episodes, clock in run.trials():
        (file := store.with_name("new.jsonl")).write_bytes(msgspec.json.Encoder().encode_lines(episodes))
        with clock("`records`"):
            listed = command("records", "--json", "-s", store)
        with clock(f"`import`, {len(episodes)} episodes"):
            command("import", file, "-s", store)
        if run.scans(reader):
            with clock("`export`"):
                command("export", "-s", store, output=subprocess.DEVNULL)
            key = playing.best_attested(msgspec.json.decode(listed, type=list[memco.Record]))
            with clock("`explain`"):
                command("explain", key, "-s", store)
            with clock("`forget`"):
                command("forget", "--episode", episodes[0].id, "-s", store)
