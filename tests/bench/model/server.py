"""An OpenAI-compatible server on loopback that follows a script."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from zlib import crc32

KEY = "sk-scripted-0123456789abcdef"
PROMPT_TOKENS, REPLY_TOKENS = 100, 7
LISTING = "Available commands: "
AT_ONCE = (("retry-after-ms", "1"),)  # spares a test the SDK's back-off
HANG, DROP = object(), object()


class Raw(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


class Answer(NamedTuple):
    content: object
    finish_reason: str = "stop"
    usage: object = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": REPLY_TOKENS}

    def raw(self):
        choice = {"message": {"role": "assistant", "content": self.content}, "finish_reason": self.finish_reason}
        return Raw({"choices": [choice], "usage": self.usage})


def refusal(status, message, headers=AT_ONCE, **fields):
    return Raw({"error": {"message": message, **fields}}, status, headers)


def last(request):
    return request["messages"][-1]["content"]


def size(request):
    return sum(len(message["content"]) for message in request["messages"])


def offered(request):
    if "grammar" in request:
        return [json.loads(each) for each in request["grammar"].removeprefix("root ::= ").split(" | ")]
    if "response_format" in request:
        return request["response_format"]["json_schema"]["schema"]["properties"]["action"]["enum"]
    return last(request).partition(LISTING)[2].partition("\n")[0].split(", ")


def obey(request):
    """An available action that depends on the whole prompt, and on nothing else."""
    actions = offered(request)
    action = actions[crc32(json.dumps(request["messages"]).encode()) % len(actions)]
    return Answer(json.dumps({"action": action}) if "response_format" in request else action)


def within(characters, otherwise=obey):
    too_long = refusal(400, "request (9 tokens) exceeds the available context size (8 tokens), try increasing it")
    return lambda request: too_long if size(request) > characters else otherwise(request)


class Server(ThreadingHTTPServer):
    """Each request takes the next entry of `script`, and the last one stays. A function is given the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.authorizations = [obey], [], []
        self.lock, self.closed = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            server.authorizations.append(self.headers["Authorization"])
            entry = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        entry = entry(request) if callable(entry) else entry
        if entry is HANG:
            server.closed.wait()
        elif entry is not DROP:
            with suppress(ConnectionError):
                self._send(*(entry.raw() if isinstance(entry, Answer) else entry))

    def _send(self, body, status, headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in [("Content-Type", "application/json"), ("Content-Length", len(content)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
