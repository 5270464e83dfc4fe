"""What an episode shows about what actions need and what they change, when its states are shown whole."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from memco.local.claims import Available, Balk, Claim, Condition, Effect, Taken
from memco.local.patterns import Pattern, Slot
from memco.local.trail import Trail
from memco.reading.forms import Atom

Fact = tuple[str, ...]
"""A template and then its names. Matching these is several times as fast as matching atoms."""
Facts = frozenset[Fact]
Roles = tuple[int, ...]

_LIFTINGS = 64  # of one fact, whose every name may be in several slots of the action
_COMPARISONS = 40_000  # of a state with an action taken; an episode of over 200 steps is sampled


class _Sight(NamedTuple):
    state: Facts
    offers: Collection[Fact] | None


class _Try(NamedTuple):
    act: Fact
    before: Facts
    after: Facts


def ground(atom: Atom) -> Fact:
    return (atom.template, *[arg.name for arg in atom.args])


def fill(pattern: Pattern, act: Fact) -> Fact:
    """The fact that a pattern means for an action. Its roles are the action's arguments."""
    return (pattern.template, *[slot.name or act[slot.role + 1] for slot in pattern.slots])


def mechanics(trail: Trail) -> Iterator[Claim]:
    """The claims that the episode supports. It contradicts all others about its actions and its sorts of fact."""
    if trail.opening_state is None:
        return
    moments = trail.moments
    states = [frozenset(map(ground, state or ())) for state in (trail.opening_state, *[m.result for m in moments])]
    # A lone word in brackets that never goes away may be a name in prose, and explains nothing.
    fixtures = {fact for fact in frozenset.intersection(*states) if len(fact) == 1}
    lists = [
        None if offers is None else dict.fromkeys(map(ground, offers))
        for offers in (*[m.offers for m in moments], trail.offers)
    ]
    sights = [_Sight(state - fixtures, offers) for state, offers in zip(states, lists, strict=True)]
    tries = [
        _Try(ground(moment.act), frozenset(map(ground, moment.state or ())) - fixtures, sight.state)
        for moment, sight in zip(moments, sights[1:], strict=True)
    ]
    worked = [each for each in tries if each.before != each.after]
    vocabulary = {fact[0] for sight in sights for fact in sight.state}
    needs = _needs([*sights, *[_Sight(each.before, [each.act]) for each in worked]])
    yield from (Available(template, sort) for template in needs for sort in vocabulary)
    yield from _conditions(needs, {each.act for each in worked}, sights)
    yield from _effects(worked, vocabulary)
    for moment, (act, before, after) in zip(moments, tries, strict=True):
        if before == after and (moment.failed or (moment.offers is None and _is_distinct(act))):
            yield _balk(act, before, is_excused=False)


def _needs(sights: Iterable[_Sight]) -> dict[str, set[Pattern]]:
    """What held whenever each action was available. A listed action shows what suffices, even if it was not taken."""
    held: dict[str, dict[Roles, list[Pattern]]] = {}
    for state, offers in sights:
        # Actions that agree in a pattern's roles need one test between them.
        tested: set[tuple[Roles, Fact]] = set()
        for act in offers or ():
            if act[0] not in held:
                held[act[0]] = _by_roles(each for fact in state for each in _liftings(fact, act))
            for roles, patterns in held[act[0]].items():
                if patterns and (test := (roles, (act[0], *[act[role + 1] for role in roles]))) not in tested:
                    tested.add(test)
                    patterns[:] = [each for each in patterns if fill(each, act) in state]
    return {template: set(chain(*groups.values())) for template, groups in held.items()}


def _by_roles(patterns: Iterable[Pattern]) -> dict[Roles, list[Pattern]]:
    groups: dict[Roles, list[Pattern]] = defaultdict(list)
    for pattern in patterns:
        groups[tuple([slot.role for slot in pattern.slots if slot.role >= 0])].append(pattern)
    return groups


def _conditions(needs: dict[str, set[Pattern]], acts: set[Fact], sights: Sequence[_Sight]) -> Iterator[Claim]:
    """Many facts about other things hold by chance. One counts only if its lack explains an unlisted action."""
    general = {template: [each for each in held if not each.names] for template, held in needs.items()}
    excuses: set[Pattern] = set()
    for (state, offers), act in product(_spread(sights, _COMPARISONS // (len(acts) or 1)), acts):
        if offers is not None and act not in offers and all(fill(need, act) in state for need in general[act[0]]):
            lacking = [need for need in needs[act[0]] if fill(need, act) not in state]
            excuses.update(lacking)
            yield _balk(act, state, is_excused=bool(lacking))
    for template, held in needs.items():
        yield from (Condition(template, each) for each in held if not each.names or each in excuses)


def _spread(sights: Sequence[_Sight], most: int) -> Sequence[_Sight]:
    return sights[:: len(sights) // (most + 1) + 1]


def _balk(act: Fact, state: Facts, *, is_excused: bool) -> Balk:
    things = set(act)
    about = [fact for fact in state if things.issuperset(fact[1:])]
    return Balk(act[0], tuple(sorted(each for fact in about for each in _liftings(fact, act))), is_excused)


def _effects(worked: Iterable[_Try], vocabulary: set[str]) -> Iterator[Claim]:
    by_template: dict[str, list[_Try]] = defaultdict(list)
    for each in worked:
        by_template[each.act[0]].append(each)
    for template, tries in by_template.items():
        changes = {
            (pattern, fact in after)
            for act, before, after in tries
            for fact in (before ^ after if _is_distinct(act) else ())
            for pattern in _liftings(fact, act)
        }
        made = [pattern for pattern, holds in changes if holds]
        yield from (Taken(template, sort) for sort in vocabulary if changes)
        for pattern, holds in changes:
            # A step may end a fact and make it again, when two slots hold the same thing.
            if all(
                (fill(pattern, act) in after) == holds
                or (not holds and any(fill(pattern, act) == fill(other, act) for other in made))
                for act, _, after in tries
            ):
                yield Effect(template, pattern, holds)


def _is_distinct(act: Fact) -> bool:
    """With one thing in two slots, there is no telling which a change is about, and there may be none."""
    return len(set(act)) == len(act)


def _liftings(fact: Fact, act: Fact) -> Iterator[Pattern]:
    """The patterns that mean this fact for this action. A thing that is no argument stands for itself."""
    args = act[1:]
    roles = [[Slot(at) for at, arg in enumerate(args) if arg == name] if name in args else [] for name in fact[1:]]
    choices = [slots or [Slot(name=name)] for slots, name in zip(roles, fact[1:], strict=True)]
    return (Pattern(fact[0], slots) for slots in islice(product(*choices), _LIFTINGS))
