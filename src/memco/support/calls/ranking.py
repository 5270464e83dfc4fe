"""Which call comes next, from the counts of what has followed each sign. These statistics only rank tools."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from math import exp, log, log1p, sqrt

from memco.local.calls.claims import STOP, Cue
from memco.local.calls.conversation import UNUSED_SIGN, WORD_SIGN
from memco.local.claims import Claim, Votes
from memco.reading.tools.wording import name_words, stem
from memco.support.confidence import next_win

_UNWON = 0.25  # what a call counts for in an episode that was not won, and only once, since such episodes go in circles
_PRIOR = 4  # calls that a sign must have been seen with to count as much as what is expected without it
_PLENTY = 10  # calls beyond which a sign grows no weightier: most logs repeat their tasks, so more is seldom new
# The weights of the evidence, fitted by likelihood on half the tasks of two sets of logs, and rounded.
_CUSTOM = 0.4  # how often a tool is called, here and anywhere
_NAME = 1.7  # the user has said the words of its name
_UNUSED = 2.0  # the forms of the user's unused values, after any call
_SIGNS = 1.2  # each of: the team's signs after this call, the agent's own, and the user's words after any call
_WORDS_HERE = 0.4  # the user's words after this call

Row = dict[str, float]
Place = str | None
"""The call before, or None for any."""

_NONE: Counter[str] = Counter()


class Cues:
    """A view of a page: by the call before and the sign, how often each tool came next."""

    def __init__(self) -> None:
        self._weighed: dict[tuple[Place, str], Row] = {}
        self._digested: dict[tuple[Place, str], tuple[float, list[tuple[str, float]]]] = {}
        self._outcomes: dict[tuple[str, str, bool], Counter[str]] = {}
        self.novelties: Counter[tuple[str, str]] = Counter()
        """For each pair of calls, the words that just one win has had there."""

    def count(self, claim: Claim, votes: Votes) -> None:
        if not isinstance(claim, Cue):
            return
        sign, after, tool = claim.sign, claim.after, claim.tool
        for key in ((after, sign), (None, sign)):
            row = self._weighed.setdefault(key, {})
            row[tool] = row.get(tool, 0) + (votes.times if claim.won else _UNWON * votes.support)
            self._digested.pop(key, None)
        if (counts := self._outcomes.get((after, sign, claim.won))) is None:
            counts = self._outcomes[after, sign, claim.won] = Counter()
        if claim.won and sign.startswith(WORD_SIGN):
            self.novelties[after, tool] += (counts[tool] + votes.times == 1) - (counts[tool] == 1)
        counts[tool] += votes.times

    def seen(self, after: str, sign: str = "") -> float:
        return sum(self._weighed.get((after, sign), {}).values())

    def followed(self, after: str, sign: str = "", *, won: bool = True) -> Counter[str]:
        return self._outcomes.get((after, sign, won), _NONE)

    def rank(self, tools: Collection[str], after: str, signs: Sequence[str], words: Collection[str], own: "Cues") -> Row:
        """The chance of each tool, and of no call. Each sign multiplies it by how much it has favoured the tool."""
        options = [STOP, *tools]
        anywhere = _smoothed(self._weighed.get((None, ""), {}), dict.fromkeys(options, 1 / len(options)))
        here = _smoothed(self._weighed.get((after, ""), {}), anywhere)
        scores = {tool: _CUSTOM * log(here[tool] * anywhere[tool]) + _NAME * _named(tool, words) for tool in options}
        self._weigh(scores, _SIGNS, after, filter(None, signs), here)
        self._weigh(scores, _WORDS_HERE, after, words, here)
        self._weigh(scores, _SIGNS, None, words, anywhere)
        self._weigh(scores, _UNUSED, None, [sign for sign in signs if sign.startswith(UNUSED_SIGN)], anywhere)
        if own.seen(after) < self.seen(after):
            own._weigh(scores, _SIGNS, after, signs, here)
        best = max(scores.values())
        odds = {tool: exp(score - best) for tool, score in scores.items()}
        total = sum(odds.values())
        return {tool: each / total for tool, each in odds.items()}

    def record(self, tool: str, after: str, signs: Iterable[str]) -> float:
        """How dependably the best of these signs has led to this tool in wins."""
        rows = [self.followed(after, sign) for sign in signs]
        return max([next_win(row[tool], row.total()) for row in rows if tool in row], default=0.0)

    def _weigh(self, scores: Row, weight: float, place: Place, signs: Iterable[str], expected: Row) -> None:
        """Signs say much the same, so n of them count as the root of n."""
        keys = [key for sign in signs if (key := (place, sign)) in self._weighed]
        for key in keys:
            purity, counts = self._digested.get(key) or self._digest(key)
            share = weight * purity / sqrt(len(keys))
            for tool, count in counts:
                if tool in expected:
                    scores[tool] += share * log1p(count / expected[tool])

    def _digest(self, key: tuple[Place, str]) -> tuple[float, list[tuple[str, float]]]:
        """A sign counts by how far it has favoured one tool."""
        row = self._weighed[key]
        total = sum(row.values())
        scale = min(1, _PLENTY / total) / _PRIOR
        self._digested[key] = max(row.values()) / (total + 1), [(tool, count * scale) for tool, count in row.items()]
        return self._digested[key]


def _smoothed(counts: Mapping[str, float], expected: Row) -> Row:
    total = sum([counts.get(tool, 0) for tool in expected]) + _PRIOR
    return {tool: (counts.get(tool, 0) + _PRIOR * share) / total for tool, share in expected.items()}


def _named(tool: str, words: Collection[str]) -> float:
    """The share of the words of a tool's name that the user has said."""
    parts = _name_signs(tool)
    return len(parts.intersection(words)) / len(parts) if parts else 0.0


@lru_cache(maxsize=4096)
def _name_signs(tool: str) -> frozenset[str]:
    return frozenset([WORD_SIGN + stem(word) for word in name_words(tool)])
