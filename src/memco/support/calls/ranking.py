"""Which call comes next, from the counts of what has followed each sign. These statistics only rank tools."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from math import exp, log, log1p, sqrt
from typing import NamedTuple

from memco.local.calls.claims import STOP, Cue
from memco.local.calls.conversation import UNUSED_SIGN, sort_of
from memco.local.claims import Claim, Votes
from memco.local.pages import Page
from memco.promotion.wilson import lower_bound
from memco.reading.tools.wording import name_words, stem
from memco.support.confidence import next_win

_UNWON = 0.25  # what an episode that was not won counts for, however often it made the call
_ALL_UNWON = 2  # and all of them together, so that they fill gaps in the wins and never outvote them
_PRIOR = 4  # calls that a sign must have been seen with to count as much as what is expected without it
_PLENTY = 10  # calls beyond which a sign grows no weightier: most logs repeat their tasks, so more is seldom new
# The weights of the evidence, fitted by likelihood on half the tasks of two sets of logs, and rounded.
_CUSTOM = 0.4  # how often a tool is called, here and anywhere
_NAME = 0.7  # the user has said a word of its name that no other tool has
_UNUSED = 2.0  # the forms of the user's unused values, after any call
_WORDS_HERE = 0.5  # the user's words after this call; after any call they weigh 1, as the other signs do
_RULE = 2.0  # not fitted: one sign that settles the matter must outweigh many that say little
SETTLED = 0.7  # the bound from which a record is a rule: seven times out of seven, or eleven of twelve

Row = dict[str, float]
Place = str | None
"""The call before, or None for any."""


class Query(NamedTuple):
    """`words` maps the signs of the user's plain words to the words. `said` has the classes of all their words."""

    after: str
    signs: Sequence[str]
    words: Mapping[str, str]
    said: set[str]


class _Summary(NamedTuple):
    """`purity` is how far the sign has favoured one tool, and `rule` is the tool if the wins have settled it."""

    counts: Row
    total: float
    purity: float
    rule: str | None


class Tally:
    """How often each tool came next, while one sign held."""

    __slots__ = ("_summary", "unwon", "won")

    def __init__(self) -> None:
        self.won: dict[str, int] = {}
        self.unwon: dict[str, int] = {}
        self._summary: _Summary | None = None

    def add(self, tool: str, votes: Votes, *, won: bool) -> None:
        counts, self._summary = self.won if won else self.unwon, None
        counts[tool] = counts.get(tool, 0) + (votes.times if won else votes.support)

    @property
    def summary(self) -> _Summary:
        if self._summary is None:
            weight = min(_UNWON, _ALL_UNWON / (sum(self.unwon.values()) or 1))
            tools = sorted(self.won.keys() | self.unwon.keys())
            counts = {tool: self.won.get(tool, 0) + weight * self.unwon.get(tool, 0) for tool in tools}
            total = sum(counts.values())
            wins, best = sum(self.won.values()), max(self.won, key=self.won.__getitem__, default=None)
            rule = best if best is not None and is_settled(Votes(self.won[best], wins - self.won[best])) else None
            self._summary = _Summary(counts, total, max(counts.values(), default=0) / (total + 1), rule)
        return self._summary


_NONE = Tally()


