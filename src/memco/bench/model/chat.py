"""Asks a model, through the cache, and keeps count."""

import re
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, Literal, TypedDict

from memco.bench.model.cache import Replies, Reply, ReplyCache
from memco.bench.model.menu import Menu
from memco.bench.model.options import ModelOptions
from memco.bench.trials import Usage
from memco.digests import digest
from memco.errors import ModelError
from memco.support.advice import count_tokens

_TAG = "(?:think|thinking|thought|reasoning)"
# A reply that runs out of tokens never closes the tag, and some chat templates open it themselves.
_REASONING = re.compile(rf"<{_TAG}>.*?(?:</{_TAG}>|\Z)", re.DOTALL | re.IGNORECASE)
_OPENED_REASONING = re.compile(rf"\A.*</{_TAG}>", re.DOTALL | re.IGNORECASE)
_SHORTEST_PROMPT = 1000  # characters; a model that cannot take this much is of no use


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Chat:
    def __init__(self, model: str, options: ModelOptions, cache: Path | Replies, seed: int) -> None:
        self.model, self.options, self._seed = model, options, seed
        self._cache = ReplyCache(cache) if isinstance(cache, Path) else cache
        self.usage, self.seconds = Usage(), 0.0
        self._waited = 0.0
        self._refused: dict[str, Reply] = {}

    def reply(self, messages: Sequence[Message], menu: Menu | None = None) -> str | None:
        """The answer without its reasoning, or None if the messages are too long for the model."""
        started = perf_counter()
        request = {
            "model": self.model,
            "messages": messages,
            "temperature": 0,
            "max_completion_tokens": self.options.reply_tokens,
            **(menu.held(self.options.constrain) if menu else {}),
            **self.options.request,
        }
        request = {field: value for field, value in request.items() if value is not None}
        # At temperature 0 every seed would get the same reply, so it is paid for once.
        key = digest([request, self._seed if request.get("temperature", 1) else None], 16)
        if (reply := self._cache.get(key)) is None:
            reply = self._fetch(key, request)
        while reply.text is not None and self._refused:
            self._cache.keep(*self._refused.popitem())
        self._waited += perf_counter() - started
        if reply.text is None:
            return None
        prompt_tokens = reply.prompt_tokens or sum(count_tokens(message["content"]) for message in messages)
        self.usage += Usage(1, prompt_tokens, reply.reply_tokens or count_tokens(reply.text))
        self.seconds += reply.seconds
        return _OPENED_REASONING.sub("", _REASONING.sub("", reply.text)).strip()

    def _fetch(self, key: str, request: dict[str, Any]) -> Reply:
        """A refusal is kept only once a shorter prompt is answered, or a server with more context would go unasked."""
        from memco.bench.model.endpoint import complete  # a replay needs no SDK, which is slow to import

        if (reply := complete(request, self.options)).text is None:
            return self._refused.setdefault(key, reply)
        return self._cache.keep(key, reply)

    def ask(self, prompt: str) -> str:
        """The answer to one prompt. If it is too long, its middle goes: instructions stand at either end."""
        while (answer := self.reply([Message(role="user", content=prompt)])) is None:
            if len(prompt) < _SHORTEST_PROMPT:
                raise self.too_small()
            prompt = f"{prompt[: len(prompt) // 3]}\n...\n{prompt[-len(prompt) // 3 :]}"
        return answer

    def clock(self) -> float:
        """Seconds as they would have passed if every reply had been new."""
        return perf_counter() - self._waited + self.seconds

    def too_small(self) -> ModelError:
        return ModelError(
            f"The context of {self.model} is too small for the shortest prompt and a reply of "
            f"{self.options.reply_tokens} tokens. Give the server more, or lower --reply-tokens."
        )
