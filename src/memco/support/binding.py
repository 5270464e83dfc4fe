"""Binds the roles of a step to the things that this episode has met."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from memco.local.claims import Failure
from memco.local.patterns import ANY, Pattern, Slot, bind
from memco.local.routes import role_of
from memco.promotion.wording import HIDDEN
from memco.reading.forms import PROSE, UNBOUND, Atom, Entity, is_private, plain
from memco.support.situation import Situation

Bindings = dict[Slot, Entity]

_GROUNDINGS = 12  # ways of binding one step that are worth trying before looking for other things


class Binder:
    def __init__(self, situation: Situation, roles: tuple[Entity, ...]) -> None:
        self._situation, self._trail, self.roles = situation, situation.trail, roles
        self._role_of: dict[Entity, int] = {}
        self._fillers: dict[int, list[Entity]] = defaultdict(list)
        self._sorted = 0
        """How many of the trail's things are among `_fillers`."""
        self._usual: dict[tuple[str, int], tuple[int, int, Entity]] = {}

    def fits(self, slot: Slot, entity: Entity) -> bool:
        if slot.role >= 0:
            if (role := self._role_of.get(entity)) is None:
                role = self._role_of[entity] = role_of(entity, self.roles)
            return role == slot.role
        if entity.kind != slot.kind:
            return False
        # A remembered name holds only where there is something of that name.
        return slot.name in ("", entity.name) or slot.name not in self._trail.names

    def label(self, slot: Slot, bound: Bindings) -> str:
        """What to call a slot in advice, without passing on a word that is another agent's own."""
        if slot == ANY or slot in bound:
            return bound.get(slot, UNBOUND).name
        if slot.role >= 0:
            return self.roles[slot.role].name
        if self._situation.knowledge.may_name(slot.kind) or self.candidates(slot, {}):
            return slot.name or plain(slot.kind)
        return HIDDEN

    def matches(self, step: Pattern, act: Atom, bound: Bindings) -> bool:
        return act.template == step.template and bind(step.slots, act.args, bound, self.fits) is not None

    def groundings(self, step: Pattern, bound: Bindings) -> Iterator[Atom]:
        """Actions that would do a step: those on offer, those once on offer, and then any that could be."""
        offers = self._trail.offers or {}
        met = [act for act in reversed(self._trail.in_mind(step.template)) if self.matches(step, act, bound)]
        if len(met) > 1:
            met.sort(key=lambda act: (act not in offers, -self._familiarity(step, act)))
        yield from met
        choices = [
            [UNBOUND] if slot == ANY else self.candidates(slot, bound) or self._spoken(step.template, at, slot)
            for at, slot in enumerate(step.slots)
        ]
        for things in islice(product(*choices), _GROUNDINGS):
            act = Atom(step.template, tuple([self._fill(step, at, things) for at in range(len(things))]))
            if act not in met and self.matches(step, act, bound):
                yield act

    def candidates(self, slot: Slot, bound: Bindings) -> list[Entity]:
        """The things that could take a slot, the last one touched first."""
        if slot in bound:
            return [bound[slot]]
        taken, touched = bound.values(), self._situation.touched
        things = self._filling(slot.role) if slot.role >= 0 else self._trail.by_kind.get(slot.kind, ())
        found = [entity for entity in things if self.fits(slot, entity) and entity not in taken]
        return sorted(found, key=lambda entity: -touched.get(entity, 0))

    def _filling(self, role: int) -> list[Entity]:
        for entity in self._trail.things[self._sorted :]:
            self._fillers[role_of(entity, self.roles)].append(entity)
        self._sorted = len(self._trail.things)
        return self._fillers[role]

    def _spoken(self, template: str, at: int, slot: Slot) -> list[Entity]:
        """A value needs no finding: it comes from the goal, or from the agent's own past."""
        if self._trail.offers is not None or not self._situation.knowledge.pooled[Failure(template, at, PROSE)].against:
            return []
        if slot.role >= 0:
            return [self.roles[slot.role]]
        return [Entity(slot.name, slot.kind, frozenset())] if slot.name and is_private(slot.kind) else []

    def _fill(self, step: Pattern, at: int, things: Sequence[Entity]) -> Entity:
        """An open slot takes what its neighbour came with, or else the kind of thing that has worked there."""
        if step.slots[at] != ANY:
            return things[at]
        near = [other for thing in things for other in self._trail.beside.get(thing, ())]
        if step.slots.count(ANY) == 1 and near and not any(thing in self._situation.touched for thing in things):
            return near[0]
        return self._likeliest(step.template, at)

    def _likeliest(self, template: str, slot: int) -> Entity:
        """The first thing of the kind that has worked there most often."""
        seen, most, best = self._usual.get((template, slot), (0, 0, UNBOUND))
        for entity in self._trail.things[seen:]:
            if (times := self._worked(template, slot, entity)) > most:
                most, best = times, entity
        self._usual[template, slot] = len(self._trail.things), most, best
        return best

    def _familiarity(self, step: Pattern, act: Atom) -> int:
        return sum(self._worked(step.template, at, act.args[at]) > 0 for at, s in enumerate(step.slots) if s == ANY)

    def _worked(self, template: str, slot: int, entity: Entity) -> int:
        return self._situation.knowledge.pooled[Failure(template, slot, entity.kind)].against
