"""What an episode shows about how actions work, when its states are shown whole: what each needs, and what it changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from memco.local.claims import Available, Claim, Condition, Effect, Taken
from memco.local.patterns import Pattern, Slot
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom

Fact = tuple[str, ...]
"""A template and then its names. Matching these is several times as fast as matching atoms."""
Facts = frozenset[Fact]

_LIFTINGS = 64  # of one fact, whose every name may be one of several arguments, or itself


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
    lists = [*(moment.offers for moment in trail.moments), trail.offers]
    taken = [[moment.act] if moment.changed else [] for moment in trail.moments]
    scenery, held = frozenset.intersection(*states), dict[str, set[Pattern]]()
    for state, offers, done in zip(states, lists, [*taken, []], strict=True):
        for act in map(ground, [*(offers or ()), *done]):
            if (patterns := held.get(act[0])) is None:
                # What was true all along is no sign that an action needs that very thing.
                held[act[0]] = {each for fact in state for each in _liftings(fact, act, by_name=fact not in scenery)}
            else:
                patterns.difference_update([each for each in patterns if fill(each, act) not in state])
    for template, patterns in held.items():
        yield Available(template)
        yield from (Condition(template, pattern) for pattern in patterns)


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
            for pattern in islice(_liftings(fact, act, by_name=True), 1)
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


def _liftings(fact: Fact, act: Fact, *, by_name: bool) -> Iterator[Pattern]:
    """The patterns that mean this fact for this action, those with roles first."""
    choices = [
        [Slot(at) for at, arg in enumerate(act[1:]) if arg == name] + [Slot(name=name)] * by_name for name in fact[1:]
    ]
    return (Pattern(fact[0], slots) for slots in islice(product(*choices), _LIFTINGS))
