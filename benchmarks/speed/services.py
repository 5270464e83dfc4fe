"""Servers that a benchmark starts on loopback, kills without warning, and starts again."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

START_SECONDS = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    """A command that listens on a port. `cpu` sums the seconds of all its processes, up to the last kill."""

    def __init__(self, name, command, port, log, **options):
        self.name, self.port, self.log, self.cpu = name, port, log, 0.0
        self._command, self._options = list(map(str, command)), options

    def start(self):
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log, **self._options)
        deadline = time.monotonic() + START_SECONDS
        while not self.is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"The {self.name} did not start:\n{self.log.read_text()[-2000:]}")
            time.sleep(0.05)

    def is_ready(self):
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))

    def used(self):
        """CPU seconds so far."""
        seconds = self.cpu
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def kill(self):
        """The parent is stopped first, so that it starts no process that would be missed."""
        if self._process.poll() is not None:
            return
        psutil.Process(self._process.pid).suspend()
        self.cpu, family = self.used(), self._family()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        while any(map(_is_alive, family)):
            time.sleep(0.01)

    def _family(self):
        parent = psutil.Process(self._process.pid)
        return [parent, *parent.children(recursive=True)]

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()


class Postgres(Service):
    """A new cluster with the default settings, fsync among them. It asks for no password."""

    def __init__(self, folder):
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))  # Debian's place
        self._bin = Path(initdb).resolve().parent
        data, port, options = folder / "postgres", free_port(), {"cwd": folder}
        data.mkdir()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = pwd.getpwnam("nobody").pw_uid
            folder.chmod(0o711)
            shutil.chown(data, "nobody")
        create = [initdb, "-D", data, "-U", "bench", "-A", "trust", "-E", "UTF8", "--locale", "C"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        command = [self._bin / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__("database", command, port, folder / "postgres.log", **options)
        self.url = f"postgresql://bench@127.0.0.1:{port}/postgres"

    def is_ready(self):
        return not subprocess.run([self._bin / "pg_isready", "-qd", self.url]).returncode

    def __exit__(self, *_):
        """A clean stop frees its shared memory."""
        self._process.send_signal(signal.SIGINT)
        self._process.wait()


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
