"""`memco bench`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from typer import Option

from memco.bench.choices import Arm, BaselineName, BenchmarkName, Constraint, EngineName, Source, WordingName
from memco.cli.options import AsJson
from memco.errors import InputError

if TYPE_CHECKING:
    from memco.bench.alfworld.wording import Wording
    from memco.bench.splits import Benchmark

_WORKERS = min(os.cpu_count() or 1, 8)  # beyond this, writers mostly wait for one another
_DATA: dict[str, str] = {
    BenchmarkName.PDDL: "domain.pddl and its problems, or a folder of such folders",
    BenchmarkName.FEVER: "the claims and pages.jsonl",
    BenchmarkName.SCIENCEWORLD: "partition.json",
}


def bench(
    name: Annotated[str, typer.Argument(help=f"{', '.join(BenchmarkName)}, or a .py file of your own.")],
    data: Annotated[Path | None, Option(help="Its folder. For ALFWorld: ALFWORLD_DATA, or else a download.")] = None,
    experiment: Annotated[str | None, Option(help="A TOML file of cases, or `paper`.")] = None,
    case: Annotated[list[str] | None, Option(help="Only this case or group of it. May be repeated.")] = None,
    policy: Annotated[str | None, Option(help="`memory` (the default), `random`, or a model's name.")] = None,
    arm: Annotated[Arm | None, Option(help="How the model uses memory. Default: advice.")] = None,
    baseline: Annotated[BaselineName | None, Option(help="Give the model this memory in place of MemCo.")] = None,
    split: Annotated[list[str] | None, Option(help="Only this split. May be repeated.")] = None,
    games: Annotated[int | None, Option(min=1, help="Only a fixed sample of this many games of a split.")] = None,
    seeds: Annotated[str | None, Option(help="Seeds, with commas between them. Default: 41,42,43.")] = None,
    steps: Annotated[int | None, Option(min=1, help="The step budget of a game. Default: the paper's.")] = None,
    experience: Annotated[
        Source | None, Option(help="Learn from demonstrations, the model's own games, or memory's practice.")
    ] = None,
    demonstrations: Annotated[int | None, Option(min=0, help="Train games for each agent. Default: 100.")] = None,
    constrain: Annotated[Constraint | None, Option(help="Hold the model's replies to the available actions.")] = None,
    reply_tokens: Annotated[int | None, Option(min=1, help="The longest reply. Default: 2048.")] = None,
    request: Annotated[str | None, Option(help="A JSON object of more fields for each request.")] = None,
    timeout: Annotated[float | None, Option(help="Seconds to wait for a reply. Default: 300.")] = None,
    retries: Annotated[int | None, Option(min=0, help="How often a failed request is repeated. Default: 6.")] = None,
    engine: Annotated[EngineName | None, Option(help="ALFWorld's engine for the test games. Default: fast.")] = None,
    wording: Annotated[WordingName | None, Option(help="ALFWorld 0.4.2's text (the default), or the old.")] = None,
    trace: Annotated[Path | None, Option(help="Recorded episodes for ALFWorld's split 'trace'.")] = None,
    wikipedia: Annotated[str | None, Option(help="FEVER reads this wiki's api.php, not the offline pages.")] = None,
    contact: Annotated[str | None, Option(help="Your email address or URL, which is sent to that wiki.")] = None,
    workers: Annotated[int | None, Option(min=1, help="Games at once. Default: one a core, up to 8 locally.")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Ray cluster: HOST:PORT, or auto.")] = None,
    out: Annotated[Path | None, Option(help="Keep stores, logs and replies here, and resume from them.")] = None,
    cache: Annotated[Path | None, Option(help="Keep the model's replies in this file, to share among runs.")] = None,
    json: AsJson = False,
) -> None:
    """Run a benchmark: agents learn from train games, memory is frozen, and they are tested."""
    from importlib.metadata import version

    from memco.bench import experiments, runner
    from memco.bench.journal import Journal
    from memco.bench.splits import Batch
    from memco.bench.workers import Cluster
    from memco.cli import display, outcomes
    from memco.memory import LEARNER

    if name not in list(BenchmarkName) and not name.endswith(".py"):
        raise InputError(f"There is no benchmark {name!r}. Choose from {', '.join(BenchmarkName)}, or name a .py file.")
    asking = _given(
        constrain=constrain, reply_tokens=reply_tokens, request=_request(request), timeout=timeout, retries=retries
    )
    given = _given(policy=policy, arm=arm, baseline=baseline, splits=split or None, games=games, seeds=_seeds(seeds))
    given |= _given(steps=steps, experience=experience, demonstrations=demonstrations, model=asking)
    if case and not experiment:
        raise InputError("--case picks from an experiment. Give --experiment too.")
    plan = experiments.load(experiment, name, given, case or ()) if experiment else experiments.single(name, given)
    is_alfworld = name == BenchmarkName.ALFWORLD
    if (engine or wording or trace) and not is_alfworld:
        raise InputError("--engine, --wording and --trace are for ALFWorld only.")
    if (wikipedia or contact) and not (wikipedia and name == BenchmarkName.FEVER):
        raise InputError("--wikipedia and --contact go together, and are for FEVER only.")
    if wikipedia and ray is not None:
        raise InputError("--wikipedia cannot go with --ray: the nodes could not take turns at the wiki.")
    players = (workers or _WORKERS) if ray is None else Cluster(ray, workers)
    benchmark = _alfworld(data, engine, wording, trace) if is_alfworld else _other(name, data, wikipedia, contact)
    batches = [Batch(each, split) for each in plan.cases for split in benchmark.splits(each)]
    about = {"benchmark": Path(name).name} | benchmark.inputs()
    with _folder(out) as folder, display.progress() as report:
        journal = Journal(folder, about | {"learner": LEARNER, "release": version("memco-agents")}, cache)
        results = journal.finish(plan.title, runner.run(batches, journal, players, report))
    labels = {key: about[key] for key in ("benchmark", "engine", "wording", "pages") if key in about}
    if json:
        figures = outcomes.of_experiment(results) if experiment else outcomes.of_case(plan.cases[0], results)
        display.as_json(labels | figures)
        return
    outcomes.show(", ".join(f"{key} {value}" for key, value in labels.items()), results, by_case=bool(experiment))
    if plan.left_out:
        display.say(f"Left out, as they need a model for their policy: {', '.join(plan.left_out)}.")
    if not (experiment or split or about.get("trace", True) or plan.cases[0].has_model):
        display.say("The split 'trace' was left out, as no --trace file was given.")


def _alfworld(
    data: Path | None, engine: EngineName | None, wording: WordingName | None, trace: Path | None
) -> "Benchmark":
    from memco.bench.alfworld.benchmark import GOALS, TRACE, Alfworld, find_beside
    from memco.bench.alfworld.data import find_games
    from memco.extras import require

    if engine == EngineName.OFFICIAL:
        require("alfworld", "The official engine")
    text: Wording = "old" if wording == WordingName.OLD else "new"
    return Alfworld(
        find_games(data), text, engine or EngineName.FAST, trace or find_beside(data, TRACE), find_beside(data, GOALS)
    )


def _other(name: str, data: Path | None, wikipedia: str | None, contact: str | None) -> "Benchmark":
    from memco.bench import environment
    from memco.bench.fever.benchmark import Fever
    from memco.bench.fever.mediawiki import Api
    from memco.bench.fever.wikipedia import Wikipedia
    from memco.bench.pddl.benchmark import Pddl
    from memco.bench.scienceworld.benchmark import ScienceWorld
    from memco.bench.textworld.benchmark import TextWorld

    if name not in _DATA:
        if data:
            raise InputError(f"--data is not for {name}, which names its own tasks.")
        return TextWorld() if name == BenchmarkName.TEXTWORLD else environment.load(Path(name))
    if data is None:
        raise InputError(f"Give --data: a folder that holds {_DATA[name]}.")
    if name == BenchmarkName.FEVER:
        return Fever(data, None if wikipedia is None else Wikipedia(Api(wikipedia, contact or "")))
    return Pddl(data) if name == BenchmarkName.PDDL else ScienceWorld(data)


@contextmanager
def _folder(out: Path | None) -> Iterator[Path]:
    """Replies cost money, so a temporary folder that holds any outlives a run that stops."""
    from memco.bench.journal import holds_replies

    folder, keep = out or Path(mkdtemp(prefix="memco-")), bool(out)
    try:
        yield folder
    except BaseException:
        if not out and (keep := holds_replies(folder)):
            typer.echo(f"To resume, give the same command with --out {folder}", err=True)
        raise
    finally:
        if not keep:
            shutil.rmtree(folder)


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _seeds(text: str | None) -> list[int] | None:
    try:
        return None if text is None else list(dict.fromkeys(int(seed) for seed in text.split(",")))
    except ValueError:
        raise InputError(f"--seeds takes whole numbers with commas between them, not {text!r}.") from None


def _request(text: str | None) -> dict[str, Any] | None:
    try:
        return None if text is None else msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise InputError(f"--request takes a JSON object: {error}.") from None
