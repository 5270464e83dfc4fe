"""What an episode shows about where things are. Every look is evidence, whether or not the task was won."""

from collections.abc import Iterator

from memco.local.claims import Claim, Find, Haul, Lead, Look, Move, Sight, Spot, Visit
from memco.local.conditions import shareable_kind
from memco.local.trail import Moment, Trail
from memco.reading.forms import PROSE, is_private


def _first_looks(trail: Trail) -> list[Moment]:
    """A second look shows nothing new, so it says nothing about what is there."""
    first = {(m.place, m.act): m for m in reversed(trail.moments) if not m.failed and len(m.act.args) < 2}
    return list(first.values())


def by_kind(trail: Trail) -> Iterator[Claim]:
    """One claim for each time that something was tried, found or led on."""
    for moment in _first_looks(trail):
        template, own = moment.act.template, shareable_kind(moment.act)
        targets = {entity.kind for entity in moment.revealed}
        for kind in {own, ""}:
            yield Look(kind, template)
            for target in targets:
                yield Find("", template, kind)
                if moment.gained or moment.offers is None:
                    yield Haul(kind, template)
                if not is_private(target):
                    yield Find(target, template, kind)
        if own:
            yield from (Lead(own, template, act.template) for act in moment.gained if act.args == moment.act.args)
            earlier = moment.previous
            if moment.offers is None and earlier and earlier.act.args == moment.act.args:
                yield Lead(own, earlier.act.template, template)


def by_scene(trail: Trail) -> Iterator[Claim]:
    """The scene's graph: which action showed what, and which led where."""
    looks = _first_looks(trail)
    probes = {moment.act.template for moment in looks if moment.revealed}
    for moment in looks:
        act = moment.act
        if act.template in probes or shareable_kind(act):
            yield Visit(act.text)
        for target in {entity.kind for entity in moment.revealed} - {PROSE}:
            yield Spot(target, act.text)
            if trail.travel:
                yield Sight(target, moment.destination)
        if moment.destination != moment.place:
            yield Move(moment.place, act.text, moment.destination)
