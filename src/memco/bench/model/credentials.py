"""The key and the URL, and keeping what is secret in them out of errors and logs."""

import os
import re
from base64 import b64encode
from urllib.parse import unquote

_QUOTED = 300  # characters of the server's own words
# Characters. Shorter keys are stand-ins for local servers, such as "x", and hiding them would garble other words.
_SHORTEST_KEY = 6
_LONG_KEY = 12  # only these are taken out of replies, which are acted on, and may well say "anything" or "placeholder"


def api_key() -> str:
    return os.environ.get("OPENAI_API_KEY", "").strip()


def base_url() -> str | None:
    url = os.environ.get("OPENAI_BASE_URL")
    return url and url.strip()


def quote(text: str) -> str:
    """Servers quote keys, whole or with the middle starred out."""
    words = _hide(text, _SHORTEST_KEY).split()
    return " ".join("[key]" if "***" in word else word for word in words)[:_QUOTED]


def without_keys(reply: str) -> str:
    return _hide(reply, _LONG_KEY)


def _hide(text: str, shortest: int) -> str:
    for secret in sorted(_secrets(), key=len, reverse=True):
        text = text.replace(secret, "[key]") if len(secret) >= shortest else text
    return text


def _secrets() -> set[str]:
    """The key, and each piece of the URL that may be one: its login, its query's values and long steps of its path."""
    url, _, query = (base_url() or "").partition("?")
    address, *path = url.partition("://")[2].split("/")
    user, _, password = address.rpartition("@")[0].partition(":")
    pieces = [user, password, *re.split(r"(?:\A|&)[^=&]*=", query), *(step for step in path if len(step) >= _LONG_KEY)]
    basic = b64encode(unquote(f"{user}:{password}").encode()).decode()
    return {api_key(), basic, *pieces, *map(unquote, pieces)}
