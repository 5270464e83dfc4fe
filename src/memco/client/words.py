"""The words that an agent has in front of it. A server tells it of a withheld word only once it has seen that word."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from memco.episodes import Event, Opening, Step
from memco.reading.text.lexicon import possible_words
from memco.reading.text.words import fold, is_word, parts, stem, tokens
from memco.reading.tools.wording import short_hash

word_class = short_hash
"""One of 4,096. It tells a client which of its words are worth asking about, and no word can be read back from it."""


def words(text: str) -> set[str]:
    return {word for chunk in set(text.split()) for word in _words(chunk)}


@lru_cache(maxsize=1 << 14)
def _words(chunk: str) -> tuple[str, ...]:
    return parts(fold(filter(is_word, tokens(chunk))))


class Seen:
    """One episode's words. Its text is not taken apart until they are asked for, which for most is never."""

    def __init__(self, opening: Opening) -> None:
        self._unread = [opening.observation, *(opening.actions or ())]
        self._goal: str | None = opening.goal
        self._chunks: set[str] = set()
        self._by_class: dict[str, set[str]] = {}

    def follow(self, event: Event) -> None:
        self._unread.append(event.observation)
        if isinstance(event, Step):
            self._unread += [event.action if isinstance(event.action, str) else "", *(event.actions or ())]

    def by_class(self) -> dict[str, set[str]]:
        if self._goal is not None:
            self._add(each for word in words(self._goal) for each in _stems(word))
        chunks = set(" ".join(self._unread).split()) - self._chunks
        self._add(word for chunk in chunks for word in _words(chunk))
        self._chunks |= chunks
        self._unread, self._goal = [], None
        return self._by_class

    def _add(self, found: Iterable[str]) -> None:
        for word in chain.from_iterable(map(possible_words, found)):
            self._by_class.setdefault(word_class(word), set()).add(word)


def _stems(word: str) -> list[str]:
    """All that a goal's word may be an inflection of: those that `stem` tries when it knows none."""
    tried: list[str] = []

    def is_known(each: str) -> bool:
        tried.append(each)
        return False

    stem(word, is_known)
    return tried
