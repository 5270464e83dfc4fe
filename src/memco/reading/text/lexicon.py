"""Words in scripts that have no spaces. There is no dictionary: text is cut at the words that commands have shown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain, pairwise
from math import inf

from memco.reading.scripts import ACCENTS, HAN, UNSPACED, caseless, runs_on
from memco.reading.text.words import GOAL_LENGTH, Command, Glued, Span, command, fold, is_word, places, tokens

_RUN = re.compile(f"[{UNSPACED}]+")
_HAN = re.compile(f"[{HAN}]")
_ACCENTS = frozenset(ACCENTS)
_LONGEST = 32  # letters of a word, or of the wording between two names
_THOUGHT = 400  # characters; a longer action is not worth cutting
_TELLING = 3  # letters that two texts seldom share by chance, with a Han character counted twice


class Lexicon:
    def __init__(self) -> None:
        self._words: set[str] = set()
        self.lengths: dict[str, list[int]] = {}
        """Of the words that begin with each letter, the longest first."""

    def __contains__(self, word: str) -> bool:
        return word in self._words

    def lacks(self, words: Iterable[str]) -> bool:
        return self._words.isdisjoint(words)

    def add(self, text: str) -> None:
        """Each of its runs becomes a word."""
        for word in () if text.isascii() else _RUN.findall(text):
            if len(word) <= _LONGEST and word not in self._words:
                self._words.add(word)
                self.lengths[word[0]] = sorted({len(word), *self.lengths.get(word[0], ())}, reverse=True)

    def longest(self, run: str, at: int) -> int:
        """The length of the longest word that begins here, or 0."""
        for size in self.lengths.get(run[at], ()):
            if run[at : at + size] in self._words and _is_edge(run, at + size):
                return size
        return 0


def split(text: str, *lexicons: Lexicon) -> list[str]:
    """A text's tokens. A run is cut at the longest known words, and what lies between two of them is one token."""
    if not runs_on(text):
        return tokens(text)
    found: list[str] = []
    done = -1
    for start, end in places(text):
        run = text[start:end]
        first, *rest = _cut(caseless(run), lexicons) if _RUN.fullmatch(run) else [run]
        found += [Glued(first) if start == done else first, *map(Glued, rest)]
        done = end
    return found


def goal_tokens(goal: str, *lexicons: Lexicon) -> list[str]:
    return list(filter(is_word, split(goal[:GOAL_LENGTH], *lexicons)))


def possible_words(token: str) -> list[str]:
    """The token, and all that it could be cut into."""
    return [token, *_stretches(token[:GOAL_LENGTH])] if not token.isascii() and _RUN.fullmatch(token) else [token]


def parse(action: str, *lexicons: Lexicon) -> Command:
    """A command whose runs are cut as `split` cuts them."""
    whole = command(action)
    if len(whole.text) > _THOUGHT or not runs_on(whole.text):
        return whole
    spans: list[Span] = []
    for start, end in whole.places:
        run = whole.text[start:end]
        sizes = map(len, _cut(run, lexicons) if _RUN.fullmatch(run) else [run])
        spans += pairwise(accumulate(sizes, initial=start))
    return Command(whole.text, fold([whole.text[start:end] for start, end in spans]), tuple(spans))


def discover(commands: Mapping[str, int], observations: Iterable[str]) -> tuple[Lexicon, Lexicon]:
    """The names and the wording in one episode's commands, each given with the time when it first came up.

    A name is the longest stretch of a command that an observation had mentioned by then.
    """
    ordered = sorted(filter(runs_on, commands), key=lambda text: (commands[text], len(text), text))
    runs = {text: [run for run in _RUN.findall(caseless(text)) if len(run) <= _LONGEST] for text in ordered}
    stretches = {stretch for run in set(chain(*runs.values())) for stretch in _stretches(run)}
    mentioned = _first_mentions(stretches, observations) if stretches else {}
    names, wording = Lexicon(), Lexicon()

    def pieces(text: str, *lexicons: Lexicon) -> list[str]:
        return [piece for run in runs[text] for piece in _cut(run, lexicons)]

    def best(text: str, *lexicons: Lexicon) -> str:
        new = [piece for piece in pieces(text, *lexicons) if not any(piece in each for each in lexicons)]
        found = (each for piece in new for each in _stretches(piece) if mentioned.get(each, inf) <= commands[text])
        return max(found, key=_weight, default="")

    def note_wording(text: str, lexicon: Lexicon) -> None:
        if not names.lacks(found := pieces(text, names, lexicon)):
            lexicon.add(" ".join([piece for piece in found if piece not in names]))

    echoes = Lexicon()  # replies repeat the wording of earlier commands, which does not make it a name
    for text in ordered:
        while _weight(name := best(text, names, echoes)) >= _TELLING:
            names.add(name)
        note_wording(text, echoes)
    # One character may be shared by chance, so it is a name only for want of another.
    for text in ordered:
        if names.lacks(pieces(text, names)) and _HAN.match(name := best(text, names, echoes)):
            names.add(name)
    for text in ordered:
        note_wording(text, wording)
    # A command whose words are set apart shows them as they are.
    names.add(caseless(" ".join([text for text in commands if text not in runs and not text.isascii()])))
    return names, wording


def _weight(stretch: str) -> int:
    return len(stretch) + len(_HAN.findall(stretch))


def _stretches(run: str) -> Iterator[str]:
    edges = _edges(run)
    return (run[start:end] for nth, start in enumerate(edges) for end in edges[nth + 1 : nth + 1 + _LONGEST])


def _first_mentions(stretches: set[str], observations: Iterable[str]) -> dict[str, int]:
    times: dict[str, int] = {}
    for time, text in enumerate(observations):
        for run in set(_RUN.findall(caseless(text))):
            edges = _edges(run)
            for nth, start in enumerate(edges):
                for end in edges[nth + 1 : nth + 1 + _LONGEST]:
                    if run[start:end] not in stretches:
                        break
                    times.setdefault(run[start:end], time)
    return times


def _cut(run: str, lexicons: tuple[Lexicon, ...]) -> list[str]:
    pieces = []
    done = 0
    for at in sorted(
        {at for each in lexicons if each.lengths for at, letter in enumerate(run) if letter in each.lengths}
    ):
        if at >= done and (size := max([each.longest(run, at) for each in lexicons])):
            pieces += [run[done:at], run[at : at + size]]
            done = at + size
    return list(filter(None, [*pieces, run[done:]]))


def _edges(run: str) -> list[int]:
    return [*[at for at, letter in enumerate(run) if letter not in _ACCENTS], len(run)]


def _is_edge(run: str, at: int) -> bool:
    """A letter is never parted from its marks."""
    return at == len(run) or (at < len(run) and run[at] not in _ACCENTS)
