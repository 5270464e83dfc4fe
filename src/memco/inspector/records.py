"""Records, with their standing and the episodes behind them."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Literal

from msgspec import Struct, structs

from memco import audit
from memco.errors import InputError
from memco.inspector.listing import PAGE, Listing, clipped, matches, page_of
from memco.inspector.view import View
from memco.promotion.admission import evidence
from memco.promotion.records import Record
from memco.store.catalogue import Summary

Standing = Literal["admitted", "candidates", "blocked"]
Order = Literal["kind", "bound", "votes"]
Side = Literal["for", "against"]

_ROW = 600  # characters of a record in a list
_FORGOTTEN = "No memory holds this record now. It stays blocked, should it be learned again."
_RANKS: dict[Order, Callable[[Record], Any]] = {
    "kind": lambda record: (record.kind != "workflow", record.kind),  # workflows say most about a team, so they lead
    "bound": lambda record: -record.bound,
    "votes": lambda record: -record.support - record.against,
}


class Records(Struct, frozen=True):
    """`kinds` counts those of each kind that have the words."""

    records: Listing[Record]
    kinds: dict[str, int]


class Case(Struct, frozen=True):
    """Why a record is in or out."""

    record: Record
    agent: str | None
    admitted: bool
    reason: str


def listing(
    view: View, standing: Standing, agent: str | None, kind: str, words: Sequence[str], order: Order, start: int
) -> Records:
    """An agent's own records, or with no agent, those of one standing."""
    found = [each for each in view.kept(_records, standing, agent) if matches(f"{each.text} {each.key}", words)]
    shown = page_of(sorted([each for each in found if kind in ("", each.kind)], key=_RANKS[order]), start)
    rows = [structs.replace(each, text=clipped(each.text, _ROW)) for each in shown.items]
    return Records(Listing(rows, start, shown.total), Counter(each.kind for each in found))


def case(view: View, key: str, agent: str | None) -> Case:
    why = view.kept(_verdict, key, agent)
    record = structs.replace(why.record, text=clipped(why.record.text))
    return Case(record, why.page.owner or None, why.admitted, why.reason)


def voters(view: View, key: str, agent: str | None, side: Side, start: int) -> Listing[Summary]:
    """The latest first. Reading stops once the page is full, and the record's own count then stands for the total."""
    why, field = view.kept(_verdict, key, agent), "support" if side == "for" else "against"
    ballots = view.catalogue.ballots(why.page, why.claim)
    wanted = start + PAGE + 1
    ids = list(islice((id for id, votes in ballots if getattr(evidence(votes, why.claim), field)), wanted))
    total = len(ids) if len(ids) < wanted else max(getattr(why.record, field), wanted)
    return Listing(view.catalogue.summaries(ids[start : start + PAGE]), start, total)


def _records(view: View, standing: Standing, agent: str | None) -> list[Record]:
    if agent is not None or standing == "admitted":
        return view.team.records(agent)
    return view.team.candidates() if standing == "candidates" else _blocked(view)


def _blocked(view: View) -> list[Record]:
    shared = {each.key: each for each in view.kept(_records, "candidates", None)}
    return [shared.get(key) or _local(view, key) for key in view.team.blocked()]


def _local(view: View, key: str) -> Record:
    try:
        return _verdict(view, key, None).record
    except InputError:
        return Record(key, key.partition("-")[0], _FORGOTTEN, 0, 0, 0.0, "local", blocked=True)


def _verdict(view: View, key: str, agent: str | None) -> audit.Verdict:
    return audit.verdict(view.memory, key, agent)
