"""`memco import`."""

import gc
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

import memco
from memco.cli import options
from memco.cli.options import counted

if TYPE_CHECKING:
    from memco.cli.problems import Problems
    from memco.traces import Run
    from memco.traces.importing import Tally

_INTERRUPTED = 130  # the shell's status for Ctrl-C
_GARBAGE = 50_000  # objects between collections: a batch keeps so many alive that the default costs a tenth of the time
_SHOWN = 20  # records or agents in a dry run's lists


def import_(
    paths: options.LogPaths,
    store: options.Store = options.DEFAULT_STORE,
    success_field: options.SuccessField = None,
    success_when: options.SuccessWhen = None,
    agent_field: options.AgentField = None,
    agent: options.FixedAgent = None,
    task_field: options.TaskField = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be learned, and write nothing.")] = False,
) -> None:
    """Learn from OpenAI, Anthropic or OpenTelemetry logs, or from an export. Runs already stored are skipped."""
    from memco.cli.problems import Problems
    from memco.traces import Fields, Logs

    logs, problems = Logs(paths, Fields(success_field, success_when, agent_field, agent, task_field)), Problems()
    gc.set_threshold(_GARBAGE)
    with closing(problems.reading(logs)) as runs:
        (_rehearse if dry_run else _import)(store, runs, logs.blocked, problems)
    problems.conclude()


def _import(store: str, runs: Generator["Run", None, None], blocked: list[str], problems: "Problems") -> None:
    from memco.traces import importing

    tally, first = importing.Tally(), list(islice(runs, 1))
    if not first and not blocked and problems.count:
        return  # a file that is no log must not leave a new store behind
    with memco.open(store) as team:
        try:
            importing.store(team, chain(first, runs), tally, problems, blocked)
        except KeyboardInterrupt:
            typer.echo("Stopped. The same command goes on from here.", err=True)
            raise typer.Exit(_INTERRUPTED) from None
        finally:
            runs.close()
            _summarise("Added", tally)


def _rehearse(store: str, runs: Iterable["Run"], blocked: list[str], problems: "Problems") -> None:
    from memco.cli import display, playbook
    from memco.team import rehearsal
    from memco.traces import importing

    tally, agents, tasks = importing.Tally(), Counter[str](), set[int]()

    def noted(run: "Run") -> "Run":
        agents[run.episode.agent] += 1
        tasks.add(hash(run.task))
        return run

    with rehearsal(store) as team:
        before = {record.key for record in team.records()}
        importing.store(team, map(noted, runs), tally, problems, blocked)
        after = team.records()
    gained = [each for each in after if each.key not in before]
    _summarise("Would add", tally)
    names = ", ".join(f"{name} ({count})" for name, count in agents.most_common(_SHOWN))
    display.say(
        f"{counted(len(tasks), 'task')}, {counted(len(agents), 'agent')}{': ' * bool(names)}{names}",
        f"Global memory would gain {counted(len(gained), 'record')} and lose {len(before) + len(gained) - len(after)}.",
    )
    best = playbook.distinct(gained)[:_SHOWN]
    if rows := [(each.kind, str(each.support), str(each.against), each.text) for each in best]:
        display.table(("kind", "for", "against", "best supported"), rows, numeric=("for", "against"))
    display.say("Nothing was written.")


def _summarise(verb: str, tally: "Tally") -> None:
    added = tally.added
    typer.echo(f"{verb} {counted(added.total(), 'episode')}; {tally.known} already stored.")
    if tally.blocked:
        typer.echo(f"{verb} {counted(tally.blocked, 'block')}.")
    if added:
        hint = " If the logs hold outcomes, name their field with --success-field." * (set(added) == {None})
        typer.echo(f"{added[True]} succeeded, {added[False]} failed, {added[None]} unknown.{hint}")
