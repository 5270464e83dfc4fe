"""What to try when nothing that memory knows leads anywhere."""

import random
from collections import Counter
from collections.abc import Sequence

from memco.local.claims import Haul, Look
from memco.local.meanings import verb
from memco.reading.forms import Atom
from memco.reading.scripts import caseless
from memco.reading.text.words import fold, goal_words, stem
from memco.support.situation import Situation

_PULL = 10.0  # how much more an action is favoured for each word that it shares with the goal
_IDLE = 0.05  # and how much less if it handles things that the goal does not name, or has never shown anything
_RECALLED = 200  # of the latest steps, that a whim avoids repeating
_KNOWN_IDLE = 20  # looks without a find, after which an action is taken to show nothing


def whim(goal: str, acts: Sequence[Atom], situation: Situation, seed: str) -> Atom:
    """A draw that favours the goal's words, and what has not been tried since a new sort of thing was done."""
    moments, pooled, words = situation.trail.moments[-_RECALLED:], situation.knowledge.pooled, fold(goal_words(goal))
    firsts = {moment.act.template: at for at, moment in reversed(list(enumerate(moments))) if len(moment.act.args) > 1}
    lately = Counter(moment.act for moment in moments[max(firsts.values(), default=0) :])
    handled = max((at for at, moment in enumerate(moments) if len(moment.act.args) > 1), default=0)
    ever = Counter(moment.act for moment in moments[handled:])
    sorts = Counter(_sort(moment.act) for at, moment in enumerate(moments) if at >= handled or len(moment.act.args) > 1)
    spoken = {word for act in acts for word in caseless(act.text).split()}
    said = {stem(word, spoken.__contains__) for word in words}

    def weight(act: Atom) -> float:
        named = [not said.isdisjoint(arg.traits) for arg in act.args]
        pull: int = sum(named) + (verb(act.template) in said)
        if len(act.args) > 1:
            appeal = 1.0 if named[0] else _IDLE
        else:
            is_idle = pooled[Look("", act.template)].times >= _KNOWN_IDLE and not pooled[Haul("", act.template)].times
            appeal = _IDLE if is_idle and not (act.args and situation.trail.found_by.get(act.args[0])) else 1.0
        worn = (1 + lately[act]) ** 4 if pull else (1 + ever[act]) ** 3 * (1 + sorts[_sort(act)])
        repeats = (1 + sorts[_sort(act)]) ** (0 if len(act.args) < 2 else 1 if all(named) else 3)
        return float(appeal * _PULL**pull / worn / repeats)

    return random.Random(f"{seed} {len(situation.trail.moments)}").choices(acts, [weight(act) for act in acts])[0]


def _sort(act: Atom) -> tuple[str, str]:
    """Actions on two things are told apart by template alone, and others also by their thing's kind."""
    return act.template, act.args[0].kind if len(act.args) == 1 else ""
