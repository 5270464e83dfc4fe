"""A list of commands, seen as verbs and the names that they take. No command is taken apart until it is needed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product, starmap
from string import Formatter

from memco.reading.forms import Atom, Entity, Rule, literal, private
from memco.reading.phrases.codes import Codes, name_codes, words_of
from memco.reading.phrases.syntax import COMMAND

UNREAD = "{0}"
"""The template of a command that fits no other."""
_USUAL = 0.1  # a word that links names in fewer episodes than this, for each of the commonest's, did so by chance
_BARE = re.compile(r"([a-z]+\d?|\d\d?)( [a-z]+)?")


class Syntax:
    def __init__(self) -> None:
        self.wording: dict[str, tuple[str, ...]] = {}
        """The words before each slot of each template."""
        self.links: frozenset[str] = frozenset()
        self._linking: Counter[str] = Counter()

    def learn(self, rule: Rule, episodes: int) -> None:
        if rule.category == COMMAND:
            self.wording[rule.text] = tuple(text for text, *_ in Formatter().parse(rule.text))
        else:
            self._linking[rule.text] += episodes
            most = max(self._linking.values())
            self.links = frozenset(word for word, times in self._linking.items() if times >= _USUAL * most)


class Menu:
    def __init__(self, actions: Sequence[str], syntax: Syntax) -> None:
        self.actions, self._syntax = actions, syntax

    def __contains__(self, action: str) -> bool:
        return action in self._listed

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.actions)

    @cached_property
    def templates(self) -> list[tuple[str, tuple[str, ...]]]:
        """The most specific first."""
        return sorted(self._syntax.wording.items(), key=lambda each: (-len(each[1]), -len(each[0]), each))

    @cached_property
    def names(self) -> dict[str, Codes]:
        """Every name that a command takes by itself, in alphabetical order."""
        verbs = "|".join([re.escape(wording[0]) for _, wording in self.templates if len(wording) == 1])
        found = re.findall(f"\n(?:{verbs})(.+)", "\n" + "\n".join(self.actions)) if verbs else ()
        return {name: codes for name in sorted(set(found)) if (codes := self.codes(name))}

    def codes(self, name: str) -> Codes:
        return _codes(name, self._syntax.links)

    @cached_property
    def vocabulary(self) -> frozenset[int]:
        return frozenset().union(*map(words_of, self.names.values()))

    def lacks(self, name: Codes) -> bool:
        """Whether no listed name has all of this one's words."""
        return not any(words_of(name) <= words_of(other) for other in self.names.values())

    def offer(self, template: str, *names: str) -> Atom | None:
        return _atom(template, names) if template.format(*names) in self else None

    def offers(self, templates: Iterable[str], names: Iterable[str]) -> Iterator[Atom]:
        """What is listed of some actions on one of some things."""
        return filter(None, starmap(self.offer, product(templates, names)))

    def choices(self) -> dict[Atom, str]:
        """Every command, taken apart."""
        return {self.parse(action): action for action in self.actions}

    def _readings(self, action: str) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each template that a command fits, with what would be its names."""
        for template, (verb, *joint) in self.templates:
            if action.startswith(verb):
                rest = action.removeprefix(verb)
                if not joint:
                    yield template, (rest,)
                for found in re.finditer(re.escape(joint[0]), rest) if joint else ():
                    yield template, (rest[: found.start()], rest[found.end() :])

    def parse(self, action: str) -> Atom:
        """A short plain command that names nothing, such as `wait`, is its own template."""
        for template, names in self._readings(action):
            if all(name in self.names for name in names):
                return _atom(template, names)
        return Atom(literal(action)) if action in self and _BARE.fullmatch(action) else _atom(UNREAD, [action])


def _atom(template: str, names: Sequence[str]) -> Atom:
    return Atom(template, tuple([Entity(name, private(name), frozenset([name])) for name in names]))


_codes = lru_cache(maxsize=1 << 14)(name_codes)
