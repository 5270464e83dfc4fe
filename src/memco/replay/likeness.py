"""How alike two texts are, by their words."""

import re
from collections import Counter
from collections.abc import Callable
from math import hypot, log

_WORD = re.compile(r"[^\W\d_]+")

Likeness = Callable[[str], float]


class Overlap:
    """The share of their words that two texts have in common."""

    def __init__(self, texts: list[str]) -> None:
        self._words = {text: set(_words(text)) for text in texts}

    def to(self, query: str) -> Likeness:
        asked = set(_words(query))

        def likeness(text: str) -> float:
            shared = len(asked & self._words[text])
            return shared and shared / (len(asked) + len(self._words[text]) - shared)

        return likeness


class Cosine:
    """The cosine of TF-IDF vectors."""

    def __init__(self, texts: list[str]) -> None:
        spread = Counter(word for text in texts for word in set(_words(text)))
        self._rarity = {word: log(1 + len(texts) / count) for word, count in spread.items()}
        self._vectors = {text: self._vector(text) for text in texts}

    def to(self, query: str) -> Likeness:
        asked = self._vector(query)

        def likeness(text: str) -> float:
            other = self._vectors[text]
            return sum([weight * other[word] for word, weight in asked.items() if word in other])

        return likeness

    def _vector(self, text: str) -> dict[str, float]:
        counts = Counter(word for word in _words(text) if word in self._rarity)
        weights = {word: (1 + log(count)) * self._rarity[word] for word, count in counts.items()}
        length = hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
