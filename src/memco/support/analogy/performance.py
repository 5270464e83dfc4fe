"""Takes a script through a live episode, a beat at a time. The beat that it has reached is the task's phase."""

from dataclasses import dataclass, field
from itertools import product

from memco.local.precedents.story import Deed, Story
from memco.reading.forms import Atom
from memco.reading.phrases.codes import Codes
from memco.reading.phrases.menu import Menu
from memco.support.analogy.casting import Options, Want
from memco.support.analogy.kin import MOST_REPEATS
from memco.support.analogy.script import Script
from memco.support.analogy.wayfinding import Wayfinder

_TRIES = 2  # of a step that fails, or that the agent passes over and the goal does not call for


@dataclass
class _Phase:
    """One beat in progress. `since` is the list as it was when the beat before was first done."""

    at: int
    wants: list[Want]
    aim: Codes | None
    since: Menu | None
    began: Menu | None = None
    done: int = 0
    balks: int = 0
    passes: int = 0
    searched: set[Codes] = field(default_factory=set)
    uncoverings: list[Atom] = field(default_factory=list)


class Performance:
    """`act` is what to do now. `setbacks` holds the sorts of thing that have not gone as they did in the precedent."""

    def __init__(self, story: Story, script: Script, ways: Wayfinder) -> None:
        self._story, self._script, self._ways = story, script, ways
        self.setbacks: set[str] = set()
        self._unbidden: dict[Atom, Deed] = {}
        self._step: Atom | None = None
        """The action of the beat itself, when that is what is advised."""
        self._has_strayed = False
        self._phase = self._begin(0, None)
        self.act = self._think()

    @property
    def at(self) -> int:
        return self._phase.at

    @property
    def is_on_the_beat(self) -> bool:
        """Whether the act is the beat's own, and not a way to it."""
        return self._step is not None

    def follow(self, deed: Deed) -> None:
        phase = self._phase
        self._ways.follow(deed)
        if deed.act and deed.act == self._step:
            self._perform(deed)
        elif deed.act != self.act:
            phase.passes += self._step is not None
            self._unbidden.update({deed.act: deed} if deed.act else {})
            if deed.is_travel and phase.aim is None:
                phase.aim = deed.before.place
        self.act = self._think()

    def _begin(self, at: int, since: Menu | None) -> _Phase:
        return _Phase(at, self._script.wants(at), self._script.stage(at), since)

    def _perform(self, deed: Deed) -> None:
        """A step has failed if its reply ignores its things, as the precedent's did not, and it is still on offer."""
        phase = self._phase
        if self._script.beats[phase.at].is_echoed and not deed.is_echoed and deed.typed.text in deed.after.menu:
            phase.balks += 1
            phase.uncoverings = list(self._ways.uncoverings(deed.after.menu)) if phase.balks < _TRIES else []
            self.setbacks.add("failure")
            return
        for want, name in zip(phase.wants, deed.names, strict=True):
            self._script.cast.settle(want.name, name)
        phase.began, phase.done = phase.began or deed.before.menu, phase.done + 1

    def _think(self) -> Atom | None:
        self._step, menu = None, self._story.scene.menu
        if not menu.names:
            return self._ways.answer(menu)
        refrain = None
        while not (act := self._propose()):
            if (at := self._phase.at + 1) == len(self._script.beats):
                self.setbacks.add("overrun")
                if refrain is not None or (refrain := self._script.refrain()) is None:
                    return self._pastime()
                at = refrain
            self._phase = self._begin(at, self._phase.began)
        return act

    def _propose(self) -> Atom | None:
        """What serves the present beat, or None to move on to the next."""
        phase, scene = self._phase, self._story.scene
        if self._is_over():
            return None
        if phase.aim is not None and (move := self._ways.towards(phase.aim, scene)):
            return self._luggage() or move
        phase.aim = None
        if phase.uncoverings and (act := phase.uncoverings.pop(0)).text in scene.menu:
            return act
        options = [self._options(slot) for slot in range(len(phase.wants))]
        template = self._script.beats[phase.at].template
        offers = (scene.menu.offer(template, *names) for names in product(*[each.names for each in options]))
        if step := next(filter(None, offers), None):
            self.setbacks.update(["guess"] if any(each.is_guess for each in options) else [])
            if deed := self._unbidden.pop(step, None):
                self._perform(deed)
                return self._propose()
            self._step = step
            return step
        missing = (want for want, each in zip(phase.wants, options, strict=True) if not each.names)
        return self._seek(want) if not phase.done and (want := next(missing, None)) else None

    def _is_over(self) -> bool:
        """A step is repeated until what the next one waits for has come, or else as often as it was."""
        phase, beats = self._phase, self._script.beats
        if phase.balks >= _TRIES or (phase.passes >= _TRIES and not any(want.words for want in phase.wants)):
            return True
        if not phase.began:
            return False
        times, onward = beats[phase.at].times, phase.at + 1
        parts = beats[onward].parts if onward < len(beats) else ()
        if any(part.is_awaited for part in parts):
            for want, part in zip(self._script.wants(onward), parts, strict=True):
                if part.is_awaited and want.words:
                    return bool(self._arrivals(want, phase.began)) or phase.done >= times + MOST_REPEATS
        return phase.done >= min(times, MOST_REPEATS)

    def _options(self, slot: int) -> Options:
        """Away from where the precedent was, nothing else will do for a thing that may still be there."""
        phase, scene, script = self._phase, self._story.scene, self._script
        want, beat = phase.wants[slot], script.beats[phase.at]
        if beat.parts[slot].is_awaited and want.words and phase.since and not phase.done:
            return Options(self._arrivals(want, phase.since))
        is_away = self._has_strayed and scene.place not in script.leader.places(beat)
        names, is_guess = script.cast.options(want, scene, is_exact=is_away)
        return Options([name for name in names if not is_guess or self._leads_on(want, name)], is_guess)

    def _arrivals(self, want: Want, since: Menu) -> list[str]:
        scene = self._story.scene
        return [name for name in self._script.cast.options(want, scene).names if since.lacks(scene.menu.names[name])]

    def _leads_on(self, want: Want, name: str) -> bool:
        """Whether the next step, if it is on the same thing, is on offer for this one."""
        onward, menu = self._phase.at + 1, self._story.scene.menu
        if onward == len(self._script.beats) or self._script.names[onward][:1] != [want.name]:
            return True
        beat = self._script.beats[onward]
        return any(menu.offer(beat.template, name, *rest) for rest in product(menu.names, repeat=len(beat.parts) - 1))

    def _seek(self, want: Want) -> Atom | None:
        """A thing of the goal's is sought everywhere, and any other where it usually is, if a step depends on it."""
        phase, scene, script = self._phase, self._story.scene, self._script
        beat, is_wanted_later = script.beats[phase.at], any(want.name in each for each in script.names[phase.at + 1 :])
        if any(part.is_awaited for part in beat.parts) or not (want.words or len(beat.parts) > 1 or is_wanted_later):
            return None
        self.setbacks.add("search")
        phase.searched.add(scene.place)
        haunts = self._ways.haunts(script.cast.image(want.name))
        elsewhere = [*haunts, *self._ways.around(scene.place)] if want.words else haunts[:1]
        for place in [*script.leader.places(beat), *elsewhere]:
            if place not in phase.searched and (move := self._ways.towards(place, scene)):
                phase.aim, self._has_strayed = place, True
                return self._luggage() or move
        return self._pastime() if want.words else None

    def _luggage(self) -> Atom | None:
        """Off the precedent's path, things that have been handled and will be again are taken along."""
        if not self._has_strayed:
            return None
        menu, settled = self._story.scene.menu, self._script.cast.settled
        images = {settled.get(name) for names in self._script.names[self._phase.at :] for name in names[:1]}
        return self._ways.carry([name for name, codes in menu.names.items() if codes in images], menu)

    def _pastime(self) -> Atom | None:
        """With nothing left to try, time may still do the rest."""
        self.setbacks.add("impasse")
        acts = list(filter(None, map(self._story.scene.menu.offer, self._script.pastimes)))
        return acts[len(self._story.deeds) % len(acts)] if acts else None
