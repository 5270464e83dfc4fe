"""A set of templates that can be matched against words without scanning it."""

from collections import Counter
from collections.abc import Callable
from string import Formatter
from typing import NamedTuple

from memco.reading.forms import Atom, Entity, literal
from memco.reading.text.words import NAME_WORDS, NOT_WORDS, Span, Words, fold, tokens

_SLOT = ""
# Adjacent slots can split a text in very many ways. A goal is read once, but commands come by the thousand.
_GOAL_READINGS, COMMAND_READINGS = 64, 8


class Match(NamedTuple):
    template: str
    spans: tuple[Span, ...]
    episodes: int


class Templates:
    """A trie of words in which a slot takes up to a name's worth of them."""

    def __init__(self) -> None:
        self._next: dict[str, Templates] = {}
        self._ending: Counter[str] = Counter()

    def add(self, template: str, episodes: int = 1) -> None:
        node = self
        for text, slot, _, _ in Formatter().parse(template):
            for word in fold(tokens(text)) + (() if slot is None else (_SLOT,)):
                node = node._next.get(word) or node._next.setdefault(word, Templates())
        node._ending[template] += episodes

    def match(self, words: Words, most: int = _GOAL_READINGS) -> list[Match]:
        """Wording is tried before slots. It stops at the work of `most` readings, or at twice as many matches."""
        found: list[Match] = []
        size = len(words)
        stack: list[tuple[Templates, int, tuple[Span, ...]]] = [(self, 0, ())]
        budget = most * (size + 1)
        has_marks = not NOT_WORDS.isdisjoint(words)
        while stack and (budget := budget - 1):
            node, at, spans = stack.pop()
            if at == size:
                found += [Match(template, spans, count) for template, count in node._ending.items()]
                if len(found) >= 2 * most:
                    break
                continue
            if slot := node._next.get(_SLOT):
                reach, onward = at + NAME_WORDS if at + NAME_WORDS < size else size, slot._next
                if has_marks:
                    reach = next((end for end in range(at, reach) if words[end] in NOT_WORDS), reach)
                for end in range(reach, at, -1):  # the shortest goes on last, so it is tried first
                    if slot._ending if end == size else words[end] in onward or _SLOT in onward:
                        stack.append((slot, end, (*spans, (at, end))))
            if child := node._next.get(words[at]):
                stack.append((child, at + 1, spans))
        return found


def shapes(goal: Words, is_role: Callable[[Words], bool]) -> set[str]:
    """The goal as a template, with a slot wherever it names a role."""
    pieces: list[str] = []
    at = roles = 0
    while at < len(goal):
        end = next((end for end in range(min(at + NAME_WORDS, len(goal)), at, -1) if is_role(goal[at:end])), None)
        pieces.append(literal(goal[at]) if end is None else f"{{{roles}}}")
        at, roles = (at + 1, roles) if end is None else (end, roles + 1)
    return {" ".join(pieces)}


def goal_atom(shape: str, roles: list[Entity]) -> Atom:
    """A thing that a goal names twice is one role, which makes it a goal of another shape."""
    distinct = {role.traits: role for role in roles}.values()
    numbers = {role.traits: f"{{{number}}}" for number, role in enumerate(distinct)}
    return Atom(shape.format(*[numbers[role.traits] for role in roles]), tuple(distinct))
