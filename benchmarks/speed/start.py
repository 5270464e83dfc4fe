"""Starting"""

import subprocess
import sys

from benchmarks.speed.commands import command

IMPORT, HELP, WHOLE = "`import memco`", "`memco --help`", "Whole process"
REPEATS = 7


def measure(run):
    clock = run.clock(WHOLE)
    for _ in range(min(REPEATS, run.episodes)):
        with clock(IMPORT):
            subprocess.run([sys.executable, "-c", "import memco"], check=True)
        with clock(HELP):
            command("--help")
