"""The `memco` command. Each command imports what it needs when it runs, which keeps `--help` quick."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from memco.cli import bench, check, demo, importing, mcp, report, serving, stores, ui
from memco.errors import MemcoError
from memco.escapes import printable


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            typer.echo("Stopped.", err=True)
            raise


app = typer.Typer(
    cls=_Commands,
    help="Shared experience memory for LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command(no_args_is_help=True)(bench.bench)
app.command()(report.report)
app.command()(ui.ui)
app.command()(mcp.mcp)
app.command()(serving.serve)
app.add_typer(serving.token, name="token")
for command in (stores.records, stores.explain, stores.forget, stores.block, stores.unblock, stores.export):
    app.command()(command)
app.command("import")(importing.import_)
app.command()(check.check)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"memco {version('memco-agents')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the release and exit.")] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (MemcoError, OSError) as error:
        sys.exit(f"Error: {printable(_cause(error))}")


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
