"""Reads worlds that are shown as facts: `(on a b)` or `on(a, b)`. Its syntax is fixed, so it learns none."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from memco.episodes import Action, Opening, StoredEpisode
from memco.errors import InputError
from memco.reading.forms import UNBOUND, Atom, Entity, Percept, Rule, literal, private

_FACT = re.compile(r"(?<![\w-])[\w-]+\([^()]*\)|\([^()]+\)")
_NEGATED = re.compile(rf"\(\s*not\s*(?:{_FACT.pattern})\s*\)|\bnot\s+(?:{_FACT.pattern})", re.IGNORECASE)
_SYMBOL = re.compile(r"[^\s(),]+")
_CONJUNCTION = re.compile(r"(?:[\s(),.;&]|\band\b)*", re.IGNORECASE)
_CACHED = 1 << 14  # a state repeats nearly all the facts of the one before


class FactsReader:
    name = "facts"

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        return ()

    def grammar(self) -> "FactsReader":
        return self

    def learn(self, rule: Rule, episodes: int) -> None:
        pass

    def read(self, opening: Opening) -> "_FactsReading":
        return _FactsReading(opening.goal)


class _FactsReading:
    def __init__(self, goal: str) -> None:
        # Anything but a conjunction may turn a fact's meaning round, so such a goal is not understood at all.
        is_plain = _CONJUNCTION.fullmatch(_FACT.sub(" ", goal))
        self._wanted = frozenset(map(_atom, _FACT.findall(goal))) if is_plain else frozenset()

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        """An observation with any facts has all that hold. One that only quotes the action has none."""
        state = frozenset(map(_atom, _FACT.findall(_NEGATED.sub(" ", observation)))) - {after}
        offers: dict[Atom, Action] | None = None if actions is None else {_atom(each): each for each in actions}
        return Percept(offers=offers, state=state or None, wanted=self._wanted)

    def goals(self) -> Sequence[Atom]:
        """What is wanted is in the percept. Conjunctions differ too much to share a shape."""
        return ()

    def act(self, action: Action) -> Atom:
        if not isinstance(action, str):
            raise InputError("The facts reader cannot read a ToolCall. Give actions as text, such as `(move a b)`.")
        return _atom(action)

    def write(self, act: Atom) -> Action | None:
        return None if UNBOUND in act.args else act.text


@lru_cache(maxsize=_CACHED)
def _atom(text: str) -> Atom:
    head, *names = _SYMBOL.findall(text.casefold()) or [""]
    slots = "".join([f" {{{at}}}" for at in range(len(names))])
    return Atom(f"({literal(head)}{slots})", tuple([Entity(name, private(name), frozenset([name])) for name in names]))
