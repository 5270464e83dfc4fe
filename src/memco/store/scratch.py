"""A store's file that is gone once it is closed."""

import os
import shutil
import weakref
from pathlib import Path
from tempfile import mkdtemp


class Scratch:
    def __init__(self) -> None:
        self.path = Path(mkdtemp(prefix="memco-"), "team.db")
        self.close = weakref.finalize(self, _remove, self.path.parent, os.getpid())


def _remove(folder: Path, maker: int) -> None:
    if os.getpid() == maker:  # a forked process must not take its parent's store with it
        shutil.rmtree(folder, ignore_errors=True)
