"""What may have called for each deed of a won episode: a text, the list of actions, or habit."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memco.local.conditions import Vote
from memco.local.errands.claims import EVERY, Cue, Errand, Foretelling, Occasion, Partner, Source
from memco.local.errands.notes import Site, listing, mark, public, sign, signs_of, sites, spelling, told
from memco.local.errands.walk import Walk
from memco.local.patterns import ANY, Pattern, Slot
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom, Entity, is_private

Deeds = dict[int, Moment]
"""By their times. The opening is at 0, and each step's reply is at the step's time."""
_Options = Counter[tuple[str, int, Entity]]
"""How many actions of a template were listed with a thing in a slot."""


class Mention(NamedTuple):
    time: int
    name: str
    cue: Cue


def mentions(opening: str, trail: Trail, walk: Walk) -> list[Mention]:
    """The first time that each listed thing was named with each cue, except in the report of a step on it."""
    texts = [(time, told(each), walk.source_of(each)) for time, each in enumerate(trail.moments, 1)]
    texts += [(time, sites(text), Source.SAID) for time, text in [(0, opening), *trail.news]]
    first: dict[tuple[str, Cue], int] = {}
    starts = first_words(walk.spots)
    # Texts are cached, so one that comes again is the same object.
    earliest = {
        (id(text), source): (time, text, source) for time, text, source in sorted(texts, key=lambda each: -each[0])
    }
    for time, text, source in sorted(earliest.values(), key=lambda each: each[0]):
        for name, cues in namings(text, source, walk.spots, starts):
            for cue in cues:
                first.setdefault((name, cue), time)
    return [Mention(time, name, cue) for (name, cue), time in first.items()]


def first_words(names: Iterable[str]) -> set[str]:
    return {name.partition(" ")[0] for name in names}


def namings(
    text: Sequence[Site], source: Source, names: Container[str], starts: set[str]
) -> Iterator[tuple[str, list[Cue]]]:
    """Words that belong to the name before would make a cue only by coincidence."""
    line, done = None, 0
    for site in [each for each in text if each.words[each.at] in starts]:
        done = done if site.words is line else 0
        if site.at >= done and (name := next((each for each in site.names() if each in names), None)):
            cues = site.cues(source, name)
            yield name, cues[1:2] if source == Source.READ and site.at - 2 < done else cues
            line, done = site.words, site.at + name.count(" ") + 1


def votes(trail: Trail, deeds: Deeds, said: Sequence[Mention]) -> Iterator[Vote]:
    """Where an action was taken whenever it was listed, what was said in passing has no part, for or against."""
    things: dict[Cue, set[str]] = defaultdict(set)
    for each in said:
        things[each.cue].add(each.name)
    for act, slot, thing in (everything := list(slots(act for acts in trail.ways.values() for act in acts))):
        things[listing(act.template, slot)].add(spelling(thing))
    done: dict[Pattern, set[str]] = defaultdict(set)
    for act, slot, thing in slots(each.act for each in deeds.values()):
        done[_step(act, slot, Slot(0))].add(spelling(thing))

    def covered(errand: Errand, acts: Sequence[Atom]) -> set[str]:
        """What a note asks for may have been done already."""
        is_read = errand.cue.source == Source.READ
        return done[errand.step] if is_read else {spelling(act.args[errand.slot]) for act in acts}

    explained = _explained(deeds, said)
    for cue in {each.cue for each in explained if each.cue.source == Source.READ}:
        explained |= {Errand(cue, step): [] for step in done if Errand(cue, step) not in explained}
    followed = {
        errand: acts for errand, acts in explained.items() if things.get(errand.cue, set()) <= covered(errand, acts)
    }
    listed = _first_listed(trail.moments)
    foretelling = {each.cue for each in said if each.time < listed.get(each.name, 0)}
    options = Counter((act.template, slot, thing) for act, slot, thing in everything)
    routine = {errand.step for errand in followed if errand.cue.source == Source.LISTED}
    idle = {each.cue for each in followed if each.cue.source == Source.SAID and each.step in routine} - foretelling
    yield from ((Occasion(cue), True) for cue in things if cue not in idle)
    yield from ((Foretelling(cue), True) for cue in things if cue in foretelling)
    yield from ((Errand(EVERY, Pattern(each.act.template)), True) for each in deeds.values() if not each.act.args)
    for errand, acts in followed.items():
        if errand.cue not in idle:
            yield errand, True
            yield from (vote for act in acts for vote in _partners(errand, act, options, listed))


def slots(acts: Iterable[Atom]) -> Iterator[tuple[Atom, int, Entity]]:
    return ((act, slot, thing) for act in acts for slot, thing in enumerate(act.args))


def _explained(deeds: Deeds, said: Sequence[Mention]) -> dict[Errand, list[Atom]]:
    about: dict[str, list[Mention]] = defaultdict(list)
    for each in said:
        about[each.name].append(each)
    explained: dict[Errand, list[Atom]] = defaultdict(list)
    handled: dict[Entity, int] = {}
    for time, deed in deeds.items():
        for act, slot, thing in slots([deed.act]):
            earlier, since = about[spelling(thing)], handled.setdefault(thing, time)
            was_told = any(
                each.cue.source == Source.READ and each.time < since for each in earlier if each.time in deeds
            )
            replies = [(each.cue, deeds.get(each.time)) for each in earlier if each.time < time]
            for errand in _explanations(deed, slot, replies, was_told=was_told):
                explained[errand].append(act)
    return explained


def _explanations(
    deed: Moment, slot: int, earlier: Sequence[tuple[Cue, Moment | None]], *, was_told: bool
) -> list[Errand]:
    """From the thing's earlier mentions, and the deeds that they replied to.

    If the agent had read of the thing before it first dealt with it, nothing else gets the credit.
    """
    act, thing = deed.act, deed.act.args[slot]
    step = _step(act, slot, Slot(0))
    read = [Errand(cue, step) for cue, by in earlier if by and cue.source == Source.READ]
    if was_told or (slot and thing != deed.thing):
        return read
    said = [Errand(cue, step) for cue, by in earlier if cue.source == Source.SAID and not (by and thing in by.act.args)]
    habit = Errand(Cue(Source.ALWAYS, mark(thing)), _step(act, slot, Slot(kind=thing.kind)))
    may_name = not is_private(thing.kind) and public(thing) == spelling(thing)
    return [*read, *said, Errand(listing(act.template, slot), step), *[habit] * may_name]


def _step(act: Atom, at: int, slot: Slot) -> Pattern:
    return Pattern(act.template, tuple([slot if each == at else ANY for each in range(len(act.args))]))


def _partners(errand: Errand, act: Atom, options: _Options, listed: Mapping[str | Atom, int]) -> Iterator[Vote]:
    """What a thing was found with is no partner, unless there was a choice."""
    if len(act.args) == 2:
        thing, partner = act.args[errand.slot], act.args[1 - errand.slot]
        was_chosen = options[act.template, errand.slot, thing] > 1
        if was_chosen or listed[act] > listed[spelling(thing)]:
            for each in [sign(*errand.cue), *signs_of(public(thing))]:
                yield Partner(sign(each, errand.slot), act.template, mark(partner), was_chosen), True


def _first_listed(moments: Sequence[Moment]) -> dict[str | Atom, int]:
    """The time of each action, and of each name."""
    first: dict[str | Atom, int] = {}
    for time, acts in enumerate([moments[0].offers or (), *[each.gained for each in moments]]):
        for act in [each for each in acts if each not in first]:
            first[act] = time
            for thing in act.args:
                first.setdefault(spelling(thing), time)
    return first
