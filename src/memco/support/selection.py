"""Ranks candidates by state, phase and goal, and takes a bounded few from each memory."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memco.promotion.admission import rate
from memco.reading.forms import Entity
from memco.settings import Facet, Settings
from memco.support.candidates import Candidate

_ADJUSTMENT = 0.05  # evidence and bindability settle ties, and never outweigh a facet


class Ranked(NamedTuple):
    score: float
    facets: dict[Facet, float]
    candidate: Candidate


def select(candidates: Iterable[Candidate], roles: Sequence[Entity], settings: Settings) -> list[Ranked]:
    """The best of each facet and then the rest by rank, from local and global memory separately. Best first."""
    ranked = sorted([_rank(candidate, roles, settings) for candidate in candidates], key=lambda each: -each.score)
    if len(ranked) <= settings.max_entries:
        return ranked
    chosen: set[int] = set()
    for shared in (False, True):
        own = [index for index, each in enumerate(ranked) if each.candidate.known.is_global == shared]
        leaders = [_leader(facet, own, ranked) for facet in settings.facets] if own else []
        chosen.update(list(dict.fromkeys([*leaders, *own]))[: settings.max_entries])
    return [ranked[index] for index in sorted(chosen)]


def _leader(facet: Facet, among: list[int], ranked: list[Ranked]) -> int:
    return max(among, key=lambda index: ranked[index].facets[facet])


def _rank(candidate: Candidate, roles: Sequence[Entity], settings: Settings) -> Ranked:
    served = sum([any(thing.fills(role) for thing in candidate.things) for role in roles])
    facets: dict[Facet, float] = {
        "state": float(candidate.present),
        "phase": float(candidate.due),
        "goal": served / len(roles) if roles else float(candidate.due),
    }
    relevance = sum([facets[facet] for facet in settings.facets]) / len(facets)
    return Ranked(relevance + _ADJUSTMENT * (rate(candidate.known.votes) + bool(candidate.act)), facets, candidate)
