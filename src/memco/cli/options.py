"""Options and wording that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

import memco

Store = Annotated[str, typer.Option("--store", "-s", envvar="MEMCO_STORE", metavar="STORE", help="A file or a URL.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

LogPaths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="JSON or JSON Lines files, or folders of them.")
]
SuccessField = Annotated[
    str | None, typer.Option(metavar="FIELD", help="Where a record says if the run succeeded, such as eval.passed.")
]
SuccessWhen = Annotated[
    str | None, typer.Option(metavar="VALUE", help="The word there that means success, or the lowest number that does.")
]
AgentField = Annotated[str | None, typer.Option(metavar="FIELD", help="Where a record names its agent.")]
FixedAgent = Annotated[str | None, typer.Option(metavar="NAME", help="One agent for all the runs.")]
TaskField = Annotated[
    str | None, typer.Option(metavar="FIELD", help="Where a record names its task. Join several fields with commas.")
]

DEFAULT_STORE = "team.db"


def existing(store: str, *, frozen: bool = False) -> "memco.Team":
    """A mistyped path must not create a store."""
    memco.open(store, frozen=True).close()
    return memco.open(store, frozen=frozen)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
