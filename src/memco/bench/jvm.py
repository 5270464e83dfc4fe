"""A simulator that runs in Java, behind py4j."""

import atexit
import logging
import subprocess
from operator import attrgetter
from typing import Any

from memco.bench.game import Outage
from memco.errors import MemcoError

_JAVA_OPTIONS = ["-XX:+UseSerialGC"]  # workers already fill the cores, and it needs the least memory
_PATIENCE = 10  # seconds for the JVM to end by itself
_NO_JAVA = (
    "needs Java 8 or later, which could not be started. Install it, for example with "
    "`apt install default-jre-headless`, and check that `java` is on the PATH or that JAVA_HOME names its folder."
)


class Jvm:
    """Holds one object of the class `entry`. It ends with this process, even if that is killed."""

    def __init__(self, title: str, jar: str, folder: str, entry: str) -> None:
        from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway

        logging.getLogger("py4j").setLevel(logging.CRITICAL)  # it logs a traceback for every error that it raises
        try:
            # Without a token, any user of the machine could run code through the gateway's port.
            port, token, self._process = launch_gateway(
                classpath=jar,
                cwd=folder,
                java_path=None,  # so that it heeds JAVA_HOME
                javaopts=_JAVA_OPTIONS,
                die_on_exit=True,
                enable_auth=True,
                return_proc=True,
            )
        except (OSError, ValueError) as error:  # a ValueError if Java ends without naming a port
            raise Outage(f"{title} {_NO_JAVA}") from error
        self._gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token.decode()))
        atexit.register(self._close)
        self._title = title
        self._server = self.make(entry)

    def make(self, name: str, *arguments: object) -> Any:
        """A new object of the class with this full name."""
        return self.call(name, *arguments, on=self._gateway.jvm)

    def call(self, method: str, *arguments: object, on: object = None) -> Any:
        """A method of the one object, unless it is `on` another."""
        from py4j.protocol import Py4JError, Py4JJavaError

        try:
            return attrgetter(method)(self._server if on is None else on)(*arguments)
        except Py4JJavaError as error:
            cause = error.java_exception.toString()
            raise MemcoError(f"{self._title}'s simulator failed in {method}{arguments}: {cause}") from None
        except (Py4JError, OSError) as error:
            raise Outage(f"{self._title}'s simulator has stopped. A run with --out resumes where it was.") from error

    def _close(self) -> None:
        self._gateway.close()
        try:
            self._process.stdin.close()  # which tells it to end
            self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
