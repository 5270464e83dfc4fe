"""What an episode shows about calls that fail, and about what gets them to work."""

from collections.abc import Iterator, Sequence

from memco.local.calls.claims import ANY_ERROR, UNLABELLED, WON, Need, Remedy, Symptomatic, Trouble, Usage, Worked
from memco.local.calls.conversation import Turn
from memco.local.calls.outcomes import Retry, label, nature, retries
from memco.local.conditions import Vote

_EARLIER = 12  # tools that a call is counted as following, so that a long episode casts no more votes for each


def symptoms(turns: Sequence[Turn], *, won: bool | None) -> Iterator[Vote]:
    for turn in turns:
        if _is_settled(turn, won):
            yield Symptomatic(turn.tool, turn.reply.kind), turn.failed
            if kind := nature(turn.reply):
                yield Symptomatic(turn.tool, kind), turn.failed
            if first_word := label(turn.reply):
                yield Symptomatic("", first_word), turn.failed


def troubles(turns: Sequence[Turn], *, won: bool | None) -> Iterator[Vote]:
    """A tool is judged by its first call, and by the first retry after an error and after each class of error."""
    first = {Trouble(turn.tool): turn for turn in reversed(turns)}
    for turn, _, again in reversed(list(retries(turns))):
        if turn.failed:
            first[Trouble(turn.tool, turn.reply.kind)] = first[Trouble(turn.tool, ANY_ERROR)] = again
    return ((claim, turn.failed) for claim, turn in first.items() if _is_settled(turn, won))


def usage(turns: Sequence[Turn], served: set[str], *, won: bool | None) -> Iterator[Vote]:
    working = {turn.tool for turn in turns if not turn.failed}
    group = UNLABELLED if won is None else WON
    yield from ((Usage(group, tool), True) for tool in sorted(served & working))
    yield from ((Usage(group, turn.tool), False) for turn in turns if turn.tool not in working)


def remedies(turns: Sequence[Turn]) -> Iterator[Vote]:
    for retry in retries(turns):
        turn, worked = retry.turn, not retry.again.failed
        if turn.failed:
            fixes = [Remedy(turn.tool, turn.reply.kind, step=tool) for tool in enablers(retry)]
            fixes = fixes or [Remedy(turn.tool, turn.reply.kind, parameter=name) for name in retry.changed or [""]]
            yield from ((fix, worked) for fix in fixes)


def needs(turns: Sequence[Turn], *, won: bool | None) -> Iterator[Vote]:
    """What contradicts a need is read off the episodes in which the tool worked."""
    order = list(dict.fromkeys(turn.tool for turn in turns if not turn.failed))
    for at, tool in enumerate(order if won is not False else ()):
        yield from ((Worked(tool, earlier), True) for earlier in ["", *order[:at][-_EARLIER:]])
    pending: dict[str, list[str]] = {}
    for retry in retries(turns):
        tool = retry.turn.tool
        steps = pending[tool] = [*pending.get(tool, ()), *enablers(retry)] if retry.turn.failed else []
        if not retry.again.failed:
            yield from ((Need(tool, step), True) for step in steps)


def premature(turns: Sequence[Turn]) -> set[Turn]:
    """The calls that failed only for want of one that came later."""
    early: set[Turn] = set()
    for retry in reversed(list(retries(turns))):
        if retry.turn.failed and (retry.again in early or (not retry.again.failed and enablers(retry))):
            early.add(retry.turn)
    return early


def enablers(retry: Retry) -> list[str]:
    """The calls in between that may have made the difference: any, or those that supplied what was changed."""
    new = [value for name in retry.changed if (value := retry.again.values.get(name))]
    helpful = [turn for turn in retry.between if not retry.changed or any(value in turn.reply.text for value in new)]
    return list(dict.fromkeys(turn.tool for turn in helpful if not turn.failed))


def _is_settled(turn: Turn, won: bool | None) -> bool:
    """A lost episode may hold failures that nothing gave away, so it vouches for no message."""
    return turn.failed or won is not False or not turn.reply.message