class Cues:
    """A view of a page: by the call before and the sign, how often each tool came next.

    Most signs are rare words, so none is tallied until it is asked about.
    """

    reads = Cue
    _followed: tuple[bool | None, ...] = (True,)
    """The outcomes that count as wins."""

    def begin(self, page: Page) -> None:
        self._page, self._tallied = page, set[str]()
        self._tallies: dict[tuple[Place, str], Tally] = defaultdict(Tally)
        self.has_unlabelled = any(cue.won is None for cue in page.about(Cue, ""))

    def count(self, claim: Claim, votes: Votes) -> None:
        if not isinstance(claim, Cue):
            return
        self.has_unlabelled |= claim.won is None
        if claim.sign in self._tallied:
            self._tally(claim, votes)
        if claim.won in self._followed and "novelties" in vars(self):
            wins = self._wins(claim)
            self.novelties[claim.after, claim.tool, sort_of(claim.sign)] += (wins == 1) - (wins - votes.times == 1)

    @cached_property
    def novelties(self) -> Counter[tuple[str, str, str]]:
        """For each pair of calls and sort of sign, the signs that just one win has had there."""
        once = [cue for cue, votes in self._page.having(Cue) if votes.times == 1 and cue.won in self._followed]
        once = [cue for cue in once if self._wins(cue) == 1] if len(self._followed) > 1 else once
        return Counter([(cue.after, cue.tool, sort_of(cue.sign)) for cue in once])

    def at(self, after: Place, sign: str = "") -> Tally:
        if sign not in self._tallied:
            self._tallied.add(sign)
            for cue in self._page.about(Cue, sign):
                self._tally(cue, self._page[cue])
        return self._tallies.get((after, sign), _NONE)

    def rank(self, tools: Sequence[str], query: Query, own: "Cues") -> Row:
        """The chance of each tool, and of no call. Each sign multiplies it by how much it has favoured the tool."""
        after, signs, words, said = query
        anywhere = _smoothed(self.at(None).summary.counts, dict.fromkeys([STOP, *tools], 1 / (len(tools) + 1)))
        here = _smoothed(self.at(after).summary.counts, anywhere)
        scores = {tool: _CUSTOM * log(here[tool] * anywhere[tool]) for tool in here}
        names = _names(tuple(tools))
        for named in [names[word] for word in sorted(names.keys() & said)]:
            for tool in named:
                scores[tool] += _NAME / sqrt(len(named))
        self._weigh(scores, 1, after, filter(None, signs), here)
        self._weigh(scores, _WORDS_HERE, after, words, here)
        self._weigh(scores, 1, None, words, anywhere)
        self._weigh(scores, _UNUSED, None, [sign for sign in signs if sign.startswith(UNUSED_SIGN)], anywhere)
        if own.at(after).summary.total < self.at(after).summary.total:
            own._weigh(scores, 1, after, signs, here)
        for tool in (own.rules(query) or self.rules(query)) & scores.keys():
            scores[tool] += _RULE
        return _chances(scores)

    def rules(self, query: Query) -> set[str]:
        """What the signs have led to as a rule, those without exception first.

        A word is a rule only in a request that has no new one.
        """
        after, signs, words, _ = query
        usual = words if all(self.at(after, word).won for word in words) else ()
        tallies = [self.at(after, sign) for sign in (*signs, *usual)]
        rules = [(rule, len(each.won) == 1) for each in tallies if (rule := each.summary.rule) is not None]
        return {rule for rule, is_unbroken in rules if is_unbroken} or {rule for rule, _ in rules}

    def record(self, tool: str, after: str, signs: Iterable[str]) -> Votes:
        """In wins, how often the most dependable of these signs led to this tool, and how often elsewhere."""
        rows = [row for sign in signs if tool in (row := self.at(after, sign).won)]
        best = max([(row[tool], sum(row.values())) for row in rows], key=lambda each: next_win(*each), default=(0, 0))
        return Votes(best[0], best[1] - best[0])

    def _tally(self, cue: Cue, votes: Votes) -> None:
        for place in (cue.after, None):
            self._tallies[place, cue.sign].add(cue.tool, votes, won=cue.won in self._followed)

    def _wins(self, cue: Cue) -> int:
        return sum([self._page[Cue(cue.sign, cue.after, cue.tool, won)].times for won in self._followed])

    def _weigh(self, scores: Row, weight: float, place: Place, signs: Iterable[str], expected: Row) -> None:
        """Signs say much the same, so n of them count as the root of n."""
        known = [tally.summary for sign in signs if (tally := self.at(place, sign)) is not _NONE]
        for counts, total, purity, _ in known:
            share, scale = weight * purity / sqrt(len(known)), min(1, _PLENTY / total) / _PRIOR
            for tool, count in counts.items():
                if tool in expected:
                    scores[tool] += share * log1p(scale * count / expected[tool])


class Customs(Cues):
    """The same, with episodes of unknown outcome counted among the wins. It says what is usual, not what is right."""

    _followed = (True, None)


def is_settled(votes: Votes) -> bool:
    return lower_bound(votes.support, votes.against) >= SETTLED


def _smoothed(counts: Mapping[str, float], expected: Row) -> Row:
    total = sum([counts.get(tool, 0) for tool in expected]) + _PRIOR
    return {tool: (counts.get(tool, 0) + _PRIOR * share) / total for tool, share in expected.items()}


def _chances(scores: Row) -> Row:
    best = max(scores.values())
    odds = {tool: exp(score - best) for tool, score in scores.items()}
    total = sum(odds.values())
    return {tool: each / total for tool, each in odds.items()}


@lru_cache(maxsize=256)
def _names(tools: tuple[str, ...]) -> dict[str, list[str]]:
    """By the class of a word, the tools that have it in their names."""
    names: dict[str, list[str]] = {}
    for tool in tools:
        for word in set(map(stem, name_words(tool))):
            names.setdefault(word, []).append(tool)
    return names
