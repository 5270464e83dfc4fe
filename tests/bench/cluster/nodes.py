"""A real Ray cluster of two nodes, on loopback. It and its drivers are other processes, with a home of their own."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from recording import python

_START = """
import sys
from unittest.mock import patch
from ray.cluster_utils import Cluster

small = {"num_cpus": 1, "object_store_memory": 80 << 20, "node_ip_address": "127.0.0.1"}
cluster = Cluster()
# With the dashboard and usage statistics off, this process still calls Ray's makers and the clouds' metadata servers.
with patch("ray._private.node.Node.start_api_server"):
    cluster.add_node(**small, include_dashboard=False, no_monitor=True)
cluster.add_node(**small)
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


class Nodes(NamedTuple):
    address: str
    environment: dict[str, str]
    process: psutil.Process

    def bench(self, folder, *arguments, **environment):
        command = [sys.executable, "-m", "memco", "bench", *map(str, arguments), "--ray", self.address]
        environment = os.environ | self.environment | environment
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200)


@contextmanager
def started(**environment):
    with TemporaryDirectory(prefix="ray") as home:  # a short path, as it holds sockets
        environment |= {"HOME": home, "RAY_TMPDIR": home, "RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "token"}
        environment |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # on any system, this keeps Ray to loopback
        with python(f"import warnings; warnings.resetwarnings()\n{_START}", **environment) as process:
            nodes = Nodes(process.stdout.readline().strip(), environment, psutil.Process(process.pid))
            try:
                assert nodes.address.startswith("127.0.0.1:")
                yield nodes
            finally:
                _stop(process, nodes.process.children(recursive=True))


def _stop(process, descendants):
    process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(20)
    for each in descendants:
        with suppress(psutil.NoSuchProcess):
            each.kill()
