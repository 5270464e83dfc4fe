"""What had been seen when a choice was made, as features that mean the same in episodes about other things."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from memco.local.precedents.story import Deed
from memco.reading.phrases.codes import Codes, code, numbers, words_of
from memco.reading.phrases.sight import Passage

_RECENT = 2  # replies whose wording counts
_MEASURED = 256  # and whose numbers do
_COMPARED = 4  # numbers of a goal, and things with readings


def cues(goal: Passage, deeds: Sequence[Deed]) -> Codes:
    """A comparison of numbers has a negative code, and a pair of neighbouring words a positive one."""
    pairs = {abs(code(str(pair))) for deed in deeds[-_RECENT:] for pair in pairwise(deed.reply.codes)}
    return tuple(sorted(pairs | {-abs(code(each)) for each in _comparisons(goal, deeds[-_MEASURED:])}))


def _comparisons(goal: Passage, deeds: Sequence[Deed]) -> Iterator[str]:
    """The last reading against each number of the goal, and the readings of the goal's things against each other."""
    taken = list(_readings(deeds))
    series: dict[tuple[str, Codes], list[float]] = defaultdict(list)
    for template, name, reading in taken:
        series[template, name].append(reading)
    for *_, last in taken[-1:]:
        yield from (f"{at} {last > number}" for at, number in enumerate(goal.numbers[:_COMPARED]))
    for (template, one), (same, other) in combinations(list(series)[-_COMPARED:], 2):
        first, second = _position(goal, one, other), _position(goal, other, one)
        lead = sum(a - b for a, b in zip(series[template, one], series[same, other], strict=False))
        if template == same and first is not None and second is not None and lead:
            yield f"{template} {(lead > 0) == (first < second)}"


def _readings(deeds: Sequence[Deed]) -> Iterator[tuple[str, Codes, float]]:
    """The first number in a reply about a thing, unless the command had it too."""
    for deed in deeds:
        if deed.act and deed.names and deed.reply.numbers:
            own = numbers(deed.act.text)
            found = [number for number in deed.reply.numbers if number not in own]
            yield from ((deed.act.template, deed.names[-1], number) for number in found[:1])


def _position(goal: Passage, name: Codes, other: Codes) -> int | None:
    """Where the goal has a word that tells one name from another."""
    own = words_of(name) - words_of(other)
    return next((at for at, word in enumerate(goal.codes) if word in own), None)
