"""Tells of bad records as they are met."""

import sys
from collections.abc import Generator

from memco.cli import display
from memco.cli.options import counted
from memco.errors import InputError
from memco.escapes import printable
from memco.traces import Logs, Problem, Run


class Problems:
    def __init__(self) -> None:
        self.count = 0

    def __call__(self, problem: Problem) -> None:
        self.count += 1
        print(printable(str(problem)), file=sys.stderr)  # a progress bar swaps sys.stderr, to stay below such lines

    def reading(self, logs: Logs) -> Generator[Run, None, None]:
        """The runs, under a progress bar."""
        with display.progress() as progress:
            yield from logs.runs(self, progress)

    def conclude(self) -> None:
        """A script must be able to tell that something was left out."""
        if self.count:
            raise InputError(f"Not everything was taken: see the {counted(self.count, 'fault')} above.")
