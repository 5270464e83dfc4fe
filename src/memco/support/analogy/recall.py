"""Finds the precedents whose goals are most like the one at hand, without going through them all."""

from collections import defaultdict
from heapq import nsmallest
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from memco.local.claims import Claim, Votes
from memco.local.precedents.claims import Precedent, Wording, topic
from memco.reading.phrases.codes import Codes
from memco.support.knowledge import Knowledge

_COMPARED = 200  # wordings that are set beside a goal: those that share its rarest pairs of words
_RECALLED = 40  # precedents
_APART = 0.4  # the share of words in which two goals of one task may differ


class _Wordings:
    def __init__(self) -> None:
        self._having: dict[tuple[int, int], set[Codes]] = defaultdict(set)

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Wording):
            for pair in pairwise((0, *claim.goal)):
                self._having[pair].add(claim.goal)

    def near(self, goal: Codes) -> list[Codes]:
        found: set[Codes] = set()
        for goals in sorted(filter(None, map(self._having.get, pairwise((0, *goal)))), key=len):
            if len(found) < _COMPARED:
                found |= goals
        ranked = nsmallest(_RECALLED, [(Levenshtein.normalized_distance(each, goal), each) for each in found])
        return [each for distance, each in ranked if distance <= _APART]


def recall(goal: Codes, knowledge: Knowledge) -> list[Precedent]:
    """The nearest goals first and, of one goal's precedents, those that have won most often."""
    wordings = knowledge.pooled.view(_Wordings).near(goal)
    found: list[Precedent] = []
    for wording, page in zip(wordings, knowledge.pooled_pages(map(topic, wordings)), strict=True):
        ranked = [(-page[each].support, len(each.beats), each) for each in page.about(Precedent, wording)]
        found += [each for *_, each in nsmallest(_RECALLED - len(found), ranked)]
    return found
