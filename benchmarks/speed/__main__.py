"""Times each feature through each interface and reader, beside mem0 and LangGraph's store, and prints Markdown.

uv run --group peers python -m benchmarks.speed

A cell has milliseconds unless its row or column says otherwise, and the median at each size of store in turn.
"""

import argparse
import json
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import stores, tables, targets, workloads
from benchmarks.speed.run import Run, measure

USUAL = {
    "start": "start",
    "peers": "peers",
    "python": "library",
    "cli": "commands",
    "http": "serving",
    "client": "client",
    "mcp": "stdio",
    "frameworks": "frameworks",
    "crowd": "crowd",
    "inspector": "inspector",
}
"""Each part's module. It has `measure`, and its docstring heads its table."""
PARTS = USUAL | {"writers": "writers", "kills": "kills", "logs": "logs"}
STORELESS = {"start", "peers", "crowd", "writers", "kills", "logs"}
SILENCE = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGSMITH_TRACING_V2": "false",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}


def parse():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--parts", nargs="*", choices=PARTS, default=[*USUAL], help="default: all but the last three; none only fills")
    add("--readers", nargs="+", choices=workloads.WORLDS, default=[*workloads.WORLDS])
    add("--sizes", nargs="+", type=int, default=[400, 4000, 100_000], help="episodes stored")
    add("--episodes", type=int, default=128, help="played to each store")
    add("--work", type=Path, default=Path("runs/speed"), help="delete its `stores` when the learner changes")
    add("--jobs", type=int, default=os.cpu_count(), help="stores filled at a time")
    add("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine, but leaves servers out")
    add("--traces", type=Path, help="for logs: a folder with agentdojo/, otel/ and tau-bench-airline-gpt-4o.json")
    add("--json", type=Path, help="where to write every figure; default: figures.json in the work folder")
    options = parser.parse_args()
    if "peers" in options.parts and not find_spec("mem0"):
        parser.error("the peers are not installed: use `uv run --group peers`, or leave them out of --parts")
    if "logs" in options.parts and not options.traces:
        parser.error("logs needs --traces")
    return options


def main():
    options, load = parse(), os.getloadavg()[0]
    os.environ.update(SILENCE)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile the libraries anew
    work, sizes = options.work.absolute(), sorted(options.sizes)
    work.mkdir(parents=True, exist_ok=True)
    if not options.parts or set(options.parts) - STORELESS:
        stores.fill(work, options.readers, sizes, options.jobs)
    with TemporaryDirectory(dir=work) as scratch:
        run = Run(work, options.readers, sizes, options.episodes, options.traces, Path(scratch))
        figures = {key: each for part in options.parts for key, each in take(run, part, options.clock).items()}
    judged = list(targets.judge(figures, run.readers, run.sizes, options.clock))
    if judged:
        print(targets.as_table(judged, run.readers), end="\n\n")
    shown = " / ".join(f"{size:,}" for size in sizes)
    print(f"Stores of {shown} episodes, {options.clock} time, {os.cpu_count()} cores, a load of {load:.1f} beforehand.")
    (options.json or run.work / "figures.json").write_text(json.dumps(as_json(figures, judged), indent=1))


def take(run, part, clock):
    """In a process of its own, so that no part pays for another's imports or garbage."""
    begun, unseen = time.monotonic(), workloads.UNSEEN * (1 + [*PARTS].index(part))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        title, figures = pool.submit(measure, PARTS[part], replace(run, part=part, unseen=unseen)).result()
    if figures:
        print(tables.of_part(title, figures, clock), end="\n\n", flush=True)
    print(f"{part} took {time.monotonic() - begun:.0f} s", file=sys.stderr)
    return figures


def as_json(figures, judged):
    return {
        "figures": [
            key._asdict() | {"count": count, "wall": wall._asdict(), "cpu": cpu._asdict()}
            for key, (count, wall, cpu) in figures.items()
        ],
        "targets": [each._asdict() | {"is_met": each.is_met} for each in judged],
    }


if __name__ == "__main__":
    main()
