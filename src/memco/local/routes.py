"""The steps of an episode that mattered, with the goal's roles in place of its entities."""

from collections import Counter
from collections.abc import Sequence

from memco.local.patterns import ANY, SIGHTING, Pattern, Slot, Steps
from memco.local.trail import Moment, Trail
from memco.reading.forms import PROSE, Atom, Entity

_ROUTE_STEPS = 64  # comparing routes is quadratic, and the end of an episode is what decided it


def role_of(entity: Entity, roles: Sequence[Entity]) -> int:
    """The most specific role that an entity fills, or -1."""
    filled = [(-len(role.traits), index) for index, role in enumerate(roles) if entity.fills(role)]
    return min(filled)[1] if filled else -1


def essentials(trail: Trail, roles: Sequence[Entity]) -> list[Atom]:
    """The steps that worked, less those that only searched or made way for another. The last one always counts."""
    worked = [moment for moment in trail.moments if not moment.failed]
    probes = trail.travel | {moment.act.template for moment in worked if moment.revealed and len(moment.act.args) < 2}
    gates = {m.enabler.act.template for m in worked if m.revealed and m.enabler and _is_gate(m.enabler.act, m.act)}
    handled = {moment.thing for moment in worked if len(moment.act.args) > 1}
    made_way = {moment.enabler for moment in worked if moment.enabler and _makes_way(moment.enabler.act, moment)}

    searching = probes | gates
    choosing = {moment.act.template for moment in worked[-1:] if _is_choice(moment, trail)}

    def matters(moment: Moment) -> bool:
        if moment.act.template not in searching:
            return moment not in made_way
        if not moment.act.args or (role := role_of(moment.act.args[0], roles)) < 0:
            return False
        if moment.act.template in choosing:
            return True
        return moment.act.args[0] in handled or any(role_of(entity, roles) == role for entity in moment.revealed)

    acts = [moment.act for moment in worked[:-1] if matters(moment)]
    return [*acts, *[_ending(moment, roles) for moment in worked[-1:]]][-_ROUTE_STEPS:]


def _is_choice(last: Moment, trail: Trail) -> bool:
    """Whether one verb, such as a click, both brought the last step's thing into view and acts on it.

    Such a verb does more than search, so what it did to the goal's things counts.
    """
    finder = trail.found_by.get(last.act.args[0]) if len(last.act.args) == 1 else None
    return bool(finder and finder.act.template == last.act.template)


def _is_gate(step: Atom, then: Atom) -> bool:
    """Whether a step made a look at the same thing possible."""
    return bool(step.args) and step.args[-1:] == then.args


def _makes_way(step: Atom, then: Moment) -> bool:
    """Whether a step only concerned where another happens, not what that acts on."""
    return then.thing is not None and set(step.args) <= set(then.act.args) - {then.thing}


def _ending(moment: Moment, roles: Sequence[Entity]) -> Atom:
    sought = [entity for entity in moment.revealed if role_of(entity, roles) >= 0]
    aimless = len(moment.act.args) < 2 and all(role_of(arg, roles) < 0 for arg in moment.act.args)
    return Atom(SIGHTING, (sought[0],)) if sought and aimless else moment.act


def abstract(acts: Sequence[Atom], trail: Trail, roles: Sequence[Entity]) -> Steps:
    """Things are numbered from the end, where the steps that won are."""
    incidental = _incidental(acts, trail)
    slots: dict[Entity, Slot] = {}
    counts: Counter[tuple[int, str]] = Counter()

    def slot(position: int, entity: Entity) -> Slot:
        if (position, entity) in incidental or entity.kind == PROSE:
            return ANY
        if entity not in slots:
            role = role_of(entity, roles)
            kind, name = ("", "") if role >= 0 else (entity.kind, entity.name)
            slots[entity] = Slot(role, kind, counts[role, kind], name)
            counts[role, kind] += 1
        return slots[entity]

    backwards = reversed(list(enumerate(acts)))
    return tuple([Pattern(act.template, tuple(slot(at, arg) for arg in act.args)) for at, act in backwards][::-1])


def _incidental(acts: Sequence[Atom], trail: Trail) -> set[tuple[int, Entity]]:
    """Wherever a thing happened to be when it was first handled: next time it will be somewhere else."""
    met: set[Entity] = set()
    incidental: set[tuple[int, Entity]] = set()
    for position, act in enumerate(acts):
        fresh = [arg for arg in act.args if arg not in met]
        for thing in fresh:
            if (position, thing) not in incidental:
                met.add(thing)
                beside = trail.beside.get(thing, ())
                incidental.update((position, place) for place in fresh if place in beside and place not in met)
    return incidental
