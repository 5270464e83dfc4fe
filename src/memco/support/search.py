"""Where to look: the chance of a find divided by the steps that it takes."""

from collections.abc import Iterator

from memco.local.claims import Find, Haul, Lead, Look, Sight, Spot, Visit
from memco.local.conditions import shareable_kind
from memco.local.pages import Page
from memco.reading.forms import Atom
from memco.support.situation import Situation

# How many looks' worth of trust each level gives to the wider one above it. Chosen on held-out training scenes.
import os, json
P = dict(k=2, p=40, o=60, s=10, g=0.3, op=10) | json.loads(os.environ.get("P", "{}"))
_KIND_PRIOR = P['k']
_POOLED_PRIOR = P['p']
_OWN_PRIOR = P['o']
_SCENE_PRIOR = P['s']


class Search:
    """Estimates are kept for the length of an episode."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._trail, self._knowledge = situation, situation.trail, situation.knowledge
        self.probes = sorted({find.template for find in self._knowledge.pooled.about(Find, "") if not find.kind})
        """The templates that have ever brought something into view."""
        self._worth: dict[str, dict[Atom, float]] = {}
        self._chances: dict[tuple[str, str, str], float] = {}
        self._leads: dict[tuple[str, str], list[tuple[str, float]]] = {}

    def ranked(self, target: str) -> list[Atom]:
        """The untried looks, the most promising first. One that is not available now costs a step to get back to."""
        situation, worth = self._situation, self._worth.setdefault(target, {})
        scores: dict[Atom, float] = {}
        for act in self._looks():
            if act not in situation.covered:
                if (score := worth.get(act)) is None:
                    score = worth[act] = self._promise(act, target)
                scores[act] = score if situation.is_available(act) else score / 2
        if remembered := self._remembered_place(target):
            act, score = remembered
            scores[act] = max(score, scores.get(act, 0))
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _looks(self) -> Iterator[Atom]:
        trail, pooled = self._trail, self._knowledge.pooled
        for template in self.probes:
            if trail.offers is not None:
                yield from trail.ways.get(template, ())
            elif "{0}" not in template:
                yield Atom(template)
            else:
                for entity, finder in trail.found_by.items():
                    act = Atom(template, (entity,))
                    if (finder is None or pooled[Look(entity.kind, template)].support) and self._situation.is_available(
                        act
                    ):
                        yield act

    def _promise(self, act: Atom, target: str) -> float:
        """The better of this step alone and this step with the one that it leads on to."""
        kind, scene = shareable_kind(act), self._knowledge.scene.page
        best = chance = self._chance_here(act, kind, target)
        for onward, share in self._leads_from(act.template, kind):
            then = Atom(onward, act.args)
            share = 1.0 if scene[Visit(then.text)].support else share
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
        scene, text = self._knowledge.scene.page, act.text
        prior = self._chance(act.template, kind, target)
        return _smooth(scene[Spot(target, text)].support, scene[Visit(text)].support, prior, _SCENE_PRIOR)

    def _chance(self, template: str, kind: str, target: str) -> float:
        """How much this action shows on this kind, times how much of what the kind holds is the target."""
        if (chance := self._chances.get((template, kind, target))) is None:
            pooled, own = self._knowledge.pooled, self._knowledge.own
            plenty = _plenty(pooled, template, kind, _plenty(pooled, template, "", 0, 1), _KIND_PRIOR)
            share = self._share(pooled, "", target, 1 / 100, 100)
            if kind:
                share = self._share(pooled, kind, target, share, _POOLED_PRIOR)
                if own is not pooled and own.about(Find, target):
                    share = self._share(own, kind, target, share, _OWN_PRIOR)
                    plenty = _plenty(own, template, kind, plenty, P['op'])
            n = sum(e.kind == kind for e in self._trail.found_by) or 1
            chance = self._chances[template, kind, target] = min(plenty * share * n ** -P['g'], 1.0)
        return chance

    def _share(self, page: Page, kind: str, target: str, prior: float, weight: float) -> float:
        finds, total = (sum(page[Find(each, probe, kind)].times for probe in self.probes) for each in (target, ""))
        return _smooth(finds, total, prior, weight)

    def _remembered_place(self, target: str) -> tuple[Atom, float] | None:
        """The first move towards the place in this scene's graph where the target has most often turned up."""
        scene = self._knowledge.scene.page
        if not (sights := scene.about(Sight, target)):
            return None
        been = {moment.destination for moment in self._trail.moments}
        counts = {sight.place: scene[sight].support for sight in sights}
        total, options = sum(counts.values()) + 1, []
        for place in sorted(counts.keys() - been):
            if way := self._situation.head_for(place.__eq__):
                options.append((way[0], counts[place] / total / way[1]))
        return max(options, key=lambda option: option[1], default=None)


def _plenty(page: Page, template: str, kind: str, prior: float, weight: float) -> float:
    return _smooth(page[Haul(kind, template)].times, page[Look(kind, template)].times, prior, weight)


def _smooth(finds: int, looks: int, prior: float, weight: float) -> float:
    return (finds + weight * prior) / (looks + weight)
