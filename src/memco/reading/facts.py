"""Reads worlds that are shown as facts: `(on a b)` or `on(a, b)`. Its syntax is fixed, so it learns none."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from memco.episodes import Action, Opening, StoredEpisode
from memco.errors import InputError
from memco.reading.forms import UNBOUND, Atom, Entity, Percept, Rule, literal, private
from memco.reading.scripts import ACCENTS

_FACT = re.compile(rf"(?<![\w{ACCENTS}-])[\w{ACCENTS}-]++\([^()]*+\)|\(\s*+\w[^()]*+\)")
_NEGATED = re.compile(rf"(?=[nN~!¬])(?:(?:\b(?i:not)\b\s*+|[~!¬])(?:\(\s*+)?(?:{_FACT.pattern})|\b(?i:not)\([^()]*+\))")
_SYMBOL = re.compile(r"[^\s(),]+")
_CONJUNCTION = re.compile(r"(?:[\s(),.;&]|\band\b)*+", re.IGNORECASE)
_ARITY = 32  # more words in brackets than this are prose, which is one value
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
        facts = _FACT.findall(goal) if _is_only_facts(goal) and not _NEGATED.search(goal) else []
        self._wanted, self._has_calls = frozenset(map(_atom, facts)), any(fact[0] != "(" for fact in facts)
        self._facts: dict[str, Atom] = {}
        self._sorts: set[str] | None = None
        """The templates of the facts so far, once the opening has been read."""

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        offers: dict[Atom, Action] | None = None if actions is None else {_atom(each): each for each in actions}
        return Percept(offers=offers, state=self._state(observation, after), wanted=self._wanted)

    def _state(self, observation: str, after: Atom | None) -> frozenset[Atom] | None:
        """An observation has all the facts that hold, or none. Brackets in prose that has no known fact are none."""
        rest, negations = _NEGATED.subn(" ", observation)
        last = self._facts  # a large state would push itself out of the cache
        self._facts = {text: last.get(text) or _atom(text) for text in _FACT.findall(rest)}
        state = frozenset(self._facts.values()) - {after}
        sorts = {fact.template for fact in state}
        if self._sorts is None:
            self._sorts = {fact.template for fact in self._wanted}
        elif sorts.isdisjoint(self._sorts) and not ((state or negations) and _is_only_facts(rest)):
            return None
        self._sorts |= sorts
        return state

    def goals(self) -> Sequence[Atom]:
        """What is wanted is in the percept. Conjunctions differ too much to share a shape."""
        return ()

    def act(self, action: Action) -> Atom:
        if not isinstance(action, str):
            raise InputError("The facts reader cannot read a ToolCall. Give actions as text, such as `(move a b)`.")
        return _atom(action)

    def write(self, act: Atom) -> Action | None:
        """In the notation of the goal."""
        head, *names = _SYMBOL.findall(act.text) or [""]
        return None if UNBOUND in act.args else f"{head}({', '.join(names)})" if self._has_calls else act.text


def _is_only_facts(text: str) -> bool:
    return bool(_CONJUNCTION.fullmatch(_FACT.sub(" ", text)))


@lru_cache(maxsize=_CACHED)
def _atom(text: str) -> Atom:
    head, *names = _SYMBOL.findall(text) or [""]
    names = names if len(names) <= _ARITY else [" ".join(names)]
    return Atom(_template(head, len(names)), tuple(map(_thing, names)))


@lru_cache(maxsize=_CACHED)
def _template(head: str, arity: int) -> str:
    return f"({literal(head)}{''.join([f' {{{at}}}' for at in range(arity)])})"


@lru_cache(maxsize=_CACHED)
def _thing(name: str) -> Entity:
    return Entity(name, private(name), frozenset([name]))
