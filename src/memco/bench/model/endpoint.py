"""One request to the endpoint. The SDK retries time-outs, rate limits and server errors, and honours Retry-After."""

import os
import re
import time
from functools import cache
from typing import Any

import msgspec
import openai

from memco.bench.model.cache import Reply
from memco.bench.model.options import ModelOptions
from memco.errors import ModelError

# No status or code is common to OpenAI, vLLM and llama.cpp, but each speaks of the context's length, size or window.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long|maximum model length", re.IGNORECASE)
_BLANK_RETRIES = 2  # for a success that holds no completion, which the SDK does not retry
_QUOTED = 300  # characters of the server's own words


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Tokens(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Tokens | None = None


def complete(request: dict[str, Any], options: ModelOptions) -> Reply:
    """Token counts are 0 where the server gives none."""
    client = _client(_key(), os.environ.get("OPENAI_BASE_URL"), options.timeout, options.retries)
    place, started = f"{client.base_url.scheme}://{client.base_url.netloc.decode()}", time.perf_counter()
    for _ in range(1 + min(options.retries, _BLANK_RETRIES)):
        try:
            body = client.chat.completions.with_raw_response.create(
                model=request["model"], messages=request["messages"], extra_body=request
            ).content
        except openai.APIError as error:
            if isinstance(error, openai.APIStatusError) and _TOO_LONG.search(error.message):
                return Reply(None, 0, 0, time.perf_counter() - started)
            # The cause is left off, as it may quote the key.
            raise ModelError(_explain(error, place, request["model"], options)) from None
        try:
            completion = msgspec.json.decode(body, type=_Completion)
            text, tokens = completion.choices[0].message.content or "", completion.usage or _Tokens()
        except (msgspec.DecodeError, UnicodeDecodeError, IndexError):
            continue
        return Reply(text, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, time.perf_counter() - started)
    said = _quote(body.decode(errors="replace"))
    raise ModelError(f"{place} does not answer with chat completions. Check OPENAI_BASE_URL. It said: {said}")


def _key() -> str:
    return os.environ.get("OPENAI_API_KEY", "").strip()


@cache
def _client(key: str, url: str | None, timeout: float, retries: int) -> openai.OpenAI:
    if not key and not url:
        raise ModelError(
            "A policy other than `memory` or `random` is a model's name. "
            "Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for another endpoint."
        )
    if url and not re.fullmatch(r"https?://[^\s/]+\S*", url):
        raise ModelError("OPENAI_BASE_URL must be a URL, such as http://127.0.0.1:8080/v1.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError("OPENAI_API_KEY holds characters that no key has. Copy it again.")
    # Local servers need no key, but the SDK insists on one.
    return openai.OpenAI(api_key=key or "none", base_url=url or None, timeout=timeout, max_retries=retries)


def _explain(error: openai.APIError, place: str, model: str, options: ModelOptions) -> str:
    said = f"It said: {_quote(error.message)}"
    match error:
        case openai.APITimeoutError():
            return f"{place} did not answer within {options.timeout:g} seconds. Raise --timeout, or lower --workers."
        case openai.APIConnectionError():
            return f"{place} cannot be reached ({_quote(str(error.__cause__))}). Check OPENAI_BASE_URL."
        case openai.AuthenticationError() | openai.PermissionDeniedError():
            return f"{place} refused the key. Check OPENAI_API_KEY. {said}"
        case openai.NotFoundError():
            return f"{place} does not serve the model {model!r} at this path. Check it and OPENAI_BASE_URL. {said}"
        case openai.RateLimitError():
            return f"{place} keeps refusing for a rate limit or quota. Wait, or lower --workers. {said}"
        case openai.InternalServerError():
            return f"{place} keeps failing. {said}"
    return f"{place} refused the request. See --constrain and --request. {said}"


def _quote(text: str) -> str:
    """Servers quote keys, whole or with the middle starred out."""
    hidden = text.replace(key, "[key]") if (key := _key()) else text
    return re.sub(r"[\w-]*\*{3,}[\w-]*", "[key]", hidden)[:_QUOTED]
