"""`memco ui`."""

from contextlib import suppress
from typing import Annotated

import typer

from memco.cli.options import DEFAULT_STORE, Store, existing
from memco.errors import InputError


def ui(
    store: Store = DEFAULT_STORE,
    port: Annotated[int, typer.Option(min=0, max=65535, show_default=False, help="Default: any free one.")] = 0,
    frozen: Annotated[bool, typer.Option("--frozen", help="Only look: no blocking or forgetting.")] = False,
) -> None:
    """See what a team has learned, and correct it, in a browser."""
    from memco.inspector.local import serve

    if store.lower().startswith(("http://", "https://")):
        raise InputError("A server has its own inspector. Open its /ui/ in a browser, and give an admin's token.")
    with existing(store, frozen=frozen) as team, suppress(KeyboardInterrupt):
        serve(team, port, lambda link: typer.echo(f"Open {link}\nThe link is the key to the store. Ctrl-C stops."))
