"""`memco demo`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from memco.errors import InputError

if TYPE_CHECKING:
    from memco.bench.trials import Trial

_BLIND_STEPS_SHOWN = 4


def demo(keep: Annotated[Path | None, typer.Option(help="Save the team's store as this new file.")] = None) -> None:
    """Watch four agents learn generated rooms. It needs no key, model or download."""
    from memco.bench import runner
    from memco.bench.demo import DEMONSTRATIONS, batches
    from memco.bench.journal import Journal
    from memco.bench.results import summarise
    from memco.cli import display

    if keep and (keep.exists() or not keep.parent.is_dir()):
        raise InputError(f"--keep takes a new file in a folder that exists, not {keep}.")
    display.say(f"Four agents each watch {DEMONSTRATIONS} demonstrations in their own type of room.")
    with TemporaryDirectory(prefix="memco-") as folder, display.progress() as report:
        journal = Journal(Path(folder), {})
        outcomes = journal.finish("", runner.run(batches(), journal, 1, report))
        if keep:
            shutil.copyfile(journal.folder / outcomes[0].cell.stores[0], keep)
    trials = {outcome.cell.case: outcome.trials for outcome in outcomes}
    # The example is the first task that an agent plays in another agent's type of room, however it turned out.
    index = next(index for index, trial in enumerate(trials["full"]) if trial.agent != trial.domain == "kitchen")
    _tell(trials["none"][index], trials["full"][index])

    display.say(
        "", "Every agent on every task, in new scenes. Policy: follow the advice, else act at random.", style="bold"
    )
    results = {arm: summarise(each, "") for arm, each in trials.items()}
    rows = [(arm, str(each.episodes), f"{each.success:.0%}", f"{each.steps:.1f}") for arm, each in results.items()]
    display.table(("memory", "episodes", "won", "steps"), rows, numeric=("episodes", "won", "steps"))
    display.say(
        f"Next: memco records --store {keep}" if keep else "To look inside the memory: memco demo --keep team.db"
    )


def _tell(before: "Trial", after: "Trial") -> None:
    from memco.cli import display

    display.say(f"The {after.agent} agent, which has never seen a {after.domain}, is told: {after.goal}")
    display.say("", f"Before, with no memory: {_outcome(before)}", style="bold")
    display.say(*[f"  > {step.action}" for step in before.log[:_BLIND_STEPS_SHOWN]], "  ...")
    display.say("", f"After, with the team's memory: {_outcome(after)}", style="bold")
    for step in after.log:
        display.say(*[f"    {line}" for line in step.advice.splitlines()], style="cyan")
        display.say(f"  > {step.action}")
        display.say(f"    {step.observation}", style="dim")


def _outcome(trial: "Trial") -> str:
    return f"{'won in' if trial.won else 'lost after'} {trial.steps} steps"
