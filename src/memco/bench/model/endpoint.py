"""One request to the endpoint. The SDK retries time-outs, rate limits and server errors, and honours Retry-After."""

import json
import re
from functools import cache
from typing import Any

import msgspec
import openai

from memco.bench.model.cache import Reply
from memco.bench.model.credentials import api_key, base_url, quote, without_keys
from memco.bench.model.options import ModelOptions
from memco.errors import ModelError

# No code is common to OpenAI, vLLM and llama.cpp, but each speaks of the context in its message or its code.
_TOO_LONG = re.compile(r"context[ _](length|size|window|limit)|prompt is too long|maximum model length", re.IGNORECASE)
# llama.cpp also speaks of it with a 500, when other requests fill a shared context. That says nothing of this one.
_REFUSALS = (400, 413, 422)
_BLANK_RETRIES = 2  # for a success that holds no completion, which the SDK does not retry


class _Part(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Tokens(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Tokens | None = None


def complete(request: dict[str, Any], options: ModelOptions) -> Reply:
    """Token counts are 0 where the server gives none. Seconds are those of the attempt that was answered."""
    # Causes are left off, as they may quote the key.
    try:
        return _complete(_client(api_key(), base_url(), options.timeout, options.retries), request, options)
    except ModelError as error:
        raise error from None
    except Exception as error:  # from beneath the SDK, for a bad port, proxy or certificate file; never a lost game
        cause = quote(f"{type(error).__name__}: {error}")
        raise ModelError(f"No request can be made ({cause}). Check OPENAI_BASE_URL and any proxy.") from None


def _complete(client: openai.OpenAI, request: dict[str, Any], options: ModelOptions) -> Reply:
    place = f"{client.base_url.scheme}://{client.base_url.netloc.decode()}"
    for _ in range(1 + min(options.retries, _BLANK_RETRIES)):
        try:
            response = client.chat.completions.with_raw_response.create(
                model=request["model"], messages=request["messages"], extra_body=request
            )
        except openai.APIError as error:
            if _is_too_long(error):
                return Reply(None, 0, 0, 0.0)
            raise ModelError(_explain(error, place, request["model"], options)) from None
        try:
            # Unlike msgspec, json takes half a character, which a reply that is cut off may end in.
            completion = msgspec.convert(json.loads(response.text), _Completion)
            choice, tokens = completion.choices[0], completion.usage or _Tokens()
        except (ValueError, msgspec.ValidationError, IndexError):
            continue
        text = None if _ran_out_of_context(request, choice, tokens) else _text(choice.message)
        return Reply(text, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, response.elapsed.total_seconds())
    said = quote(response.text)
    raise ModelError(f"{place} does not answer with chat completions. Check OPENAI_BASE_URL. It said: {said}")


def _text(message: _Message) -> str:
    content = message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content)
    return without_keys(text.encode(errors="replace").decode())


def _is_too_long(error: openai.APIError) -> bool:
    """`error.message` will not do: some releases of the SDK leave the code, and bodies of other shapes, out of it."""
    is_refusal = isinstance(error, openai.APIStatusError) and error.status_code in _REFUSALS
    return is_refusal and bool(_TOO_LONG.search(str(error.body)))


def _ran_out_of_context(request: dict[str, Any], choice: _Choice, tokens: _Tokens) -> bool:
    """llama.cpp takes a prompt that nearly fills its context, and cuts the reply short. Half a held action is none."""
    is_held = "grammar" in request or "response_format" in request
    allowed = min((request[field] for field in ("max_completion_tokens", "max_tokens") if field in request), default=0)
    return is_held and choice.finish_reason == "length" and 0 < (tokens.completion_tokens or 0) < allowed


@cache
def _client(key: str, url: str | None, timeout: float, retries: int) -> openai.OpenAI:
    if not key and not url:
        raise ModelError(
            "A policy other than `memory` or `random` is a model's name. "
            "Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for another endpoint."
        )
    # An empty one is refused too: the key may be another service's, and must not go to OpenAI by a slip.
    if url is not None and not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise ModelError("OPENAI_BASE_URL must be a URL, such as http://127.0.0.1:8080/v1, or be unset for OpenAI.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError("OPENAI_API_KEY holds characters that no key has. Copy it again.")
    # Local servers need no key, but the SDK insists on one.
    return openai.OpenAI(api_key=key or "none", base_url=url, timeout=timeout, max_retries=retries)


def _explain(error: openai.APIError, place: str, model: str, options: ModelOptions) -> str:
    said = f"It said: {quote(_words(error))}"
    match error:
        case openai.APITimeoutError():
            return f"{place} did not answer within {options.timeout:g} seconds. Raise --timeout, or lower --workers."
        case openai.APIConnectionError():
            return f"{place} cannot be reached ({quote(str(error.__cause__))}). Check OPENAI_BASE_URL."
        case openai.AuthenticationError() | openai.PermissionDeniedError():
            return f"{place} refused the key. Check OPENAI_API_KEY. {said}"
        case openai.NotFoundError():
            return f"{place} does not serve the model {model!r} at this path. Check it and OPENAI_BASE_URL. {said}"
        case openai.RateLimitError():
            return f"{place} keeps refusing for a rate limit or quota. Wait, or lower --workers. {said}"
        case openai.InternalServerError():
            return f"{place} keeps failing. Wait, or lower --workers. {said}"
    return f"{place} refused the request. Check --policy, --constrain and --request. {said}"


def _words(error: openai.APIError) -> str:
    if not isinstance(error, openai.APIStatusError):
        return error.message
    words = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    return f"{error.status_code} {words or ''}"
