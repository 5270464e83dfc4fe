"""Plans for an action that a variation has put in a step's place, though no episode may ever have taken it."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from memco.local.claims import Failure, Precondition
from memco.local.meanings import verb
from memco.local.patterns import ANY, Pattern
from memco.local.trail import Moment
from memco.reading.forms import Atom, Entity, is_private
from memco.support.binding import Binder, Bindings
from memco.support.knowledge import Known
from memco.support.lexicon import Lexicon
from memco.support.planner import Plan, Planner, Proposal
from memco.support.pursuit import Pursuit
from memco.support.search import Search
from memco.support.situation import Situation
from memco.support.variations import Ground, Variation

_CHAIN = 2  # how many of the model's preconditions deep to go for each thing that may serve
_SLOT = re.compile(r"\\\{\d+\\\}")


class Improviser(Planner):
    """The action is taken to need what its model needs."""

    def __init__(self, situation: Situation, binder: Binder, search: Search, variation: Variation) -> None:
        super().__init__(situation, binder, search)
        self._template, self._model, self._ground = variation
        self._lexicon, is_coined = self._knowledge.meanings[-1].page.view(Lexicon), self._ground == Ground.COINED
        wording = _SLOT.sub("(.+)", re.escape(self._template))
        self._wording = re.compile(wording.replace(verb(self._template), r"\w+", is_coined), re.IGNORECASE)
        """A new word need not be the verb of the command that it asks for."""

    def plan(self, pursuits: list[Pursuit]) -> Plan | None:
        """If the action is not to be had, starting over will not bring it about."""
        plan = super().plan(pursuits)
        if plan and plan.pursuit.steps[furthest := next(plan.pursuit.phases())[0]].template == self._template:
            return plan if plan.position >= furthest else plan._replace(proposal=None)
        return plan

    def reread(self, moment: Moment) -> Moment:
        return replace(moment, act=self._read(moment.act))

    def _match(self, template: str, text: str) -> re.Match[str] | None:
        is_other = template != self._template and self._lexicon.wins[template]
        return None if is_other else self._wording.fullmatch(text)

    def _read(self, act: Atom) -> Atom:
        """By its text, since a reader cannot pick out the things of a command that no stored episode has listed."""
        if not (found := self._match(act.template, act.text)):
            return act
        things = {thing.name: thing for thing in self._trail.found_by}
        is_clear = all(name in things for name in found.groups())
        return Atom(self._template, tuple([things[name] for name in found.groups()])) if is_clear else act

    def _needs(self, act: Atom) -> list[Known[Precondition]]:
        own = super()._needs(act)
        return own or (super()._needs(Atom(self._model, act.args)) if act.template == self._template else [])

    def _towards(self, step: Pattern, bound: Bindings) -> Proposal | None:
        if step.template != self._template or (offers := self._trail.offers) is None:
            return super()._towards(step, bound)
        listed = (act for ways in self._trail.ways.values() for act in ways)
        if met := [act for act in listed if self._binder.matches(step, self._read(act), bound)]:
            act = max(met, key=offers.__contains__)
            return self._attempt(act, _CHAIN) if act in offers else self._reach(self._read(act), _CHAIN)
        if step.slots.count(ANY) != 1 or any(slot != ANY and slot not in bound for slot in step.slots):
            return super()._towards(step, bound)
        return next(self._trials(step, bound), None)

    def _trials(self, step: Pattern, bound: Bindings) -> Iterator[Proposal]:
        """With one thing of each kind in the open slot, until the action is listed."""
        touched = self._situation.touched
        since = max([touched.get(bound[slot], 0) for slot in step.slots if slot != ANY], default=0)
        tried = {thing.kind for thing, when in touched.items() if when >= since}
        for thing in self._likely(step.slots.index(ANY)):
            act = Atom(step.template, tuple([bound.get(slot, thing) for slot in step.slots]))
            if thing.kind not in tried:
                yield from filter(None, [self._reach(act, _CHAIN)])
            elif touched.get(thing) == len(self._trail.moments):  # it may need more than the step just taken
                needs = ((need, known) for known in self._needs(act) for need in self._instances(known.claim.step, act))
                yield from (Proposal(need, (known,), act) for need, known in needs if self._is_fresh(need))

    def _is_fresh(self, act: Atom) -> bool:
        return self._situation.is_available(act) and act not in self._situation.covered

    def _likely(self, slot: int) -> list[Entity]:
        """The kinds that it has been listed with, and failing that what was there from the start, the rarest first."""
        found_by, pooled = self._trail.found_by, self._knowledge.pooled
        crowds = Counter(thing.kind for thing in found_by)
        offered = [kinds for template, kinds in self._lexicon.offered.items() if self._match(template, template)]
        seen = {
            kind: pooled[Failure(self._template, slot, kind)].against + sum(each[slot, kind] for each in offered)
            for kind in crowds
        }
        is_blind = self._ground == Ground.COINED or (self._ground == Ground.SAID and not any(seen.values()))
        fixed = [thing for thing, finder in found_by.items() if not (finder or is_private(thing.kind))]
        things = fixed if is_blind else [thing for thing in found_by if seen[thing.kind]]
        return sorted(things, key=lambda thing: (-seen[thing.kind], crowds[thing.kind]))
