"""The votes of an episode that did more than its goal says: things that it does not name, or ways to be opened."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise, product

from memco.episodes import StoredEpisode
from memco.local.conditions import Vote
from memco.local.errands import cues
from memco.local.errands.claims import (
    EVERY,
    LATER,
    Haunt,
    Hearsay,
    Occasion,
    Order,
    Result,
    Source,
    Spot,
    Turn,
    Undoing,
    Upshot,
    Variety,
    is_serial,
)
from memco.local.errands.cues import Deeds, Mention, slots
from memco.local.errands.notes import ANYTHING, mark, public, sentences, sign, signs_of, source_of, spelling, venue
from memco.local.errands.walk import Walk, latch_sign, place_of
from memco.local.errands.ways import Ways
from memco.local.routes import role_of
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom, Entity, is_private


def goes_beyond(trail: Trail, goal: Atom) -> bool:
    """Whether a step unlatched a way, or did more than open or shut a thing and had nothing to do with the goal's."""
    if trail.offers is None or trail.state is not None or _picks_by_serial(trail, goal):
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


def _picks_by_serial(trail: Trail, goal: Atom) -> bool:
    """Whether a number in the goal told one listed thing from others. Errands would not know which."""
    own = {word for arg in goal.args for word in spelling(arg).split() if is_serial(word)}
    for acts in trail.ways.values() if own else ():
        listed = {word for *_, thing in slots(acts) for word in spelling(thing).split() if is_serial(word)}
        if listed & own and listed - own:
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
    reached = {place_of(each.observation) for each in moments if each.act.template in trail.travel and _arrives(each)}
    ways = Ways(walk := Walk(opening.observation, moments[0].offers or (), trail.travel, reached))
    places = {}
    for moment in moments:
        places[moment] = walk.at
        ways.follow(moment)
    mentions = cues.mentions(opening.observation, trail, walk)
    undoings = list(_undoings(moments))
    deeds = _deeds(trail, mentions, {*trail.travel, *ways.gates}, {moment for moment, *_ in undoings})
    for moment, act, earlier in undoings:
        yield from [(Undoing(act.template, moment.act.template), True)] * (moment.act in earlier.gained)
    yield from ways.votes
    yield from ways.returns(act for template in sorted(trail.travel) for act in trail.ways[template])
    yield from cues.votes(trail, deeds, mentions)
    yield from _order(acts := [moment.act for moment in deeds.values()])
    yield from ((Variety(act.template, _sort(act)), True) for act in acts if _is_unnamed(act, goal))
    yield from _haunts(trail, walk, deeds)
    yield from (vote for each in deeds.values() for vote in _venues(each.act, places[each]))
    yield from _hearsay(deeds, mentions, goal)
    yield from _turns(deeds, mentions)
    yield from _upshots(deeds, _ending(moments))


def _ending(moments: Sequence[Moment]) -> Moment:
    """An agent may go on to say that it is done, in words that the world does not take."""
    return next((each for each in reversed(moments) if not each.failed), moments[-1])


def _arrives(move: Moment) -> bool:
    """Two places may list the same actions, but a refusal is brief."""
    return not move.failed and (source_of(move) != Source.READ or len(sentences(move.observation)) > 1)


def _undoings(moments: Sequence[Moment]) -> Iterator[tuple[Moment, Atom, Moment]]:
    """Each step that brought back an earlier one on the same things, the action as it is now listed, and that step."""
    done: dict[tuple[str, tuple[Entity, ...]], Moment] = {}
    for moment in [each for each in moments if not each.failed]:
        back = [act for act in moment.gained if act.args == moment.act.args and _does(act) in done]
        yield from ((moment, act, done[_does(act)]) for act in back)
        done[_does(moment.act)] = moment


