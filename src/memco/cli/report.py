"""`memco report`."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a finished run.")],
    output: Annotated[Path | None, typer.Option(help="Write into this folder. Default: DIR.")] = None,
) -> None:
    """Write a run's report.html and report.md, and print its results."""
    from memco.extras import require

    require("report", "memco report")

    from memco.bench.journal import findings
    from memco.bench.report import write
    from memco.cli import display

    written = write(findings(folder), output)
    display.say(*written.summary.splitlines(), "", f"Wrote {written.html}", f"Wrote {written.markdown}")
