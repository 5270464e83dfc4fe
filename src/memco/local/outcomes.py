"""Which steps of a finished episode failed. Callers rarely say, so the rest of the episode has to."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from memco.local.trail import Moment
from memco.reading.forms import Atom

_SOON = 3  # steps


def judge(moments: Sequence[Moment], *, won: bool | None) -> None:
    """Mark the steps that hindsight shows to have failed, and link each to the last one that worked."""
    winner = moments[-1] if won and moments else None
    refusals = _retried(moments, winner) | _ignored(moments) | (_stalled(moments) if won is False else set())
    previous = None
    for moment in moments:
        if not moment.changed and moment is not winner and (moment.act.template, moment.reply) in refusals:
            moment.failed = True
        moment.previous = previous
        previous = previous if moment.failed else moment


def _retried(moments: Sequence[Moment], winner: Moment | None) -> set[tuple[str, int]]:
    """Replies to an action that changed nothing, was tried again, and then went differently."""
    refusals: set[tuple[str, int]] = set()
    first: dict[Atom, int] = {}
    for index, moment in enumerate(moments):
        start = first.setdefault(moment.act, index)
        earlier = moments[start]
        if moment.failed or earlier.changed or earlier.reply == moment.reply:
            continue
        if moment.offers is None:
            worked = (moment.on_topic or moment is winner) and _is_second_try(moments, start, index)
        else:
            worked = moment.changed or (moment is winner and _may_mend(moments[start + 1 : index], moment))
        if worked:
            refusals.add((moment.act.template, earlier.reply))
    return refusals


def _may_mend(between: Sequence[Moment], retry: Moment) -> bool:
    """If nothing in between had any bearing on it, an action was needed twice, and skipping the first would lose."""
    return any(each.changed or not set(each.act.args).isdisjoint(retry.act.args) for each in between)


def _stalled(moments: Sequence[Moment]) -> set[tuple[str, int]]:
    """Replies that an action got again and again, to no effect, on the way to losing."""
    idle = Counter((moment.act, moment.reply) for moment in moments if not moment.changed and moment.offers is not None)
    effective = {moment.reply for moment in moments if moment.changed}
    return {(act.template, reply) for (act, reply), times in idle.items() if times > 1 and reply not in effective}


def _is_second_try(moments: Sequence[Moment], first: int, again: int) -> bool:
    """With no list to show what changed: a retry follows work on the same thing, or comes soon. A revisit does not.

    If the first reply named something new, the steps in between must have dealt with that and nothing else.
    """
    act, between = moments[first].act, [moment.act for moment in moments[max(first + 1, again - _SOON - 1) : again]]
    soon = len(between) <= _SOON and all(step.template != act.template for step in between)
    if revealed := set(moments[first].revealed):
        return soon and bool(between) and all(step.args and revealed.issuperset(step.args) for step in between)
    return bool(between) and (soon or not set(act.args).isdisjoint(between[-1].args))


def _ignored(moments: Sequence[Moment]) -> set[tuple[str, int]]:
    """Stock replies that ignore an action's entities, where replies to actions that work speak of them."""
    answered = {moment.act.template for moment in moments if moment.on_topic}
    stock: dict[int, set[str]] = defaultdict(set)
    for moment in moments:
        if moment.act.args and not moment.on_topic:
            stock[moment.reply].add(moment.act.template)
    effective = {moment.reply for moment in moments if (moment.changed or moment.revealed) and not moment.failed}
    return {
        (template, reply)
        for reply, templates in stock.items()
        if reply not in effective and templates & answered
        for template in templates
    }
