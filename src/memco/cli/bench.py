"""`memco bench`."""

import os
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from memco.bench.choices import EngineName, Policy, WordingName
from memco.cli.stores import AsJson
from memco.errors import InputError

if TYPE_CHECKING:
    from memco.bench.results import Result

app = typer.Typer(help="Run a benchmark.", no_args_is_help=True, rich_markup_mode=None)

_WORKERS = min(os.cpu_count() or 1, 8)  # beyond this, writers mostly wait for one another


@app.command()
def alfworld(
    data: Annotated[Path | None, typer.Option(help="The games. Default: ALFWORLD_DATA, or else a download.")] = None,
    policy: Annotated[Policy, typer.Option(help="Follow the advice, or act at random.")] = Policy.MEMORY,
    split: Annotated[list[str] | None, typer.Option(help="Only this split. May be repeated.")] = None,
    seeds: Annotated[str, typer.Option(help="Seeds, with commas between them.")] = "41,42,43",
    demonstrations: Annotated[int, typer.Option(min=0, help="Demonstrations for each room type.")] = 100,
    steps: Annotated[int, typer.Option(min=1, help="The step budget of a game.")] = 30,
    engine: Annotated[EngineName, typer.Option(help="The engine that plays the test games.")] = EngineName.FAST,
    wording: Annotated[WordingName, typer.Option(help="Release 0.4.2's text, or the earlier one.")] = WordingName.NEW,
    trace: Annotated[Path | None, typer.Option(help="Recorded episodes for the split 'trace'.")] = None,
    workers: Annotated[int, typer.Option(min=1, show_default=False, help="Processes. Default: one a core.")] = _WORKERS,
    out: Annotated[Path | None, typer.Option(help="Keep stores and logs here, and resume from them.")] = None,
    json: AsJson = False,
) -> None:
    """Four agents learn from demonstrations, and are then tested on the official games."""
    from memco.bench import runner
    from memco.bench.alfworld import official
    from memco.bench.alfworld.data import find_games
    from memco.bench.alfworld.experiment import Experiment, find_trace
    from memco.bench.journal import Journal
    from memco.bench.results import summarise
    from memco.cli import display
    from memco.memory import LEARNER

    how = runner.Run(policy, _seeds(seeds), steps, workers)
    if engine == EngineName.OFFICIAL:
        official.require()
    experiment = Experiment(find_games(data), demonstrations, wording.value, engine, trace or find_trace(data))
    splits = [experiment.split(label) for label in dict.fromkeys(split or experiment.labels())]
    options = {"policy": policy, "demonstrations": demonstrations, "steps": steps, "engine": engine, "wording": wording}
    with nullcontext(out) if out else TemporaryDirectory(prefix="memco-") as folder, display.progress() as report:
        journal = Journal(Path(folder), {**options, **experiment.inputs(), "learner": LEARNER})
        trials = runner.run(splits, how, journal, report)
    learns = policy == Policy.MEMORY
    results = {
        each.label: summarise(trials[each.label], each.experience.source if learns else "none") for each in splits
    }
    if json:
        display.as_json({"benchmark": "alfworld", **options, "seeds": how.seeds, "splits": results})
        return
    display.say(f"ALFWorld, policy {policy}, {steps} steps, {engine} engine, seeds {', '.join(map(str, how.seeds))}")
    _show(results)
    if not split and not experiment.trace:
        display.say("The split 'trace' was left out, as no --trace file was given.")


def _seeds(text: str) -> list[int]:
    try:
        return list(dict.fromkeys(int(seed) for seed in text.split(",")))
    except ValueError:
        raise InputError(f"--seeds takes whole numbers with commas between them, not {text!r}.") from None


def _show(results: "dict[str, Result]") -> None:
    from memco.cli import display

    numeric = ("episodes", "won", "steps", "advised")
    rows = [
        (label, str(each.episodes), f"{each.success:.2%}", f"{each.steps:.2f}", f"{each.advised:.0%}", each.experience)
        for label, each in results.items()
    ]
    display.table(("split", *numeric, "experience"), rows, numeric=numeric)
    if crashed := {label: each.crashes for label, each in results.items() if each.crashes}:
        display.say(f"Crashed, and counted as lost: {crashed}. With --out, episodes.jsonl holds the causes.")
