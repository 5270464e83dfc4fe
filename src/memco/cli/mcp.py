"""The command that serves memory to MCP clients."""

from typing import Annotated

import typer

import memco
from memco import checks
from memco.cli.options import DEFAULT_STORE, Store


def mcp(
    agent: Annotated[
        str, typer.Option(envvar="MEMCO_AGENT", metavar="NAME", help="The agent whose memory the client uses.")
    ],
    store: Store = DEFAULT_STORE,
    frozen: Annotated[bool, typer.Option("--frozen", help="Advise, but store nothing.")] = False,
) -> None:
    """Serve memory to an MCP client, over standard input and output."""
    from memco.integrations.mcp import create_server

    checks.name(agent, "An agent's name")  # before a store is created
    with memco.open(store, frozen=frozen) as team:
        create_server(team, agent).run("stdio")
