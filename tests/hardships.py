"""A disk that is full, and a user who may not write."""

import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def room(size):
    """No file that this process writes can pass this many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


_ANSWERING = """
import sys, memco
from recording import *
for line in sys.stdin:
    try:
        print(repr(eval(line)), flush=True)
    except memco.MemcoError as error:
        print(f"{type(error).__name__}: {error}", flush=True)
"""


@contextmanager
def commoner():
    """Evaluates expressions in a process that heeds the modes of files, even if it is root's."""
    humbly = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    command, pipe = [*humbly, sys.executable, "-W", "error", "-c", _ANSWERING], subprocess.PIPE
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:

        def ask(expression):
            print(expression, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield ask
