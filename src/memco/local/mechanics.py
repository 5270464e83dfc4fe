"""What an episode shows about what actions need and what they change, when its states are shown whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product

from memco.local.claims import Available, Claim, Condition, Effect, Taken
from memco.local.patterns import Pattern, Slot
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom

Fact = tuple[str, ...]
"""A template and then its names. Matching these is several times as fast as matching atoms."""
Facts = frozenset[Fact]

_LIFTINGS = 64  # of one fact, whose every name may be in several slots of the action


def ground(atom: Atom) -> Fact:
    return (atom.template, *[arg.name for arg in atom.args])


def fill(pattern: Pattern, act: Fact) -> Fact:
    """The fact that a pattern means for an action. Its roles are the action's arguments."""
    return (pattern.template, *[slot.name or act[slot.role + 1] for slot in pattern.slots])


def mechanics(trail: Trail) -> Iterator[Claim]:
    """The claims that the episode supports. It contradicts every other about the actions that it saw."""
    moments = trail.moments
    shown = [*(moment.state for moment in moments), trail.state]
    if None in shown:
        return
    states = [frozenset(map(ground, state or ())) for state in shown]
    yield from _conditions(trail, states)
    yield from _effects(moments, states)


def _conditions(trail: Trail, states: Sequence[Facts]) -> Iterator[Claim]:
    """Every listed action is an example of what suffices, whether or not it was taken."""
    shown = [*(moment.offers for moment in trail.moments), trail.offers]
    lists = [None if offers is None else dict.fromkeys(map(ground, offers)) for offers in shown]
    taken = [[ground(moment.act)] if moment.changed else [] for moment in trail.moments]
    held: dict[str, set[Pattern]] = {}
    for state, offers, done in zip(states, lists, [*taken, []], strict=True):
        for act in [*(offers or ()), *done]:
            if (patterns := held.get(act[0])) is None:
                held[act[0]] = {each for fact in state for each in _liftings(fact, act)}
            else:
                patterns.difference_update([each for each in patterns if fill(each, act) not in state])
    # Many facts about other things hold by chance. One counts only if its lack explains why an action was not listed.
    excuses = {
        pattern
        for act in set(chain.from_iterable(taken))
        for state, offers in zip(states, lists, strict=True)
        if offers is not None and act not in offers
        for pattern in _named_lacks(held[act[0]], act, state)
    }
    for template, patterns in held.items():
        yield Available(template)
        yield from (Condition(template, each) for each in patterns if not each.names or each in excuses)


def _named_lacks(needs: set[Pattern], act: Fact, state: Facts) -> list[Pattern]:
    """The needs that are not met, if all of them name a thing."""
    if any(fill(need, act) not in state for need in needs if not need.names):
        return []
    return [need for need in needs if fill(need, act) not in state]


def _effects(moments: Sequence[Moment], states: Sequence[Facts]) -> Iterator[Claim]:
    steps: dict[str, list[tuple[Fact, Facts, Facts]]] = defaultdict(list)
    for moment, before, after in zip(moments, states, states[1:], strict=False):
        if before != after:
            steps[moment.act.template].append((ground(moment.act), before, after))
    for template, taken in steps.items():
        changes = {
            (pattern, fact in after)
            for act, before, after in taken
            if len(set(act)) == len(act)  # with one thing in two slots, there is no telling which was meant
            for fact in before ^ after
            for pattern in _liftings(fact, act)
        }
        made = [pattern for pattern, holds in changes if holds]
        yield from [Taken(template)] * bool(changes)
        for pattern, holds in changes:
            # A step may end a fact and make it again, when two slots hold the same thing.
            if all(
                (fill(pattern, act) in after) == holds
                or (not holds and any(fill(pattern, act) == fill(other, act) for other in made))
                for act, _, after in taken
            ):
                yield Effect(template, pattern, holds)


def _liftings(fact: Fact, act: Fact) -> Iterator[Pattern]:
    """The patterns that mean this fact for this action. A thing that is no argument stands for itself."""
    roles = [[Slot(at) for at, arg in enumerate(act[1:]) if arg == name] for name in fact[1:]]
    choices = [slots or [Slot(name=name)] for slots, name in zip(roles, fact[1:], strict=True)]
    return (Pattern(fact[0], slots) for slots in islice(product(*choices), _LIFTINGS))
