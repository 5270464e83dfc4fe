"""Where a text may name a thing: after which words, and before which."""

from functools import lru_cache
from itertools import groupby, takewhile
from zlib import crc32

from msgspec import Struct

from memco.local.errands.claims import Cue, Source
from memco.local.trail import Moment
from memco.reading.forms import Entity, is_private
from memco.reading.phrases.sight import READ
from memco.reading.scripts import is_alpha
from memco.reading.text.words import EDGE, NAME_WORDS, STOPS, Words, fold, has_digit, is_word, tokens

_COLONS = (":", "\N{FULLWIDTH COLON}")
_PAUSES = {",", ";", *STOPS} - {EDGE}
_REMEMBERED = 512  # texts, as a place is described again at each visit
_TAIL = 4  # words after a name that may say what is to be done with it
ANYTHING = 0
"""The sign that every thing has."""


@lru_cache(maxsize=_REMEMBERED)
def _lines(text: str) -> list[Words]:
    return [words for line in text[:READ].splitlines() if (words := _words(line))]


@lru_cache(maxsize=1 << 12)
def _words(line: str) -> Words:
    return tuple(fold(tokens(line)))


@lru_cache(maxsize=_REMEMBERED)
def sentences(text: str) -> list[str]:
    """The words of each, with a space on either side of every one."""
    runs = (words for line in _lines(text) for is_stop, words in groupby(line, STOPS.__contains__) if not is_stop)
    return [f" {words} " for run in runs if (words := " ".join(filter(is_word, run)))]


def sign(*words: object) -> int:
    """Wider than a code of one word: two names that shared one would be mistaken for each other for good."""
    return crc32(" ".join(map(str, words)).encode())


class Site(Struct, gc=False):
    """A word of a line, where a name may begin.

    `title` is the word before the colon that it stands under, and `asked` the template of the step that it replies to.
    """

    words: Words
    blurred: Words
    at: int
    title: str
    asked: str

    @property
    def leads(self) -> tuple[int, int]:
        """The signs of the two words before it, and of the step, the title and the one word before it."""
        return _lead(*self.blurred[self.at - 2 : self.at]), _lead(self.asked, self.title, self.blurred[self.at - 1])

    def names(self) -> list[str]:
        """Each that could begin here, the longest first."""
        words = list(takewhile(is_word, self.words[self.at : self.at + NAME_WORDS]))
        return [" ".join(words[:end]) for end in range(len(words), 0, -1)]

    def cues(self, source: Source, name: str) -> list[Cue]:
        """The narrow one comes first. What is read may also tell by a title, or by the rest of the clause."""
        (near, far), end = self.leads, self.at + name.count(" ") + 1
        closer = "." if self.blurred[end] in _PAUSES else self.blurred[end]
        cues = [Cue(source, near, _lead(closer))]
        if source == Source.READ:
            cues.append(Cue(source, far, _lead(closer)))
            if closer not in (".", EDGE) and (tail := list(takewhile(is_word, self.blurred[end + 1 :][:_TAIL]))):
                cues.append(Cue(source, near, sign(closer, *tail)))
        return cues


_lead = lru_cache(maxsize=1 << 14)(sign)


@lru_cache(maxsize=_REMEMBERED)
def sites(text: str, asked: str = "") -> list[Site]:
    """The heading of a list stands before each of its lines."""
    found, heading = [], EDGE
    for line in _lines(text):
        words = (EDGE, heading, *line, EDGE)
        blurred, title = tuple(map(_blurred, words)), heading
        for at in range(2, len(words) - 1):
            if is_word(words[at]):
                found.append(Site(words, blurred, at, title, asked))
            elif words[at] in _COLONS:
                title = blurred[at - 1]
            elif words[at] in STOPS:
                title = heading
        heading = title if words[-2] in _COLONS else heading
    return found


def source_of(moment: Moment | None) -> Source:
    """Of a step's reply, or else of an opening or news."""
    is_still = moment and not moment.gained and len(moment.left or ()) == len(moment.offers or ())
    return Source.READ if is_still else Source.SAID


def says(text: str, name: str) -> bool:
    return any(f" {name} " in each for each in sentences(text))


def told(moment: Moment) -> list[Site]:
    """Of a reply, but for a beginning that says the step again, as a note that called for it might."""
    if source_of(moment) != Source.READ:
        return sites(moment.observation)
    found, first = sites(moment.observation, moment.act.template), next(iter(sentences(moment.observation)), "")
    if not moment.act.args:
        return found
    parts = [*_words(moment.act.text)[:1], *map(spelling, moment.act.args)]
    ends = [len(first[: first.find(f" {part} ")].split()) + len(part.split()) for part in parts if f" {part} " in first]
    return found[max(ends) :] if len(ends) == len(parts) else found


def venue(template: str, partner: int) -> int:
    """The sign of an action with a partner, or with any."""
    return sign("at", template, partner)


@lru_cache(maxsize=1 << 14)
def spelling(thing: Entity) -> str:
    return " ".join(fold(tokens(thing.name)))


def public(thing: Entity) -> str:
    """The words of a name that may be hashed for others. They have no digit and, in a private name, no capital."""
    if not is_private(thing.kind):
        return " ".join(_general(spelling(thing)))
    return " ".join([word for word in thing.name.split() if is_alpha(word) and word == word.casefold()])


@lru_cache(maxsize=1 << 14)
def mark(thing: Entity) -> int:
    return sign(public(thing))


@lru_cache(maxsize=_REMEMBERED)
def listing(template: str, slot: int) -> Cue:
    return Cue(Source.LISTED, sign(template, slot))


@lru_cache(maxsize=1 << 14)
def signs_of(name: str) -> list[int]:
    """A name, each of its words, and `ANYTHING`."""
    words = _general(name)
    return list(dict.fromkeys([sign(*words), *[sign("word", word) for word in words], ANYTHING]))


def _general(name: str) -> list[str]:
    return [word for word in name.split() if not has_digit(word)]


@lru_cache(maxsize=1 << 14)
def _blurred(word: str) -> str:
    return "9" if has_digit(word) else word
