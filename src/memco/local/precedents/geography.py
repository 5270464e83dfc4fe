"""What a story shows of its world, whether or not it was won: what is where, and how to get about."""

from collections.abc import Iterator, Sequence

from memco.local.conditions import Vote
from memco.local.precedents.claims import Answer, Carriage, Entrance, Stock
from memco.local.precedents.story import Deed, Scene, Story
from memco.reading.phrases.codes import LINK, Codes, words_of

_STOCK = 200  # names of one place; past that, the list is of the agent's making


def geography(story: Story) -> Iterator[Vote]:
    yield from _stock(story.opening, set())
    handled: set[Codes] = set()
    stay: list[Deed] = []
    for deed in story.deeds:
        if deed.act and not deed.before.menu.names:
            yield Answer(deed.act.template), True
        if not (deed.act and deed.is_travel):
            stay.append(deed)
            continue
        yield Entrance(deed.act.template), True
        if stay and opens_the_way(stay[-1], deed) and (previous := stay.pop()).act == previous.typed:
            words = words_of(previous.names[0]) - words_of(deed.after.place)
            yield Entrance(deed.act.template, previous.typed.template, tuple(sorted(words))), True
        handled.update(name for each in stay for name in each.names)
        yield from _carriage(stay, deed.after)
        yield from _stock(deed.after, handled)
        stay = []


def opens_the_way(deed: Deed, onward: Deed) -> bool:
    """Whether a step was on something that is named after the place to which the next one led."""
    if deed.is_travel or not onward.is_travel or len(deed.typed.args) != 1:
        return False
    return words_of(onward.after.place) <= words_of(deed.before.menu.codes(deed.typed.args[0].name))


def _stock(scene: Scene, handled: set[Codes]) -> Iterator[Vote]:
    """A name with a qualifier says nothing new, and a thing that was handled may have been brought."""
    names = [name for name in scene.menu.names.values() if LINK not in name and name not in handled]
    return ((Stock(name, scene.place), True) for name in [(), *names[:_STOCK]] if scene.place)


def _carriage(stay: Sequence[Deed], elsewhere: Scene) -> Iterator[Vote]:
    """The last lasting change to a thing is what decides whether it comes along."""
    changes = (deed.act for deed in stay if deed.act and deed.names and deed.act.text not in deed.after.menu)
    for thing, act in {act.args[0].name: act for act in changes}.items():
        if len(act.args) == 1:
            yield Carriage(act.template), thing in elsewhere.menu.names
