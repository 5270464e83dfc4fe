"""Real servers on a free loopback port: in a thread, where their traffic can be seen, or as a command."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from itertools import count

import httpx2
import uvicorn
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

import memco
from memco.server import create_app

_numbers = count()


class Served:
    """`sent` has every byte of every answer. `meddle`, if set, takes a request in the application's place."""

    def __init__(self, team, **options):
        self.team, self.options, self.port = team, options, 0
        self.sent, self.paths, self.meddle = bytearray(), [], None
        self.start()

    def start(self):
        self.app = create_app(self.team, **self.options)
        listener = socket.create_server(("127.0.0.1", self.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._server = uvicorn.Server(uvicorn.Config(self._tapped, interface="asgi3", ws="none", log_config=None))
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()
        while not self._server.started and self._thread.is_alive():
            self._thread.join(0.005)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    def token(self, agent=None):
        return self.team.tokens.issue(f"token {next(_numbers)}", agent=agent, admin=agent is None)

    def open(self, agent=None, **options):
        return memco.open(self.url, token=self.token(agent), **options)

    def http(self, agent=None):
        return http(self.url, self.token(agent))

    async def _tapped(self, scope, receive, send):
        async def tap(message):
            self.sent += message.get("body", b"") + b"".join(b"".join(each) for each in message.get("headers", ()))
            await send(message)

        self.paths.append(scope.get("path"))
        await (self.meddle or self.app)(scope, receive, tap)


@contextmanager
def served(team, **options):
    server = Served(team, **options)
    try:
        yield server
    finally:
        server.stop()


def http(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60, verify=False)


@contextmanager
def command_server(path, *options):
    """The process and its URL."""
    arguments = [sys.executable, "-m", "memco", "serve", "--store", str(path), "--port", "0", *options]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


async def mcp_call(url, token, name, /, **arguments):
    """On a connection of its own, so that any worker may get it."""
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, verify=False) as session,
        Client(streamable_http_client(f"{url}/mcp", http_client=session)) as client,
    ):
        return await client.call_tool(name, arguments)
