"""What an episode shows about where things are. Every look is evidence, whether or not the task was won."""

from collections import Counter
from collections.abc import Iterator

from memco.digests import digest
from memco.local.claims import Claim, Company, Find, Haul, Hint, Lead, Look, Move, Sight, Spot, Visit, Witness
from memco.local.conditions import shareable_kind
from memco.local.routes import role_of
from memco.local.trail import Moment, Trail
from memco.reading.forms import PROSE, Atom, is_private

_KINDS = 100  # kinds of find that one episode reports on: each is set against every kind of place


def first_looks(trail: Trail) -> list[Moment]:
    """A second look shows nothing new, so it says nothing about what is there."""
    first = {(m.place, m.act): m for m in reversed(trail.moments) if not m.failed and len(m.act.args) < 2}
    return list(first.values())


def by_kind(looks: list[Moment]) -> Counter[Claim]:
    """How often each kind of action was tried, what it showed, and what it led on to."""
    seen = dict.fromkeys([entity.kind for moment in looks for entity in moment.revealed])
    targets = set([kind for kind in seen if not is_private(kind)][:_KINDS])
    counts: Counter[Claim] = Counter()
    held: Counter[str] = Counter()
    for moment in looks:
        template, shown = moment.act.template, {entity.kind for entity in moment.revealed}
        for kind in {shareable_kind(moment.act), ""}:
            counts[Look(kind, template)] += 1
            counts.update([Find(target, template, kind) for target in shown & targets])
            held[kind] += len(shown)
            if moment.gained or moment.offers is None:
                counts[Haul(kind, template)] += len(shown)
        counts[Find("", template, "")] += len(shown)
        counts.update(_leads(moment))
    counts.update({Company(target, kind): total for kind, total in held.items() for target in targets})
    return +counts


def witnessed(trail: Trail, agent: str) -> Iterator[Claim]:
    """A bare word may be a kind or somebody's name. A number, or a second instance, shows it to be a kind."""
    instances = Counter(entity.kind for entity in trail.found_by if not is_private(entity.kind))
    numbered = {entity.kind for entity in trail.found_by if any(trait[-1:].isdigit() for trait in entity.traits)}
    witness = digest(agent)
    return (Witness(kind, "" if count > 1 or kind in numbered else witness) for kind, count in instances.items())


def by_goal(looks: list[Moment], goal: Atom) -> Iterator[Claim]:
    """Whether the things that a goal names are good or bad places to look for one another."""
    fruitful = [moment for moment in looks if moment.act.args and moment.revealed]
    found = [{role_of(entity, goal.args) for entity in moment.revealed} for moment in fruitful]
    sought = {role for roles in found for role in roles if role >= 0}
    for moment, roles in zip(fruitful, found, strict=True):
        for role in sought:
            yield Hint(goal.template, role, role_of(moment.act.args[0], goal.args), role in roles)


def by_scene(looks: list[Moment], *, has_places: bool) -> Iterator[Claim]:
    """The scene's graph: which action showed what, and which led where."""
    probes = {moment.act.template for moment in looks if moment.revealed}
    for moment in looks:
        act = moment.act.text
        if moment.act.template in probes or shareable_kind(moment.act):
            yield Visit(act)
        for target in {entity.kind for entity in moment.revealed} - {PROSE}:
            yield Spot(target, act)
            if has_places:
                yield Sight(target, moment.destination)
        if moment.destination != moment.place:
            yield Move(moment.place, act, moment.destination)


def _leads(moment: Moment) -> list[Lead]:
    act, earlier = moment.act, moment.previous
    if not (kind := shareable_kind(act)):
        return []
    if moment.offers is None and earlier and earlier.act.args == act.args:
        return [Lead(kind, earlier.act.template, act.template)]
    return [Lead(kind, act.template, offer.template) for offer in moment.gained if offer.args == act.args]
