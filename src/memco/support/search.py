"""Where to look: the chance of a find divided by the steps that it takes."""

import math
from collections.abc import Iterator
from itertools import islice

from memco.local.claims import Company, Find, Haul, Hint, Lead, Look, Precondition, Sequel, Sight, Spot, Visit
from memco.local.conditions import UNPROMPTED, shareable_kind
from memco.local.pages import Page
from memco.local.patterns import Pattern, Slot
from memco.local.routes import role_of
from memco.local.trail import BACKLOG
from memco.reading.forms import Atom
from memco.support.situation import Situation

# Each estimate leans on a wider one, as if that were this many observations. They were chosen on held-out training
# scenes, where the optimum is flat.
_KIND_LEAN = 2  # what an action shows on a kind of thing, on what it shows on any
_SHARE_LEAN = 10  # the target's share of what a kind of thing holds, on its share of everything
_OWN_LEAN = 40  # an agent's own figures, on the team's
_SCENE_LEAN = 10  # one thing in one scene, on its kind
_SECOND_LOOK = 0.05  # a thing that has shown what it holds seldom has more
_SPURNED = 0.1  # each second time that an agent passes over a look, so that advice does not repeat itself in vain
_CROWDING = 0.3  # with n things of a kind, each is less likely by n to this power


class Search:
    """Estimates are kept for the length of an episode."""

    def __init__(self, situation: Situation, goal: Atom) -> None:
        self._situation, self._trail, self._knowledge = situation, situation.trail, situation.knowledge
        self._goal = goal
        self.probes = sorted({find.template for find in self._knowledge.pooled.about(Find, "") if not find.kind})
        """The templates that have ever brought something into view."""
        self._worth: dict[tuple[str, int], dict[Atom, float]] = {}
        self._chances: dict[tuple[str, str, str], float] = {}
        self._leads: dict[tuple[str, str], list[tuple[str, float]]] = {}
        self._gated: dict[str, list[str]] = {}
        self.unsearched = 1.0
        """In the last ranking: the untried looks' share of the promise of all that were ever ranked for its target."""

    def ranked(self, target: str, role: int) -> list[Atom]:
        """The untried looks, the most promising first."""
        situation, worth = self._situation, self._worth.setdefault((target, role), {})
        scores: dict[Atom, float] = {}
        for act in self._looks():
            if act not in situation.covered:
                if (score := worth.get(act)) is None:
                    score = worth[act] = self._promise(act, target) * self._hint(act, role)
                if act.args and act.args[0] in situation.searched:
                    score *= _SECOND_LOOK
                scores[act] = score * self._availability(act) * _SPURNED ** (situation.passed_over.get(act, 0) // 2)
        self.unsearched = sum([worth[act] for act in scores]) / total if (total := sum(worth.values())) else 1.0
        if remembered := self._remembered_place(target):
            act, score = remembered
            scores[act] = max(score, scores.get(act, 0))
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _availability(self, act: Atom) -> float:
        """Half, for a look that needs a step back. With no list, a look that is seldom taken unprompted is doubtful."""
        if (offers := self._trail.offers) is not None:
            return 1.0 if act in offers else 0.5
        if (last := self._situation.last_worked) and act.args == last.act.args:
            return 1.0
        pooled = self._knowledge.pooled
        taken = {probe: pooled[Sequel(*UNPROMPTED, Pattern(probe))].times + 1 for probe in self.probes}
        return taken[act.template] / max(taken.values())

    def _looks(self) -> Iterator[Atom]:
        trail, pooled = self._trail, self._knowledge.pooled
        for template in self.probes:
            if trail.offers is not None:
                yield from trail.in_mind(template)
                for gate in self._gates(template):
                    yield from (Atom(template, act.args) for act in trail.in_mind(gate))
            elif "{0}" not in template:
                yield Atom(template)
            else:
                things = trail.things[:BACKLOG] + trail.things[max(BACKLOG, len(trail.things) - BACKLOG) :]
                known = [(thing, trail.found_by[thing]) for thing in things]
                places = [thing for thing, finder in known if not finder or pooled[Look(thing.kind, template)].support]
                yield from filter(self._situation.is_available, [Atom(template, (place,)) for place in places])

    def _gates(self, probe: str) -> list[str]:
        """The steps that show nothing themselves, but must come before a look at the same thing."""
        if probe not in self._gated:
            steps = [known.claim.step for known in self._knowledge.about(Precondition, probe)]
            gates = {step.template for step in steps if step.slots == (Slot(0),)}
            self._gated[probe] = sorted(gates.difference(self.probes))
        return self._gated[probe]

    def _hint(self, act: Atom, sought: int) -> float:
        """How much likelier than elsewhere a role has been found at another thing that the goal names."""
        if sought < 0 or not act.args or (place := role_of(act.args[0], self._goal.args)) < 0:
            return 1.0
        shape = self._goal.template
        page = self._knowledge.pooled_for(shape)
        hits, misses, usual_hits, usual_misses = (
            page[Hint(shape, sought, role, found)].times for role in (place, -1) for found in (True, False)
        )
        return (hits + 1) / ((hits + misses) * (usual_hits + 1) / (usual_hits + usual_misses + 2) + 1)

    def _promise(self, act: Atom, target: str) -> float:
        """The better of this step alone and this step with the one that it leads on to."""
        kind, scene = shareable_kind(act), self._knowledge.scene.page
        best = chance = self._chance_here(act, kind, target)
        for onward, share in self._leads_from(act.template, kind):
            then = Atom(onward, act.args)
            share = 1.0 if scene.votes and scene[Visit(then.text)].support else share
            best = max(best, (chance + share * self._chance_here(then, kind, target)) / (1 + share))
        return best

    def _leads_from(self, template: str, kind: str) -> list[tuple[str, float]]:
        if (template, kind) not in self._leads:
            pooled = self._knowledge.pooled
            looks = pooled[Look(kind, template)].times
            self._leads[template, kind] = [
                (lead.onward, min(pooled[lead].times / looks, 1.0))
                for lead in pooled.about(Lead, kind)
                if lead.template == template and lead.onward in self.probes and looks
            ]
        return self._leads[template, kind]

    def _chance_here(self, act: Atom, kind: str, target: str) -> float:
        if (chance := self._chances.get((act.template, kind, target))) is None:
            chance = self._chances[act.template, kind, target] = self._chance(act.template, kind, target)
        if not (scene := self._knowledge.scene.page).votes:
            return chance
        text = act.text
        return _lean(scene[Spot(target, text)].support, scene[Visit(text)].support, chance, _SCENE_LEAN)

    def _chance(self, template: str, kind: str, target: str) -> float:
        """How much this action shows on this kind, times how much of what the kind holds is the target."""
        pooled, own = self._knowledge.pooled, self._knowledge.own
        haul = _haul(pooled, template, kind, _haul(pooled, template, "", 0, 1), _KIND_LEAN)
        share = self._share(pooled, "", target, 1 / _SHARE_LEAN, _SHARE_LEAN)
        if kind:
            share = self._share(pooled, kind, target, share, _SHARE_LEAN)
            if own is not pooled:
                share = self._share(own, kind, target, share, _OWN_LEAN)
                haul = _haul(own, template, kind, haul, _OWN_LEAN)
        return min(haul * share / math.pow(len(self._trail.by_kind.get(kind, ())) or 1, _CROWDING), 1.0)

    def _share(self, page: Page, kind: str, target: str, prior: float, weight: float) -> float:
        finds = sum([page[Find(target, probe, kind)].times for probe in self.probes])
        return _lean(finds, page[Company(target, kind)].times, prior, weight)

    def _remembered_place(self, target: str) -> tuple[Atom, float] | None:
        """The first move towards the place in this scene's graph where the target has most often turned up."""
        scene = self._knowledge.scene.page
        if not (sights := scene.about(Sight, target)):
            return None
        counts = {sight.place: scene[sight].support for sight in sights}
        total, wanted = sum(counts.values()) + 1, counts.keys() - self._situation.been
        near = islice(self._situation.geography.reachable(), BACKLOG)
        found = sorted(islice((way for way in near if way[0] in wanted), len(wanted)), key=lambda way: way[0])
        options = [(first, counts[place] / total / length) for place, first, length in found]
        return max(options, key=lambda option: option[1], default=None)


def _haul(page: Page, template: str, kind: str, prior: float, weight: float) -> float:
    return _lean(page[Haul(kind, template)].times, page[Look(kind, template)].times, prior, weight)


def _lean(count: int, chances: int, prior: float, weight: float) -> float:
    return (count + weight * prior) / (chances + weight)
