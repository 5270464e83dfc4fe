"""What may have called for each deed of a won episode: a text, the list of actions, or habit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memco.local.conditions import Vote
from memco.local.errands.claims import EVERY, Cue, Errand, Foretelling, Occasion, Partner, Source
from memco.local.errands.notes import leads, listing, mark, namings, public, sign, signs_of, source_of, spelling
from memco.local.errands.walk import Walk
from memco.local.patterns import ANY, Pattern, Slot
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom, Entity, is_private

Deeds = dict[int, Moment]
"""By their times. The opening is at 0, and each step's reply is at the step's time."""


class Mention(NamedTuple):
    time: int
    name: str
    cue: Cue


def mentions(opening: str, trail: Trail, walk: Walk) -> list[Mention]:
    """The first time that each listed thing was named with each cue."""
    replies = [(time, each.observation, source_of(each)) for time, each in enumerate(trail.moments, 1)]
    others = [(time, text, Source.SAID) for time, text in [(0, opening), *trail.news]]
    first: dict[tuple[str, Cue], int] = {}
    starts = {name.partition(" ")[0] for name in walk.spots}
    for time, text, source in sorted(replies + others):
        done = 0
        for at, (lead, words) in enumerate(leads(text)):
            if at >= done and words[0] in starts:
                for name, cue in [each for each in namings(source, lead, words) if each[0] in walk.spots][:1]:
                    # A second look at a place tells nothing that its first description did not.
                    if (name, cue._replace(source=Source.SAID)) not in first:
                        first.setdefault((name, cue), time)
                    done = at + len(name.split())
    return [Mention(time, name, cue) for (name, cue), time in first.items()]


def votes(trail: Trail, deeds: Deeds, said: Sequence[Mention]) -> Iterator[Vote]:
    """Where an action was taken whenever it was listed, what was said in passing has no part, for or against."""
    things: dict[Cue, set[str]] = defaultdict(set)
    for each in said:
        things[each.cue].add(each.name)
    for act, slot, thing in slots(act for acts in trail.ways.values() for act in acts):
        things[listing(act, slot)].add(spelling(thing))
    followed = {
        errand: acts
        for errand, acts in _explained(deeds, said).items()
        if things.get(errand.cue, set()) <= {spelling(act.args[errand.slot]) for act in acts}
    }
    foretelling = _foretelling(trail.moments, said)
    routine = {errand.step for errand in followed if errand.cue.source == Source.LISTED}
    idle = {each.cue for each in followed if each.cue.source == Source.SAID and each.step in routine} - foretelling
    yield from ((Occasion(cue), True) for cue in things if cue not in idle)
    yield from ((Foretelling(cue), True) for cue in things if cue in foretelling)
    yield from ((Errand(EVERY, Pattern(each.act.template)), True) for each in deeds.values() if not each.act.args)
    for errand, acts in followed.items():
        if errand.cue not in idle:
            yield errand, True
            yield from (vote for act in acts for vote in _partners(trail, errand, act))


def slots(acts: Iterable[Atom]) -> Iterator[tuple[Atom, int, Entity]]:
    return ((act, slot, thing) for act in acts for slot, thing in enumerate(act.args))


def _explained(deeds: Deeds, said: Sequence[Mention]) -> dict[Errand, list[Atom]]:
    about: dict[str, list[Mention]] = defaultdict(list)
    for each in said:
        about[each.name].append(each)
    explained: dict[Errand, list[Atom]] = defaultdict(list)
    for time, deed in deeds.items():
        for act, slot, thing in slots([deed.act]):
            earlier = [(each.cue, deeds.get(each.time)) for each in about[spelling(thing)] if each.time < time]
            for errand in _explanations(deed, slot, earlier):
                explained[errand].append(act)
    return explained


def _explanations(deed: Moment, slot: int, earlier: Sequence[tuple[Cue, Moment | None]]) -> list[Errand]:
    """From the thing's earlier mentions, and the deeds that they replied to.

    If the agent had read of the thing, nothing else gets the credit.
    """
    act, thing = deed.act, deed.act.args[slot]
    step = _step(act, slot, Slot(0))
    read = [Errand(cue, step) for cue, by in earlier if by and cue.source == Source.READ]
    if read or (slot and thing != deed.thing):
        return read
    said = [Errand(cue, step) for cue, by in earlier if not (by and thing in by.act.args)]
    habit = Errand(Cue(Source.ALWAYS, mark(thing)), _step(act, slot, Slot(kind=thing.kind)))
    may_name = not is_private(thing.kind) and public(thing) == spelling(thing)
    return [*said, Errand(listing(act, slot), step), *[habit] * may_name]


def _step(act: Atom, at: int, slot: Slot) -> Pattern:
    return Pattern(act.template, tuple([slot if each == at else ANY for each in range(len(act.args))]))


def _partners(trail: Trail, errand: Errand, act: Atom) -> Iterator[Vote]:
    """Only where there was a choice."""
    if len(act.args) == 2:
        thing, partner = act.args[errand.slot], act.args[1 - errand.slot]
        if any(each.args[errand.slot] == thing and each != act for each in trail.ways.get(act.template, ())):
            for each in [sign(*errand.cue), *signs_of(public(thing))]:
                yield Partner(sign(each, errand.slot), act.template, mark(partner)), True


def _foretelling(moments: Sequence[Moment], said: Sequence[Mention]) -> set[Cue]:
    lists = [moments[0].offers or (), *[each.gained for each in moments]]
    listed = {spelling(thing): time for time in reversed(range(len(lists))) for *_, thing in slots(lists[time])}
    return {each.cue for each in said if each.time < listed.get(each.name, 0)}
