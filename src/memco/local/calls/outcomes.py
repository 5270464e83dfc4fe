"""Which calls of a finished episode failed. Logs seldom say, so the tool's other replies and the retries have to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memco.local.calls.conversation import Turn
from memco.local.calls.values import as_text
from memco.reading.tools.replies import CHOICES, LIST, OBJECT, TEXT, Reply
from memco.reading.tools.wording import short_hash

DATA, MESSAGE = "data", "message"
"""What a reply may be, whatever its class."""

_SOON = 6  # calls within which a retry comes
_RUN = re.compile(r"[^\W_]+")


class Retry(NamedTuple):
    turn: Turn
    between: Sequence[Turn]
    again: Turn

    @property
    def changed(self) -> list[str]:
        old, new = self.turn.values, self.again.values
        return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def retries(turns: Sequence[Turn]) -> Iterator[Retry]:
    """Each call that is soon followed by another to the same tool."""
    last: dict[str, int] = {}
    for at, turn in enumerate(turns):
        if (start := last.get(turn.tool)) is not None and at - start <= _SOON:
            yield Retry(turns[start], turns[start + 1 : at], turn)
        last[turn.tool] = at


def judge(turns: Sequence[Turn], *, won: bool | None) -> None:
    """Mark the calls that hindsight shows to have failed. One that is answered like a failure is one too."""
    winner = turns[-1] if won and turns else None
    informative = {turn.tool for turn in turns if not turn.failed and nature(turn.reply) == DATA}
    answering = {turn.tool for turn in turns if not turn.failed and turn.reply.shape == TEXT}
    for turn in turns:
        shape = turn.reply.shape
        turn.failed |= turn.tool in informative and shape in (TEXT, CHOICES) and bool(turn.reply.message)
        turn.failed |= turn.tool in answering and shape == CHOICES and turn.reply.echoes
    for retry in retries(turns):
        retry.turn.failed |= not retry.again.failed and _was_put_right(retry, retry.again is winner)
        retry.turn.failed |= won is False and _stalls(retry)
    errors = {(turn.tool, turn.reply.kind) for turn in turns if turn.failed and turn.reply.lead}
    labels = {label(turn.reply) for turn in turns if turn.failed} - {""}
    for turn in turns:
        turn.failed |= turn is not winner and ((turn.tool, turn.reply.kind) in errors or label(turn.reply) in labels)


def nature(reply: Reply) -> str:
    return MESSAGE if reply.message else DATA if reply.shape in (LIST, OBJECT) else ""


def label(reply: Reply) -> str:
    """The class of a first word that a colon sets apart, which tools tend to share among their errors."""
    return short_hash(reply.lead[0]) if reply.shape == TEXT and reply.lead and reply.lead[0][-1] == ":" else ""


def _was_put_right(retry: Retry, wins: bool) -> bool:
    first, second = retry.turn.reply, retry.again.reply
    if not (first.message or len(first.outline) > 1) or _are_alike(first, second):
        return False
    if second.shape == CHOICES or (second.message and not first.message):
        return False
    if not (changed := retry.changed):
        return not _reads_back(retry)
    if first.message and nature(second) == DATA:
        return True
    is_same_request = len(changed) < len(retry.again.values)
    return (is_same_request and wins) or all(_is_correction(retry, parameter) for parameter in changed)


def _stalls(retry: Retry) -> bool:
    """Whether the very same call got the same labelled message again."""
    return not retry.changed and bool(label(retry.turn.reply)) and retry.turn.reply.text == retry.again.reply.text


def _are_alike(first: Reply, second: Reply) -> bool:
    """Reports that differ in one word tell how things stand, not whether the call worked."""
    if first.outline != second.outline or len(first.lead) != len(second.lead):
        return False
    differences = sum(one != other for one, other in zip(first.lead, second.lead, strict=True))
    return differences <= (len(first.lead) > 1)


def _reads_back(retry: Retry) -> bool:
    """Whether the second reply only shows what the calls in between have written."""
    written = {value for turn in retry.between for value in turn.values.values()} - set(retry.turn.values.values())
    return any(value in retry.again.reply.text and value not in retry.turn.reply.text for value in written)


def _is_correction(retry: Retry, parameter: str) -> bool:
    """Whether an argument was added, dropped or respelled, or is one that the reply offered in its place."""
    old, new, reply = retry.turn.values.get(parameter), retry.again.values.get(parameter), retry.turn.reply
    if not old or not new:
        return True
    if reply.shape == CHOICES and new in map(as_text, [each for each in reply.tree if isinstance(each, str)]):
        return True
    one, other = (set(_RUN.findall(value.casefold())) for value in (old, new))
    return one <= other or other <= one or (reply.text.find(old) > 0 and new in reply.prose.vocabulary)
