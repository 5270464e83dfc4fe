"""Commands that inspect and change a store."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
import typer

import memco
from memco.cli.options import DEFAULT_STORE, AsJson, Store, counted, existing
from memco.episodes import Block
from memco.errors import InputError
from memco.escapes import shown
from memco.files import write_whole

_EPISODES_SHOWN = 10

RecordKey = Annotated[str, typer.Argument(help="A key from `memco records`.")]


class Kind(StrEnum):
    WORKFLOW = "workflow"
    PRECONDITION = "precondition"
    FAILURE = "failure"
    REPAIR = "repair"
    OUTLINE = "outline"
    ERRAND = "errand"
    ACTIONABLE = "actionable"
    CASE = "case"
    REFLECTION = "reflection"


class Format(StrEnum):
    JSONL = "jsonl"
    MARKDOWN = "markdown"


def records(
    store: Store = DEFAULT_STORE,
    agent: Annotated[str | None, typer.Option(help="List this agent's local records.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="List only this kind.")] = None,
    candidates: Annotated[bool, typer.Option("--candidates", help="List those that are not admitted.")] = False,
    json: AsJson = False,
) -> None:
    """List the admitted global records."""
    from memco.cli import display

    if candidates and agent is not None:
        raise InputError("Only global memory has candidates: give --candidates or --agent, not both.")
    with memco.open(store, frozen=True) as team:
        _require_agent(team, store, agent)
        found = [
            each for each in (team.candidates() if candidates else team.records(agent)) if kind in (None, each.kind)
        ]
    if json:
        display.as_json(found)
    elif found:
        rows = [(each.key, str(each.support), str(each.against), f"{each.bound:.2f}", _text(each)) for each in found]
        display.table(("key", "for", "against", "bound", "record"), rows, numeric=("for", "against", "bound"))
    else:
        display.say("No records.")


def explain(
    record: RecordKey,
    store: Store = DEFAULT_STORE,
    agent: Annotated[str | None, typer.Option(help="Explain it as this agent knows it.")] = None,
    json: AsJson = False,
) -> None:
    """Show a record's votes, its bound, why it is admitted or not, and its source episodes."""
    from memco.cli import display

    with memco.open(store, frozen=True) as team:
        why = team.explain(record, agent)
    if json:
        return display.as_json(why)
    return display.say(
        why.record.text,
        f"Kind: {why.record.kind}, in {'global memory' if why.agent is None else f'the memory of {why.agent}'}",
        f"Votes: {why.record.support} for, {why.record.against} against",
        f"Wilson bound: {why.record.bound:.3f}",
        f"{'Admitted' if why.admitted else 'Not admitted'} to global memory: {why.reason}.",
        f"Episodes for: {_some(why.supporting)}",
        f"Episodes against: {_some(why.contradicting)}",
    )


def forget(
    store: Store = DEFAULT_STORE,
    episode: Annotated[str | None, typer.Option(help="The id of an episode.")] = None,
    agent: Annotated[str | None, typer.Option(help="An agent, with all its episodes.")] = None,
) -> None:
    """Remove episodes and all that was learned from them."""
    if (episode is None) == (agent is None):
        raise InputError("Name one thing to forget: --episode ID or --agent NAME.")
    with existing(store) as team:
        count = team.forget(episode=episode, agent=agent)
    if not count:
        raise InputError(f"{shown(store)} holds no {'agent' if episode is None else 'episode'} {episode or agent!r}.")
    typer.echo(f"Forgot {counted(count, 'episode')}.")


def block(record: RecordKey, store: Store = DEFAULT_STORE) -> None:
    """Keep a record out of global memory and of every agent's advice."""
    with existing(store) as team:
        typer.echo(f"Blocked {record}." if team.block(record) else f"{record} is already blocked.")


def unblock(record: RecordKey, store: Store = DEFAULT_STORE) -> None:
    """Let a blocked record's votes decide again."""
    with existing(store) as team:
        if not team.unblock(record):
            raise InputError(f"{record} is not blocked. The blocked keys are: {', '.join(team.blocked()) or 'none'}.")
    typer.echo(f"Unblocked {record}.")


def export(
    store: Store = DEFAULT_STORE,
    agent: Annotated[str | None, typer.Option(help="Only this agent's episodes.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file, in place of standard output.")
    ] = None,
    format: Annotated[Format, typer.Option(help="Episodes, or global memory as a playbook.")] = Format.JSONL,
) -> None:
    """Write episodes and blocks as JSON Lines, which `memco import` reads back without loss, or write a playbook."""
    from memco.cli import playbook

    if format == Format.MARKDOWN and agent is not None:
        raise InputError("A playbook holds global memory only. `memco records --agent` lists an agent's own.")
    with memco.open(store, frozen=True) as team:
        _require_agent(team, store, agent)
        if format == Format.MARKDOWN:
            lines = (line.encode() for line in playbook.lines(team.records()))
        else:
            blocks = map(Block, team.blocked() if agent is None else ())
            lines = (msgspec.json.encode(each) + b"\n" for each in chain(blocks, team.episodes(agent)))
        if output is None:
            for line in lines:
                typer.echo(line, nl=False)
        else:
            _write_new(output, lines)


def _text(record: "memco.Record") -> str:
    return f"(blocked) {record.text}" if record.blocked else record.text


def _require_agent(team: "memco.Team", store: str, agent: str | None) -> None:
    if agent is not None and next(team.episodes(agent), None) is None:
        raise InputError(f"{shown(store)} holds no episode of an agent named {agent!r}.")


def _write_new(output: Path, lines: Iterable[bytes]) -> None:
    if output.exists():
        raise InputError(f"{output} already exists. Name a new file, or delete that one first.")
    write_whole(output, lines)


def _some(ids: tuple[str, ...]) -> str:
    rest = len(ids) - _EPISODES_SHOWN
    return (", ".join(ids[:_EPISODES_SHOWN]) or "none") + (f" and {rest} more (--json lists all)" if rest > 0 else "")
