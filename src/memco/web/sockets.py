"""The socket that a server listens on."""

import socket

from memco.errors import InputError


def listen(host: str, port: int, mend: str = "") -> socket.socket:
    if not host.strip():  # as an unset variable gives, and which would mean every address
        raise InputError("The host is blank. Give an address, or 0.0.0.0 for all of them.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Port {port} of {host} cannot be used: {error.strerror}. {mend}".rstrip()) from None
    # asyncio sets this only on sockets of its own making, and without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
