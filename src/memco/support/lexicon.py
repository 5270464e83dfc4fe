"""The counts of what goals' words have gone with, arranged for guessing."""

from collections import Counter, defaultdict

from memco.digests import digest
from memco.local.claims import Casting, Claim, Denotes, Heard, Offered, Outline, Spoken, Suggests, Votes
from memco.local.meanings import ANY_WORD, Use, word_class
from memco.reading.phrases.codes import code

_SELDOM = 3  # goals that have had a rare word
_VARIED = 0.02  # rare words a goal, from which a new one is no surprise


class Lexicon:
    """A view of the page of meanings. Outlines go by their digests, and words by their codes."""

    def __init__(self) -> None:
        self.outlines: dict[str, Outline] = {}
        self.uses: set[Use] = set()
        self.tasks: dict[int, Counter[str]] = defaultdict(Counter)
        self.kinds: dict[tuple[int, Use], Counter[str]] = defaultdict(Counter)
        self.casts: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        self.cast: set[str] = set()
        self.heard: Counter[int] = Counter()
        self.wins: Counter[str] = Counter()
        """Of the outlines that have each template."""
        self.spoken: dict[tuple[int, int], set[str]] = defaultdict(set)
        """The templates whose verbs goals have had between two words."""
        self.offered: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        """For each template that was listed and not taken, the kinds in its slots."""

    @property
    def is_varied(self) -> bool:
        """Whether there are rare words enough to expect more. One that every goal has had is not rare."""
        goals = self.tasks[ANY_WORD].total()
        return sum(times for times in self.heard.values() if times <= min(_SELDOM, goals // 4)) > _VARIED * goals

    def tasks_of(self, word: str) -> Counter[str]:
        return self.tasks.get(code(word)) or Counter()

    def times_heard(self, word: str) -> int:
        """In won goals, other than as the name of one of their things. Now and then it is mistaken for another."""
        return self.heard[word_class(word)]

    def count(self, claim: Claim, votes: Votes) -> None:
        match claim:
            case Denotes():
                self.uses.add(use := Use(claim.template, claim.slot))
                self.kinds[claim.word, use][claim.kind] += votes.support
            case Suggests():
                self.tasks[claim.word][claim.outline] += votes.support
            case Heard():
                self.heard[claim.word] += votes.support
            case Casting():
                self.cast.add(claim.kind)
                self.casts[claim.outline, claim.role][claim.kind] += votes.support
            case Outline() if votes.support:
                self.outlines[digest(claim, 4)] = claim
                self.wins.update(dict.fromkeys([step.template for step in claim.steps], votes.support))
            case Spoken():
                self.spoken[claim.before, claim.after].add(claim.template)
            case Offered():
                self.offered[claim.template][claim.slot, claim.kind] += votes.support
