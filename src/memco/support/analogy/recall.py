"""Finds the precedents whose goals are most like the one at hand, without going through them all."""

from collections import defaultdict
from heapq import nsmallest
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from memco.local.claims import Claim, Votes
from memco.local.precedents.claims import Precedent, Wording, topic
from memco.reading.phrases.codes import Codes
from memco.support.knowledge import Knowledge

_COMPARED = 200  # wordings that are set beside a goal: those that share its rarest pairs of words
_RECALLED = 40  # precedents
_APART = 0.4  # the share of words in which two goals of one task may differ
_OFFSET = 1 << 17  # more than any code is below zero


class _Wordings:
    """Each goal is also spelled with a character a word. Those sort alike, and are far quicker to compare."""

    reads = Wording

    def __init__(self) -> None:
        self._goals: dict[str, Codes] = {}
        self._having: dict[tuple[int, int], list[str]] = defaultdict(list)

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Wording) and (spelled := _spell(claim.goal)) not in self._goals:
            self._goals[spelled] = claim.goal
            for pair in set(pairwise((0, *claim.goal))):
                self._having[pair].append(spelled)

    def near(self, goal: Codes) -> list[Codes]:
        found: set[str] = set()
        for goals in sorted(filter(None, map(self._having.get, pairwise((0, *goal)))), key=len):
            if len(found) < _COMPARED:
                found.update(goals)
        scored = process.extract_iter(_spell(goal), found, scorer=Levenshtein.normalized_distance)
        ranked = nsmallest(_RECALLED, [(distance, each) for each, distance, _ in scored])
        return [self._goals[each] for distance, each in ranked if distance <= _APART]


def _spell(goal: Codes) -> str:
    return "".join([chr(code + _OFFSET) for code in goal])


def recall(goal: Codes, knowledge: Knowledge) -> list[Precedent]:
    """The nearest goals first and, of one goal's precedents, those that have won most often."""
    wordings = knowledge.pooled.view(_Wordings).near(goal)
    found: list[Precedent] = []
    for wording, page in zip(wordings, knowledge.pooled_pages(map(topic, wordings)), strict=True):
        ranked = [(-page[each].support, len(each.beats), each) for each in page.about(Precedent, wording)]
        found += [each for *_, each in nsmallest(_RECALLED - len(found), ranked)]
    return found
