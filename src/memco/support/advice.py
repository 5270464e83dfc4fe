"""Advice, and how selected records are composed into a few lines."""

import re
from collections.abc import Sequence

from msgspec import Struct

from memco.episodes import Action
from memco.promotion.records import Record
from memco.settings import Facet
from memco.support.candidates import Section
from memco.support.selection import Ranked

_PIECE = re.compile(r"[A-Za-z]{1,5}|\S")
_BYTES_A_TOKEN = 4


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


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer and errs high."""
    return max(len(_PIECE.findall(text)), len(text.encode()) // _BYTES_A_TOKEN) + 1


def compose(lead: str, selected: Sequence[Ranked], budget: int) -> str:
    """The lead and then whole lines, by rank while they fit. Records that say the same thing get one line."""
    if lead and (budget := budget - count_tokens(lead)) < 0:
        return ""
    lines: dict[str, int] = {}
    said: set[object] = set()
    for _, _, candidate in selected:
        is_plan = candidate.section == Section.WORKFLOW
        point = candidate.act if is_plan else (candidate.known.claim.record_kind, candidate.things)
        if point not in said and candidate.line not in lines and (cost := count_tokens(candidate.line)) <= budget:
            said.add(point)
            lines[candidate.line] = candidate.section
            budget -= cost
    return "\n".join([lead] * bool(lead) + sorted(lines, key=lines.__getitem__))
