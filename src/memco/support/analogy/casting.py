"""Finds the listed names that can stand for a precedent's things, and keeps to them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from memco.local.precedents.story import Scene
from memco.reading.phrases.codes import Codes, likeness, unqualified, words_of
from memco.support.analogy.choices import Taste

_CLOSE = 0.7  # the likeness from which a name is taken for the same sort of thing
_LOOSE = 0.4  # and from which it will do, if peers say nothing
_SETTING = 1.0  # what it adds that a thing is described as the precedent's was: as much as having the very name
_TRIED = 2  # names for one slot: past the second, they are other things
_GUESSES = 8  # and for a slot that is open


class Want(NamedTuple):
    """A thing that a step needs. It must have the goal's `words`, and should be described with those `beside`."""

    name: Codes
    words: frozenset[int]
    beside: frozenset[int]
    taste: Callable[[], Taste]


class Options(NamedTuple):
    """Names that would do, the best first."""

    names: list[str]
    is_guess: bool = False


class _Swap(NamedTuple):
    """In names that have one of the `kept` words, new words take the place of the old."""

    old: frozenset[int]
    new: Codes
    kept: frozenset[int]


class Cast:
    def __init__(self, needed: Iterable[Codes]) -> None:
        self._needed = set(needed)
        self.settled: dict[Codes, Codes] = {}
        """What stands for each thing that has been acted on."""
        self._swaps: list[_Swap] = []

    def image(self, name: Codes) -> Codes:
        """Once a red wire stands for the black one, its ends stand for the black one's."""
        if name in self.settled:
            return self.settled[name]
        for old, new, kept in self._swaps:
            if old <= (words := words_of(name)) and not kept.isdisjoint(words):
                first = next(at for at, word in enumerate(name) if word in old)
                name = (*name[:first], *new, *[word for word in name[first:] if word not in old])
        return name

    def settle(self, name: Codes, actual: Codes) -> None:
        old, new = words_of(name), words_of(actual)
        if name not in self.settled and old - new and new - old and old & new:
            self._swaps.append(_Swap(old - new, tuple(word for word in actual if word in new - old), old & new))
        self.settled.setdefault(name, actual)

    def options(self, want: Want, scene: Scene, *, is_exact: bool = False) -> Options:
        image, names = self.image(want.name), scene.menu.names
        if want.words:
            return Options(_closest(_fillers(want.words, image, names), image, want, scene))
        same = {name: codes for name, codes in names.items() if words_of(codes) == words_of(image)}
        if is_exact or (same and (want.name in self.settled or _setting(want, image, scene) == 1)):
            return Options(list(same))
        free = {name: codes for name, codes in names.items() if not self._is_taken(want.name, image, codes)}
        if close := {name: codes for name, codes in free.items() if likeness(image, codes) >= _CLOSE}:
            return Options(_closest(close, image, want, scene))
        if want.name not in self.settled and (taste := want.taste()).is_varied:
            return Options(_best({name: taste.of(codes) for name, codes in free.items()}, _GUESSES), is_guess=True)
        loose = {name: score for name, codes in free.items() if (score := likeness(image, codes)) >= _LOOSE}
        return Options(_best(loose, _GUESSES), is_guess=True)

    def _is_taken(self, wanted: Codes, image: Codes, name: Codes) -> bool:
        """Whether what sets this name apart from the wanted one marks it as another of the precedent's things."""
        words, own = words_of(name), words_of(image)
        foreign, shared = words - own, words & own
        others = (words_of(self.settled.get(old, old)) for old in self._needed if old != wanted)
        return bool(foreign) and any(foreign <= other and (other == words or shared & other) for other in others)


def _fillers(words: frozenset[int], image: Codes, names: dict[str, Codes]) -> dict[str, Codes]:
    """The thing itself must be listed. Then names that only mention it may do too, such as that of its container."""
    bare = [unqualified(codes) for codes in names.values()]
    tails = {name[1:] for name in bare}

    def spells(name: Codes) -> bool:
        """A name may leave out one of the goal's words: of two, only the first, and if nothing has another there."""
        missing, rest = words.difference(name), words.intersection(name)
        if len(missing) == len(rest) == 1:
            first = next(word for word in image if word in words) if words.issubset(image) else None
            return first in missing and tuple(rest) not in tails
        return not missing or (len(missing) == 1 and bool(rest))

    is_missing = words.issubset(unqualified(image)) and not any(map(spells, bare))
    return {} if is_missing else {name: codes for name, codes in names.items() if spells(codes)}


def _closest(names: dict[str, Codes], image: Codes, want: Want, scene: Scene) -> list[str]:
    scores = {name: likeness(image, codes) + _SETTING * _setting(want, codes, scene) for name, codes in names.items()}
    return _best(scores, _TRIED)


def _setting(want: Want, name: Codes, scene: Scene) -> float:
    return len(want.beside & scene.beside(name)) / len(want.beside) if want.beside else 1.0


def _best(scores: dict[str, float], most: int) -> list[str]:
    return sorted(scores, key=lambda name: (-scores[name], len(name)))[:most]
