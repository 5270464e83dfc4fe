"""Boils a story down to a precedent: its beats, without the travel and the slips."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from memco.local.claims import Outline
from memco.local.patterns import ANY, Pattern, Slot
from memco.local.precedents.claims import Beat, Part, Precedent
from memco.local.precedents.cues import cues
from memco.local.precedents.geography import opens_the_way
from memco.local.precedents.story import Deed, Scene, Story
from memco.reading.phrases.codes import Codes, holds
from memco.reading.phrases.menu import Menu


def distil(story: Story) -> Precedent | None:
    goal, deeds = story.goal.codes, story.deeds
    kept = list(_essentials(deeds))
    if not (kept and goal):
        return None
    beats = tuple(_beats([deeds[at] for at in kept], goal))
    named = {name for deed in deeds for name in deed.before.menu.names.values() if len(name) > 1}
    anchors = tuple(sorted(name for name in named if holds(goal, name)))
    return Precedent(goal, beats, _outline(goal, beats), anchors, cues(story.goal, deeds[: kept[-1]]))


def _essentials(deeds: Sequence[Deed]) -> Iterator[int]:
    """A step whose reply ignored its things has failed, if other replies to that action did not."""
    echoing = {deed.act.template for deed in deeds if deed.act and deed.is_echoed}
    for at, (deed, onward) in enumerate(pairwise([*deeds, None])):
        if deed and deed.act and deed.before.menu.names:
            is_slip = deed.act.template in echoing and not deed.is_echoed
            if not onward or not (is_slip or deed.is_travel or opens_the_way(deed, onward)):
                yield at


def _beats(deeds: Sequence[Deed], goal: Codes) -> Iterator[Beat]:
    met: set[Codes] = set()
    idle_since: Menu | None = None
    for (act, place), (deed, *again) in groupby(deeds, key=lambda deed: (deed.act, deed.before.place)):
        assert act
        parts = tuple([_part(name, deed.before, goal, met, idle_since) for name in deed.names])
        met.update(deed.names)
        idle_since = deed.before.menu if again else None
        yield Beat(act.template, parts, place, deed.is_echoed, 1 + len(again))


def _part(name: Codes, scene: Scene, goal: Codes, met: set[Codes], idle_since: Menu | None) -> Part:
    is_awaited = idle_since is not None and idle_since.lacks(name)
    if holds(goal, name):
        return Part(name, is_awaited=is_awaited)
    rivals = () if name in met else tuple(sorted(scene.menu.vocabulary))
    return Part(name, tuple(sorted(scene.beside(name))), rivals, is_awaited)


def _outline(goal: Codes, beats: Sequence[Beat]) -> Outline:
    roles: dict[Codes, Slot] = {}

    def slot(name: Codes) -> Slot:
        return roles.setdefault(name, Slot(len(roles))) if holds(goal, name) else ANY

    acting = [beat for beat in beats if beat.parts] or beats
    steps = [Pattern(beat.template, tuple([slot(part.name) for part in beat.parts])) for beat in acting]
    return Outline(tuple(step for step, _ in groupby(steps)))
