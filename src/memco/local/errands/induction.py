"""The votes of an episode that did more than its goal says: things that it does not name, or ways to be opened."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from memco.episodes import StoredEpisode
from memco.local.conditions import Vote
from memco.local.errands import cues
from memco.local.errands.claims import EVERY, Haunt, Occasion, Order, Paid, Variety
from memco.local.errands.cues import Deeds, Mention, slots
from memco.local.errands.notes import public, sign, signs_of, spelling
from memco.local.errands.walk import Walk, latch_sign, place_of
from memco.local.errands.ways import Ways
from memco.local.routes import role_of
from memco.local.trail import Trail
from memco.reading.forms import Atom, Entity, is_private


def goes_beyond(trail: Trail, goal: Atom) -> bool:
    """Whether a step unlatched a way, or did more than open or shut a thing and had nothing to do with the goal's."""
    if trail.offers is None or trail.state is not None:
        return False
    moments = [each for each in trail.moments if each.act.args and not each.failed]
    for moment, onward in pairwise([*moments, None]):
        if not moment or (act := moment.act).template in trail.travel:
            continue
        if onward and onward.act.template in trail.travel and latch_sign(act, onward.act):
            return True
        is_toggle = len(act.args) == 1 and any(each.args == act.args for each in moment.gained)
        if (not onward or (moment.changed and not is_toggle)) and _is_unnamed(act, goal):
            return True
    return False


def _is_unnamed(act: Atom, goal: Atom) -> bool:
    return bool(act.args) and all(role_of(arg, goal.args) < 0 for arg in act.args)


def errands(trail: Trail, episode: StoredEpisode, goal: Atom) -> Iterator[Vote]:
    """A lost episode tells only that this goal can be lost."""
    yield Occasion(EVERY), bool(episode.success)
    if not episode.success:
        return
    opening, moments = episode.opening, trail.moments
    reached = {place_of(each.observation) for each in moments if each.act.template in trail.travel}
    ways = Ways(walk := Walk(opening.observation, moments[0].offers or (), trail.travel, reached))
    for moment in moments:
        ways.follow(moment)
    mentions = cues.mentions(opening.observation, trail, walk)
    deeds = _deeds(trail, mentions, {*trail.travel, *ways.gates})
    yield from ways.votes
    yield from ways.returns(act for template in sorted(trail.travel) for act in trail.ways[template])
    yield from cues.votes(trail, deeds, mentions)
    yield from _order(acts := [moment.act for moment in deeds.values()])
    yield from ((Variety(act.template, _sort(act)), True) for act in acts if _is_unnamed(act, goal))
    yield from _haunts(trail, walk, deeds)
    yield from ((Paid(each.act.template), (each.reward or 0) > 0) for each in deeds.values())


def _deeds(trail: Trail, mentions: Sequence[Mention], roaming: set[str]) -> Deeds:
    """The listed steps that changed something or told of a later one's thing, except to get about or undo another."""
    moments = {time: moment for time, moment in enumerate(trail.moments, 1) if not moment.failed}
    last = {name: time for time, moment in moments.items() for name in map(spelling, moment.act.args)}
    telling = {each.time for each in mentions if last.get(each.name, 0) > each.time}
    deeds, done = {}, set[tuple[str, tuple[Entity, ...]]]()
    for time, moment in moments.items():
        act = moment.act
        undoes = any(_does(each) in done and each.args == act.args for each in moment.gained)
        is_aside = undoes or act.template in roaming
        if moment is trail.moments[-1] or (not is_aside and (moment.changed or time in telling)):
            deeds[time] = moment
        done.add(_does(act))
    return {time: each for time, each in deeds.items() if each.act in (each.offers or ())}


def _does(act: Atom) -> tuple[str, tuple[Entity, ...]]:
    """The same for `take knife` as for `take knife from table`."""
    return act.template.partition("{")[0], act.args[:1]


def _sort(act: Atom) -> int:
    return sign(*[public(arg) if is_private(arg.kind) else arg.kind for arg in act.args[:1]])


def _order(acts: Sequence[Atom]) -> Iterator[Vote]:
    """Of all the errands, and of those on each thing."""
    on: dict[Entity | None, list[str]] = defaultdict(list)
    for act in acts:
        for thing in (None, *act.args):
            on[thing].append(act.template)
    for thing, templates in on.items():
        first = {template: at for at, template in reversed(list(enumerate(templates)))}
        last = {template: at for at, template in enumerate(templates)}
        for one, other in product(first, first):
            yield Order(one, other, thing is not None), last[other] <= first[one]


def _haunts(trail: Trail, walk: Walk, deeds: Deeds) -> Iterator[Vote]:
    """Of the things that the actions of errands were listed for. Only those that were dealt with stand for any."""
    templates = dict.fromkeys([each.act.template for each in deeds.values()])
    acts = [act for template in templates for act in trail.ways.get(template, ())]
    used = {thing for each in deeds.values() for thing in each.act.args}
    for thing in dict.fromkeys([thing for *_, thing in slots(acts)]):
        if spot := walk.spots.get(spelling(thing)):
            yield from ((Haunt(each, spot), True) for each in signs_of(public(thing))[: None if thing in used else -1])
