"""An episode as listed commands at named places. Induction and live advice both read it."""

from typing import NamedTuple

from memco.local.precedents.twins import twin
from memco.reading.forms import Atom
from memco.reading.phrases.codes import Codes, holds, words_of
from memco.reading.phrases.menu import Menu
from memco.reading.phrases.reader import PhraseReading
from memco.reading.phrases.sight import Passage, Sight

_NEW_WORDS = 2  # that a list gains at another place
_DESCRIPTIONS = 3  # of a place, that are kept in mind


class Scene(NamedTuple):
    """Where the agent stands, what is listed, and its replies of several lines here, the latest first."""

    place: Codes
    menu: Menu
    descriptions: tuple[Passage, ...]

    def beside(self, name: Codes) -> frozenset[int]:
        """The other words of the one line that last described a thing."""
        words = words_of(name)
        for description in self.descriptions:
            if found := [line for line in description.lines if words <= line]:
                return found[0] - words if len(found) == 1 else frozenset()
        return frozenset()


class Deed(NamedTuple):
    """A step as it was `typed`, and as the list has it. It is echoed if its reply names its things."""

    typed: Atom
    act: Atom | None
    names: tuple[Codes, ...]
    before: Scene
    after: Scene
    reply: Passage
    is_echoed: bool

    @property
    def is_travel(self) -> bool:
        return self.before.place != self.after.place


class Story:
    """It begins once its reading has had the opening, and follows each step once the reading has had the reply."""

    def __init__(self, reading: PhraseReading) -> None:
        self._reading, self.goal = reading, reading.sight.goal
        self.opening = self.scene = _scene(_whereabouts(reading.sight, ()), reading.sight, ())
        self.deeds: list[Deed] = []

    def follow(self, typed: Atom) -> None:
        before, menu, sight = self.scene, self.scene.menu, self._reading.sight
        act = twin(typed, menu, sight.menu)
        names = tuple([menu.names[arg.name] for arg in act.args]) if act else ()
        if act and _leads_away(act, menu, sight.menu):
            self.scene = _scene(_whereabouts(sight, names[0]), sight, ())
        else:
            self.scene = _scene(before.place, sight, before.descriptions)
        said = {word for name in (*names, *[menu.codes(arg.name) for arg in typed.args]) for word in name}
        is_echoed = not said.isdisjoint(sight.reply.codes)
        self.deeds.append(Deed(typed, act, names, before, self.scene, sight.reply, is_echoed))


def _scene(place: Codes, sight: Sight, earlier: tuple[Passage, ...]) -> Scene:
    is_description = "\n" in sight.reply.text.strip()
    return Scene(place, sight.menu, (sight.reply, *earlier)[:_DESCRIPTIONS] if is_description else earlier)


def _leads_away(act: Atom, before: Menu, after: Menu) -> bool:
    """Whether a step gave way to the same action on another name, as the way back, and brought new things."""
    if len(act.args) != 1 or act.text in after or act.args[0].name not in after.names:
        return False
    back = (act.template.format(name) for name in after.names if name in before.names)
    is_reversible = any(action in after and action not in before for action in back)
    return is_reversible and len(after.vocabulary - before.vocabulary) >= _NEW_WORDS


def _whereabouts(sight: Sight, aim: Codes) -> Codes:
    """Where the agent meant to go, if the reply's first sentence says so, or else the last name in that."""
    heading = sight.reply.heading
    if holds(heading, aim):
        return aim
    said = {name for name in sight.menu.names.values() if holds(heading, name)}
    return max(said, key=lambda name: (heading.index(name[-1]), len(name), name), default=aim)
