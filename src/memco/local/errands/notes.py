"""Where a text may name a thing: after which words, and before which."""

from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

from memco.local.errands.claims import Cue, Source
from memco.local.trail import Moment
from memco.reading.forms import Atom, Entity, is_private
from memco.reading.phrases.sight import READ
from memco.reading.text.words import EDGE, NAME_WORDS, STOPS, Words, fold, has_digit, is_word, tokens

_COLONS = (":", "\N{FULLWIDTH COLON}")
_REMEMBERED = 512  # texts, as a place is described again at each visit
ANYTHING = 0
"""The sign that every thing has."""


@lru_cache(maxsize=_REMEMBERED)
def sentences(text: str) -> list[Words]:
    found: list[list[str]] = [[]]
    for word in fold(tokens(text[:READ])):
        if word in STOPS:
            found.append([])
        elif is_word(word):
            found[-1].append(word)
    return [tuple(words) for words in found if words]


def sign(*words: object) -> int:
    """Wider than a code of one word: two names that shared one would be mistaken for each other for good."""
    return crc32(" ".join(map(str, words)).encode())


@lru_cache(maxsize=_REMEMBERED)
def leads(text: str) -> list[tuple[int, Words]]:
    """For each word: the sign of the two before it, and what follows. The heading of a list stands before its lines."""
    found, title = [], EDGE
    for line in text[:READ].splitlines():
        words = (EDGE, title, *fold(tokens(line)), EDGE)
        blurred = list(map(_blurred, words))
        starts = [at for at in range(2, len(words) - 1) if is_word(words[at])]
        found += [(sign(*blurred[at - 2 : at]), words[at : at + NAME_WORDS + 1]) for at in starts]
        if starts:
            title = blurred[starts[-1]] if words[-2] in _COLONS else title
    return found


def source_of(moment: Moment | None) -> Source:
    """Of a step's reply, or else of an opening or news."""
    return Source.READ if moment and moment.left == moment.offers else Source.SAID


def namings(source: Source, lead: int, words: Words) -> Iterator[tuple[str, Cue]]:
    """Each name with which some words could begin, the longest first."""
    length = next((at for at, word in enumerate(words) if not is_word(word)), NAME_WORDS)
    for end in range(length, 0, -1):
        yield " ".join(words[:end]), Cue(source, lead, sign(_blurred(words[end])))


@lru_cache(maxsize=1 << 14)
def spelling(thing: Entity) -> str:
    return " ".join(fold(tokens(thing.name)))


def public(thing: Entity) -> str:
    """The words of a name that may be hashed for others. They have no digit and, in a private name, no capital."""
    if not is_private(thing.kind):
        return " ".join(_general(spelling(thing)))
    return " ".join([word for word in thing.name.split() if word.isalpha() and word == word.casefold()])


@lru_cache(maxsize=1 << 14)
def mark(thing: Entity) -> int:
    return sign(public(thing))


def listing(act: Atom, slot: int) -> Cue:
    return Cue(Source.LISTED, sign(act.template, slot))


def signs_of(name: str) -> list[int]:
    """A name, each of its words, and `ANYTHING`."""
    words = _general(name)
    return list(dict.fromkeys([sign(*words), *[sign("word", word) for word in words], ANYTHING]))


def _general(name: str) -> list[str]:
    return [word for word in name.split() if not has_digit(word)]


def _blurred(word: str) -> str:
    return "9" if has_digit(word) else word
