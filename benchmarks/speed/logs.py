"""`memco import`"""

import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter


def copies(runs, count):
    """In each copy the user says a few words more and every text ends in other spaces, so that caches help no more."""
    key, rng = "traj" if "traj" in runs[0] else "messages", random.Random(0)
    words = [word for run in runs for each in run[key] if each["role"] == "user" for word in each["content"].split()]
    for number, run in enumerate(islice(cycle(runs), count)):
        if copy := number // len(runs):
            more = {"user": " " + " ".join(rng.sample(words, 3))}
            said = [
                each | {"content": each["content"] + more.get(each["role"], "") + " " * copy}
                if each["content"]
                else each
                for each in run[key]
            ]
            run = run | {key: said}
        yield json.dumps(run)


def traces(trace, count):
    text = json.dumps(trace)
    conversation = next(
        tag["value"] for span in trace["spans"] for tag in span["tags"] if tag["key"] == "gen_ai.conversation.id"
    )
    return (text.replace(trace["traceID"], f"{n + 1:032x}").replace(conversation, str(n)) for n in range(count))


def write(path, records):
    opening, between, closing = ("", "\n", "\n") if path.suffix == ".jsonl" else ("[", ",", "]")
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        file.writelines(between * bool(number) + record for number, record in enumerate(records))
        file.write(closing)
    return path


def time_import(run, title, count, file, store):
    start = perf_counter()
    command = [sys.executable, "-m", "memco", "import", file, "--store", store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall = perf_counter() - start
    assert status == 0 and f" {count} " in said, said
    row, peak = f"{title}, {count:,} runs", usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    run.clock("File, MB").note(row, file.stat().st_size / 1e6)
    run.clock("Runs a second").note(row, count / wall, count / (usage.ru_utime + usage.ru_stime))
    run.clock("Peak memory, MB").note(row, peak)


def measure(run):
    """Larger files hold altered copies of the runs."""
    root = run.traces
    dojo = [
        json.loads(line) for file in sorted(root.glob("agentdojo/*.jsonl")) for line in file.read_bytes().splitlines()
    ]
    tau = json.loads((root / "tau-bench-airline-gpt-4o.json").read_bytes())
    trace = json.loads((root / "otel/helm.json").read_bytes())["data"][0]
    for title, name, count, make in [
        ("AgentDojo, JSON Lines", "runs.jsonl", 560, lambda count: copies(dojo, count)),
        ("AgentDojo, JSON Lines", "runs.jsonl", 5_600, lambda count: copies(dojo, count)),
        ("AgentDojo, JSON Lines", "runs.jsonl", 22_400, lambda count: copies(dojo, count)),
        ("AgentDojo, one JSON list", "runs.json", 5_600, lambda count: copies(dojo, count)),
        ("tau-bench, one JSON list", "runs.json", 1_000, lambda count: copies(tau, count)),
        ("Jaeger, 140 KB a trace", "runs.jsonl", 500, lambda count: traces(trace, count)),
        ("Jaeger, 140 KB a trace", "runs.jsonl", 2_000, lambda count: traces(trace, count)),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            file, store = write(Path(folder, name), make(count)), Path(folder, "team.db")
            time_import(run, title, count, file, store)
            if count > 20_000:
                time_import(run, "The same again", count, file, store)
