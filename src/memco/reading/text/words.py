"""Orthography: tokens, the parts of a name, and templates cut from a command."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from memco.reading.forms import literal
from memco.reading.scripts import ACCENTS, BRACKETS, EMOJI, FULL_STOPS, INVISIBLE, KATAKANA, PAUSES, UNSPACED, caseless

Words = tuple[str, ...]
Span = tuple[int, int]

NAME_WORDS = 5
"""The longest name. Anything longer is prose."""
EDGE = "\n"
"""Stands before and after a text, so that every word has two neighbours."""
STOPS = frozenset(f".!?\n{FULL_STOPS}")
GOAL_LENGTH = 5000
"""The characters of a goal that are read. A longer one has no shape that another could share."""

_MARKS = f".,;:!?()[]{{}}<>\"'`*=|“”‘’«»\n{FULL_STOPS}{PAUSES}{BRACKETS}"  # noqa: RUF001
_DASHES = ["-", "--", "\N{EN DASH}", "\N{EM DASH}", "/", "+", "&", "\N{RIGHTWARDS ARROW}", "\N{BULLET}"]
NOT_WORDS = frozenset(["", *_MARKS, *_DASHES])
_RUN = rf"[^\s{re.escape(_MARKS)}{INVISIBLE}{UNSPACED}{KATAKANA}{EMOJI}]++"
_SERIAL = r"\(\d+\)|\b[^\W\d_]{2}\. \d+\b"  # "(2)" and "no. 2" are one word each, as "#2" is
_PICTURE = re.compile(f"[{EMOJI}][{EMOJI}\ufe0e\ufe0f\u200d]*+")
_OTHER = rf"[{UNSPACED}]++|[{KATAKANA}][{KATAKANA}\u3099\u309a]*+|{_PICTURE.pattern}|[^\s{INVISIBLE}]|\n"
_TOKEN = re.compile(rf"(?<= )(?:{_SERIAL})|{_RUN}(?:[.'’:]{_RUN})*+|{_OTHER}")  # noqa: RUF001
_PART = re.compile(rf"(?:[^\W\d_]|[{ACCENTS}]){{3,}}+(?=\d++(?![^\s_#-]))|[^\s_#-]+")
_DIGIT = re.compile(r"\d")
_ADDRESS = re.compile(r"[@/\\:$%&+~]|\.(?! )")
_REMEMBERED = 1 << 14  # commands and names recur from step to step and from episode to episode
_INFLECTION = 2  # letters that a goal may add to a kind, as a plural does
_HEAD, _TAIL = 80_000, 20_000  # characters read of an observation, which bounds the time that one can take
_ENDS = 24  # tokens at either end of an action, between which a thought or a message is not taken apart

tokens = _TOKEN.findall
is_picture = _PICTURE.fullmatch


class Glued(str):
    """A token with no space before it."""


def places(text: str) -> list[Span]:
    return [match.span() for match in _TOKEN.finditer(text)]


def spelled(found: Iterable[str]) -> str:
    return "".join([token if isinstance(token, Glued) else f" {token}" for token in found]).lstrip()


def excerpt(observation: str) -> str:
    """All that is read of it. The words that the cuts go through are left out."""
    if len(observation) <= _HEAD + _TAIL:
        return observation
    return f"{observation[:_HEAD].rpartition(' ')[0] or observation[:_HEAD]}\n{observation[-_TAIL:].split(' ', 1)[-1]}"


class Command(NamedTuple):
    """An action's text, its case-folded tokens, and where each lies."""

    text: str
    words: Words
    places: tuple[Span, ...]

    def cut(self, span: Span) -> str:
        return self.text[self.places[span[0]][0] : self.places[span[1] - 1][1]]

    def template(self, spans: Iterable[Span]) -> str:
        pieces, done = [], 0
        for slot, (start, end) in enumerate(spans):
            pieces.append(f"{literal(self.text[done : self.places[start][0]])}{{{slot}}}")
            done = self.places[end - 1][1]
        return "".join(pieces) + literal(self.text[done:])

    def tail(self) -> list[Span]:
        """The argument of a command that we cannot parse: all after its verb, or all of it if it has no verb."""
        found = [index for index, word in enumerate(self.words) if is_word(word)]
        if found and not self._is_verb(found[0], alone=len(found) == 1):
            return [(found[0], found[-1] + 1)]
        return [(found[1], found[-1] + 1)] if len(found) > 1 else []

    def _is_verb(self, index: int, *, alone: bool) -> bool:
        """A code, an address or a capitalised word on its own may be an answer that was typed."""
        word = self.words[index]
        return not (
            has_digit(word) or is_address((word.lstrip("/"),)) or (alone and self.is_proper((index, index + 1)))
        )

    def is_proper(self, span: Span) -> bool:
        """Whether a capital sets this span apart, as it does a person's name."""
        return self.cut(span)[0].isupper() and not self.text.isupper()


@lru_cache(maxsize=_REMEMBERED)
def command(action: str) -> Command:
    text = " ".join(action.replace("\0", " ").split())
    found = places(text)
    if len(found) > 2 * _ENDS:
        found[_ENDS:-_ENDS] = [(found[_ENDS][0], found[-_ENDS - 1][1])]
    return Command(text, fold([text[start:end] for start, end in found]), tuple(found))


def fold(found: Iterable[str]) -> Words:
    return tuple([token.lower() if token.isascii() else caseless(token) for token in found])


def is_word(token: str) -> bool:
    return token not in NOT_WORDS


def has_digit(token: str) -> bool:
    return _DIGIT.search(token) is not None


def is_address(words: Words) -> bool:
    """Whether a name is a path, an e-mail address or the like, which has no kind to share."""
    return _ADDRESS.search("".join(words)) is not None


@lru_cache(maxsize=_REMEMBERED)
def parts(words: Words) -> Words:
    """`coffee_table2` and `coffee table 2` have the same parts. A code such as `A7` is one part."""
    return tuple(_PART.findall(" ".join([word.replace(" ", "") for word in words])))


@lru_cache(maxsize=_REMEMBERED)
def form(words: Words) -> str:
    """How a name is built: `9` for a word with a digit, `a` for any other."""
    return "".join(["9" if has_digit(word) else "a" for word in words])


@lru_cache(maxsize=_REMEMBERED)
def unnumbered(name: Words) -> Words | None:
    """The first stretch of a name's parts without digits, or None if it has no digits."""
    marked = "".join(["\0" if has_digit(part) else f"{part} " for part in name])
    return tuple(marked.lstrip("\0").split("\0")[0].split()) if "\0" in marked else None


def stem(word: str, known: Callable[[str], bool]) -> str:
    """The known word of which this may be an inflection, else the word itself."""
    cuts = range(min(_INFLECTION, (len(word) - 1) // 2) + 1)
    return next((word[: len(word) - cut] for cut in cuts if known(word[: len(word) - cut])), word)


def with_and_without_emoji(found: list[str]) -> list[list[str]]:
    bare = [word for word in found if not is_picture(word)]
    return [found, bare] if 0 < len(bare) < len(found) else [found]


def goal_words(goal: str) -> list[str]:
    return [token for token in tokens(goal[:GOAL_LENGTH]) if is_word(token)]
