"""The commands that run a server and manage its tokens."""

from datetime import datetime
from typing import Annotated

import typer

import memco
from memco.cli.options import DEFAULT_STORE, AsJson, Store, existing
from memco.errors import InputError

token = typer.Typer(help="Issue, list and revoke a server's tokens.", no_args_is_help=True, rich_markup_mode=None)

TokenName = Annotated[str, typer.Argument(help="The token's name, by which it is listed and revoked.")]


def serve(
    store: Store = DEFAULT_STORE,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    workers: Annotated[int, typer.Option(min=1, help="Processes. One a core is enough.")] = 1,
    max_body: Annotated[int, typer.Option(min=1, metavar="MIB", help="The largest request, uncompressed.")] = 64,
) -> None:
    """Serve a store over HTTP and MCP."""
    from memco.server import running

    running.serve(store, host, port, workers, max_body << 20, lambda url: typer.echo(f"Serving on {url}"))


@token.command()
def issue(
    name: TokenName,
    store: Store = DEFAULT_STORE,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="The agent that it stands for.")] = None,
    admin: Annotated[bool, typer.Option("--admin", help="It reaches every agent's memory.")] = False,
) -> None:
    """Print a new token. It is stored hashed, and cannot be shown again."""
    if admin == (agent is not None):  # before a store is created
        raise InputError("Say whom the token is for: --agent NAME or --admin.")
    with memco.open(store) as team:
        typer.echo(team.tokens.issue(name, agent=agent, admin=admin))


@token.command("list")
def list_(store: Store = DEFAULT_STORE, json: AsJson = False) -> None:
    """List the tokens, revoked ones too."""
    from memco.cli import display

    with memco.open(store, frozen=True) as team:
        tokens = team.tokens.list()
    if json:
        display.as_json(tokens)
    elif tokens:
        rows = [(each.name, each.agent or "(admin)", _minute(each.issued), _minute(each.revoked)) for each in tokens]
        display.table(("name", "agent", "issued", "revoked"), rows)
    else:
        display.say("No tokens.")


@token.command()
def revoke(name: TokenName, store: Store = DEFAULT_STORE) -> None:
    """Revoke a token. Running servers refuse it from the next request."""
    with existing(store) as team:
        if not team.tokens.revoke(name):
            raise InputError("No live token has that name. `memco token list` shows the names.")
    typer.echo("Revoked.")


def _minute(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else ""