def _deeds(trail: Trail, mentions: Sequence[Mention], roaming: set[str], undoings: Container[Moment]) -> Deeds:
    """The listed steps that changed something or told of a later one's thing, except to get about or undo another.

    A step on a thing that had been read of may leave no trace. It counts the last time that it was taken.
    """
    steps = list(enumerate(trail.moments, 1))
    last = {name: time for time, moment in steps if not moment.failed for name in map(spelling, moment.act.args)}
    telling = {each.time for each in mentions if last.get(each.name, 0) > each.time}
    # A step that tells something has not failed, even if it does more when it is taken again.
    moments = {time: moment for time, moment in steps if not moment.failed or time in telling}
    read = {each.name: each.time for each in reversed(mentions) if each.cue.source == Source.READ}
    latest = {moment.act: time for time, moment in moments.items()}
    effective = {moment.act for moment in moments.values() if moment.changed}
    deeds, ending = {}, _ending(trail.moments)
    for time, moment in moments.items():
        act = moment.act
        is_aside = moment in undoings or act.template in roaming
        is_quiet = act not in effective and latest[act] == time
        is_told = is_quiet and any(read.get(spelling(thing), time) < time for thing in act.args)
        if moment is ending or (not is_aside and (moment.changed or time in telling or is_told)):
            deeds[time] = moment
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


def _hearsay(deeds: Deeds, mentions: Sequence[Mention], goal: Atom) -> Iterator[Vote]:
    first = {spelling(thing): time for time, deed in reversed(deeds.items()) for thing in deed.act.args}
    told = {each.name for each in mentions if each.cue.source == Source.READ and each.time < first.get(each.name, 0)}
    acts = [deed.act for deed in deeds.values()]
    heard = {act.template for act in acts if _is_unnamed(act, goal) and not told.isdisjoint(map(spelling, act.args))}
    yield from ((Hearsay(act.template), act.template in heard) for act in acts)


def _turns(deeds: Deeds, mentions: Sequence[Mention]) -> Iterator[Vote]:
    """Whether things were dealt with in the order in which they were read of."""
    read = dict.fromkeys([each.name for each in mentions if each.cue.source == Source.READ and each.time in deeds])
    times: dict[str, dict[str, int]] = defaultdict(dict)
    for time, deed in deeds.items():
        if deed.thing and (name := spelling(deed.thing)) in read:
            times[name][deed.act.template] = time
    latest: dict[str, int] = {}
    kept: dict[Turn, bool] = {}
    for name in read:
        for (own, time), (earlier, then) in product(times[name].items(), latest.items()):
            kept[Turn(own, earlier)] = kept.get(Turn(own, earlier), True) and then < time
        latest |= {template: max(time, latest.get(template, 0)) for template, time in times[name].items()}
    yield from kept.items()


def _upshots(deeds: Deeds, last: Moment) -> Iterator[Vote]:
    """The list of actions may be anything once the episode is over."""
    taken: dict[str, list[Moment]] = defaultdict(list)
    for deed in deeds.values():
        taken[deed.act.template].append(deed)
    for template, moments in taken.items():
        yield from ((Upshot(template, Result.REWARD), (each.reward or 0) > 0) for each in moments)
        yield Upshot(template, Result.END), moments == [last]
        yield Upshot(template, Result.REPEAT), len({each.act for each in moments}) < len(moments)
        if midway := [each for each in moments if each is not last]:
            changing = {each.act for each in midway if source_of(each) != Source.READ}
            yield Upshot(template, Result.CHANGE), all(each.act in changing for each in midway)


def _venues(act: Atom, place: int) -> Iterator[Vote]:
    for partner in [ANYTHING, *map(mark, act.args if len(act.args) == 2 else ())]:
        yield Haunt(venue(act.template, partner), Spot(place, LATER)), True


def _haunts(trail: Trail, walk: Walk, deeds: Deeds) -> Iterator[Vote]:
    """Of the things that the actions of errands were listed for. Only those that were dealt with stand for any."""
    templates = dict.fromkeys([each.act.template for each in deeds.values()])
    acts = [act for template in templates for act in trail.ways.get(template, ())]
    used = {thing for each in deeds.values() for thing in each.act.args}
    for thing in dict.fromkeys([thing for *_, thing in slots(acts)]):
        if spot := walk.spots.get(spelling(thing)):
            yield from ((Haunt(each, spot), True) for each in signs_of(public(thing))[: None if thing in used else -1])
