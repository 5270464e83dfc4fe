"""Ranks candidates by state, phase and goal, and takes a bounded few from each memory."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memco.promotion.admission import rate
from memco.reading.forms import Entity
from memco.settings import Facet, Settings
from memco.support.candidates import Candidate, regardless
from memco.support.knowledge import Knowledge

_ADJUSTMENT = 0.05  # evidence and bindability settle ties, and never outweigh a facet


class Ranked(NamedTuple):
    score: float
    facets: dict[Facet, float]
    candidate: Candidate


def select(
    candidates: Iterable[Candidate], roles: Sequence[Entity], query: Sequence[str], settings: Settings
) -> list[Ranked]:
    """The best of each facet and then the rest by rank, from local and global memory separately. Best first."""
    found = list(candidates)
    facets = [_facets(candidate, roles) for candidate in found]
    used = () if settings.similarity else settings.facets
    relevance: Sequence[float] = [sum([each[facet] for facet in used]) / len(each) for each in facets]
    if settings.similarity and found:
        relevance = settings.similarity("\n".join(query), [candidate.line for candidate in found])
    ranked = sorted(map(_ranked, relevance, facets, found), key=lambda each: -each.score)
    if len(ranked) <= settings.max_entries:
        return ranked
    chosen: set[int] = set()
    for shared in (False, True):
        own = [index for index, each in enumerate(ranked) if each.candidate.known.is_global == shared]
        leaders = [_leader(facet, own, ranked) for facet in used] if own else []
        chosen.update(list(dict.fromkeys([*leaders, *own]))[: settings.max_entries])
    return [ranked[index] for index in sorted(chosen)]


def padding(knowledge: Knowledge, roles: tuple[Entity, ...] = ()) -> list[Candidate]:
    """What fills the places of a fixed selection, whether or not it applies."""
    return list(regardless(knowledge, roles)) if knowledge.settings.selection == "fixed" else []


def _leader(facet: Facet, among: list[int], ranked: list[Ranked]) -> int:
    return max(among, key=lambda index: ranked[index].facets[facet])


def _facets(candidate: Candidate, roles: Sequence[Entity]) -> dict[Facet, float]:
    served = sum([any(thing.fills(role) for thing in candidate.things) for role in roles])
    return {
        "state": float(candidate.present),
        "phase": float(candidate.due),
        "goal": served / len(roles) if roles else float(candidate.due),
    }


def _ranked(relevance: float, facets: dict[Facet, float], candidate: Candidate) -> Ranked:
    return Ranked(relevance + _ADJUSTMENT * (rate(candidate.known.votes) + bool(candidate.act)), facets, candidate)
