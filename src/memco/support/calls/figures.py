"""What the numbers in the last reply say of the next call. Most say nothing, so they are not weighed as signs are."""

from collections.abc import Sequence

from memco.local.calls.figures import Figure
from memco.support.calls.ranking import Cues, Query, Row
from memco.support.confidence import DOUBT, next_win

_CHANCE = 0.001  # that a number has gone with one call by luck alone, below which it is taken to decide
_LIKE = 0.75  # the share of a request's known words that must have led to a tool, for a number to decide on it
_NEAR = 2  # powers of two within which a size is nothing new


def deciding(figures: Sequence[Figure], cues: Cues, query: Query) -> dict[str, str]:
    """The signs that have always led to one tool, too often for chance and on like requests, and that tool."""
    after = query.after
    usual, found = cues.at(after).won, dict[str, str]()
    for sign in [sign for figure in figures for sign in figure.signs] if len(usual) > 1 else ():
        if len(won := cues.at(after, sign).won) == 1:
            [(tool, times)] = won.items()
            if (usual[tool] / sum(usual.values())) ** times < _CHANCE and _is_like(tool, cues, query):
                found[sign] = tool
    return found


def _is_like(tool: str, cues: Cues, query: Query) -> bool:
    """A number may only stand for some other task that always met the same data."""
    known = [won for word in query.words if (won := cues.at(query.after, word).won)]
    return sum(tool in won for won in known) >= _LIKE * len(known)


def favouring(tools: set[str], odds: Row) -> Row:
    """A tool on which the deciding numbers agree changes places with the likeliest, however rare it is."""
    if len(tools) != 1 or not tools <= odds.keys():
        return odds
    [tool], best = tools, max(odds, key=odds.__getitem__)
    return odds | {tool: odds[best], best: odds[tool]}


def ceiling(tool: str, figures: Sequence[Figure], cues: Cues, query: Query) -> float:
    """The most confidence that they leave. Where other signs have missed, the misses may all lie with one number."""
    if not figures:
        return 1.0
    misses = cues.record(tool, query.after, [*query.signs, *query.words]).against
    limits = [DOUBT for figure in figures if _is_new(figure, query.after, cues)]
    for won in [cues.at(query.after, sign).won for figure in figures for sign in figure.signs] if misses else ():
        if others := min(sum(won.values()) - (hits := won.get(tool, 0)), misses):
            limits.append(next_win(hits, hits + others))
    return min(limits, default=1.0)


def _is_new(figure: Figure, after: str, cues: Cues) -> bool:
    """Whether this place has held numbers, but never one on this side of zero or of about this size."""
    nearby = (figure._replace(size=figure.size + step) for step in sorted(range(-_NEAR, _NEAR + 1), key=abs))
    if cues.at(after, figure.signs[0]).won:
        return not any(cues.at(after, each.signs[1]).won for each in nearby)
    return any(cues.at(after, figure._replace(side=side).signs[0]).won for side in (-1, 0, 1))
