"""The simulator runs in a JVM, one for each process.

Its own Python class makes four needless calls a step, and fetches lists an element at a time, so this goes round it.
"""

import atexit
import logging
import subprocess
from functools import cache
from typing import Any

import msgspec

from memco.bench.game import Outage
from memco.errors import MemcoError
from memco.extras import require

FULL_SCORE = 100

_JAVA_OPTIONS = ["-XX:+UseSerialGC"]  # workers already fill the cores, and it needs the least memory
_PATIENCE = 10  # seconds for the JVM to end by itself
_NO_JAVA = (
    "ScienceWorld needs Java 8 or later, which could not be started. Install it, for example with "
    "`apt install default-jre-headless`, and check that `java` is on the PATH or that JAVA_HOME names its folder."
)


class _Action(msgspec.Struct):
    action: str


class _Listing(msgspec.Struct, rename="camel"):
    valid_actions: list[_Action]


class Simulator:
    """It holds one game at a time."""

    def __init__(self) -> None:
        require("scienceworld", "ScienceWorld")
        from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
        from scienceworld.constants import BASEPATH, JAR_PATH

        logging.getLogger("py4j").setLevel(logging.CRITICAL)  # it logs a traceback for every error that it raises
        try:
            # Without a token, any user of the machine could run code through the gateway's port.
            port, token, self._process = launch_gateway(
                classpath=JAR_PATH,
                cwd=BASEPATH,
                java_path=None,  # so that it heeds JAVA_HOME
                javaopts=_JAVA_OPTIONS,
                die_on_exit=True,
                enable_auth=True,
                return_proc=True,
            )
        except (OSError, ValueError) as error:  # a ValueError if Java ends without naming a port
            raise Outage(_NO_JAVA) from error
        self._gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token.decode()))
        self._server = self._gateway.jvm.scienceworld.runtime.pythonapi.PythonInterface()

    def close(self) -> None:
        self._gateway.close()
        try:
            self._process.stdin.close()  # which tells it to end
            self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def task_names(self) -> list[str]:
        return list(self._call("getTaskNames"))

    def variations(self, task: str) -> int:
        return int(self._call("getTaskMaxVariations", task))

    def dev_variations(self, task: str, count: int) -> list[int]:
        self.load(task, 0)
        every = self._call("getVariationsDev")
        return [every[index] for index in range(min(count, len(every)))]

    def gold_path(self, task: str, variation: int) -> list[str]:
        """It may differ from one call to the next."""
        self._call("load", task, variation, "", True)
        return list(self._call("getGoldActionSequence"))

    def load(self, task: str, variation: int) -> str:
        """Begins a game with no simplifications, and returns its description."""
        self._call("load", task, variation, "", False)
        return str(self._call("getTaskDescription"))

    def step(self, action: str) -> tuple[str, int]:
        """The reply, and the score so far."""
        return self._call("step", action), round(FULL_SCORE * self._call("getScore"))

    def actions(self) -> tuple[str, ...]:
        """Sorted, as the simulator's order changes from game to game."""
        listing = msgspec.json.decode(self._call("getValidActionObjectCombinationsJSON"), type=_Listing)
        return tuple(sorted({each.action for each in listing.valid_actions}))

    def _call(self, method: str, *arguments: object) -> Any:
        from py4j.protocol import Py4JError, Py4JJavaError

        try:
            return getattr(self._server, method)(*arguments)
        except Py4JJavaError as error:
            cause = error.java_exception.toString()
            raise MemcoError(f"ScienceWorld's simulator failed in {method}{arguments}: {cause}") from None
        except (Py4JError, OSError) as error:
            raise Outage("ScienceWorld's simulator has stopped. A run with --out resumes where it was.") from error


@cache
def simulator() -> Simulator:
    """Started on first use. If this process is killed, the JVM ends with it."""
    started = Simulator()
    atexit.register(started.close)
    return started
