"""Words as short hashes. They serve only for matching, so memory holds no text of a goal, a name or a reply."""

import re
from collections.abc import Container
from functools import lru_cache
from zlib import crc32

from memco.reading.scripts import caseless
from memco.reading.text.words import has_digit, is_word, tokens

Codes = tuple[int, ...]
"""A word's code is negative if it has a digit. In a name, `LINK` stands for a word that begins a qualifier."""

LINK = 0
_CLASSES = 0xFFFF
_NUMBER = re.compile(r"(?<![\w.])-?\d{1,15}(?:\.\d+)?(?!\w)")
_SAME_HEAD = 0.25  # what it adds to the overlap of two names that they are the same sort of thing


@lru_cache(maxsize=1 << 14)
def code(word: str) -> int:
    return (crc32(caseless(word).encode()) % _CLASSES + 1) * (-1 if has_digit(word) else 1)


def text_codes(text: str) -> Codes:
    """Numbers are compared by their values and not matched, so they all have one code."""
    return tuple(map(code, tokens(_NUMBER.sub("0", text))))


def name_codes(name: str, links: Container[str] = ()) -> Codes:
    return tuple([LINK if word in links else code(word) for word in tokens(name) if is_word(word)])


def numbers(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(text)))


@lru_cache(maxsize=1 << 14)
def words_of(name: Codes) -> frozenset[int]:
    return frozenset(name) - {LINK}


def holds(text: Codes, name: Codes) -> bool:
    """Whether a name's words stand together in a text."""
    return bool(name) and any(text[at : at + len(name)] == name for at, word in enumerate(text) if word == name[0])


def likeness(one: Codes, other: Codes) -> float:
    """The share of their words that two names have in common, and a little more if they have the same head."""
    first, second = words_of(one), words_of(other)
    if not (common := len(first & second)):
        return 0.0
    return common / len(first | second) + _SAME_HEAD * (_head(one) == _head(other))


def _head(name: Codes) -> int:
    """The last word before any qualifier. All numbers are alike."""
    return max((*unqualified(name)[-1:], -1))


def unqualified(name: Codes) -> Codes:
    return name[: name.index(LINK)] if LINK in name else name
