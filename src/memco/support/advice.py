"""Advice, and how selected records are composed into a few lines."""

import re
from collections.abc import Sequence
from enum import Enum
from math import inf

from msgspec import Struct

from memco.episodes import Action
from memco.promotion.records import Record
from memco.reading.forms import UNBOUND, Atom
from memco.settings import Facet, Settings
from memco.support.selection import Ranked

_PIECE = re.compile(r"[A-Za-z]{1,5}|\S")
_BYTES_A_TOKEN = 4
_FIRM = 0.5  # one sign that this time is different leaves less confidence than this


class Entry(Struct, frozen=True):
    """A record that advice drew on. `bindings` maps the goal's words to the things that fill them."""

    record: Record
    score: float
    facets: dict[Facet, float]
    bindings: dict[str, str]


class Advice(Struct, frozen=True):
    """`text` is empty and `action` is None when nothing applies."""

    text: str = ""
    action: Action | None = None
    confidence: float = 0.0
    sure: bool = False
    entries: tuple[Entry, ...] = ()


def is_sure(act: Atom, action: Action | None, confidence: float, settings: Settings) -> bool:
    """Only of a whole action, and never with no confidence at all, whatever the threshold."""
    return action is not None and UNBOUND not in act.args and confidence > 0 and confidence >= settings.sure_threshold


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer and errs high."""
    return max(len(_PIECE.findall(text)), len(text.encode()) // _BYTES_A_TOKEN) + 1


class Tone(Enum):
    """How an action is put. The wording was tried on a 1.7B model, which passes over a mere hint two times in five."""

    TENTATIVE = "Next: {0}"
    FIRM = 'Your action now must be exactly "{0}"'
    INSISTENT = 'Important: you must {0} now. Reply only with "{0}".'
    LATER = "When a call is due: {0}"


def tone_for(action: Action | None, confidence: float, *, was_passed_over: bool) -> Tone:
    """Only a whole command that will likely lead to a win is given firmly."""
    if not isinstance(action, str) or confidence <= _FIRM:
        return Tone.TENTATIVE
    return Tone.INSISTENT if was_passed_over else Tone.FIRM


def compose(action: str, tone: Tone, selected: Sequence[Ranked], settings: Settings) -> str:
    """Whole lines, by rank while they fit, and last the action, where a model heeds it most.

    Records that say the same thing get one line. An action that is insisted on stands alone.
    """
    if count_tokens(tone.value.format(action)) > settings.token_budget:
        tone = Tone.TENTATIVE
    last, is_fixed = action and tone.value.format(action), settings.selection == "fixed"
    budget = inf if is_fixed else settings.token_budget
    if last and (budget := budget - count_tokens(last)) < 0:
        return ""
    lines: dict[str, int] = {}
    said: set[object] = set()
    for _, _, candidate in selected if is_fixed or tone != Tone.INSISTENT else ():
        if (
            candidate.point not in said
            and candidate.line not in lines
            and (cost := count_tokens(candidate.line)) <= budget
        ):
            said.add(candidate.point)
            lines[candidate.line] = candidate.section
            budget -= cost
    return "\n".join(sorted(lines, key=lines.__getitem__) + [last] * bool(last))
