"""Which steps of a finished episode failed. Callers rarely say, so the rest of the episode has to."""

from collections import defaultdict
from collections.abc import Sequence

from memco.local.trail import Moment
from memco.reading.forms import Atom


def judge(moments: Sequence[Moment], *, won: bool) -> None:
    """Mark the steps that hindsight shows to have failed, and link each to the last one that worked."""
    winner = moments[-1] if won and moments else None
    refusals = _retried(moments, winner) | _ignored(moments)
    previous = None
    for moment in moments:
        if not moment.changed and moment is not winner and (moment.act.template, moment.reply) in refusals:
            moment.failed = True
        moment.previous = previous
        previous = previous if moment.failed else moment


def _retried(moments: Sequence[Moment], winner: Moment | None) -> set[tuple[str, int]]:
    """Replies to an action that changed nothing, was tried again, and then went differently."""
    refusals: set[tuple[str, int]] = set()
    first: dict[Atom, Moment] = {}
    for moment in moments:
        earlier = first.setdefault(moment.act, moment)
        worked = moment.changed or moment is winner or (moment.offers is None and moment.on_topic)
        if worked and not moment.failed and not earlier.changed and earlier.reply != moment.reply:
            refusals.add((moment.act.template, earlier.reply))
    return refusals


def _ignored(moments: Sequence[Moment]) -> set[tuple[str, int]]:
    """Stock replies that ignore an action's entities, where replies to actions that work speak of them."""
    answered = {moment.act.template for moment in moments if moment.on_topic}
    stock: dict[int, set[str]] = defaultdict(set)
    for moment in moments:
        if moment.act.args and not moment.on_topic:
            stock[moment.reply].add(moment.act.template)
    effective = {moment.reply for moment in moments if moment.changed and not moment.failed}
    return {
        (template, reply)
        for reply, templates in stock.items()
        if reply not in effective and templates & answered
        for template in templates
    }
