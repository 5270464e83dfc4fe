"""An environment may take commands that it does not list. Memory learns and advises their listed twins."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import product

from memco.reading.forms import Atom
from memco.reading.phrases.codes import Codes, likeness, unqualified, words_of
from memco.reading.phrases.menu import UNREAD, Menu

_CLOSEST = 3  # names that are tried in each slot
_SIGN = 0.5  # what it adds to a name's likeness that it begins as the typed one does, and again that it adds no word
_LONGEST = 40  # words of a command; anything longer is a thought


def twin(act: Atom, before: Menu, after: Menu) -> Atom | None:
    """One that left the list by this step, or else the one with the most similar names."""
    if act.template != UNREAD:
        return act if act.text in before else None
    if act.text in before or act.text.count(" ") >= _LONGEST:
        return None
    fits = {template for template, (verb, *_) in before.templates if act.text.startswith(verb)}
    said = before.codes(act.text)
    spent = [(likeness(said, before.names[each.args[0].name]), each) for each in _spent(before, after)]
    found = [(score, each) for score, each in spent if (each.template in fits if fits else score or len(spent) == 1)]
    return max(found or _similar(act.text, before), key=lambda each: each[0], default=(0, None))[1]


def _spent(before: Menu, after: Menu) -> Iterator[Atom]:
    """The actions that are no longer on offer for a thing that is still there."""
    staying = [name for name in before.names if name in after.names] if before is not after else []
    for template, wording in before.templates:
        gone = [name for name in staying if wording[0] + name not in after] if len(wording) == 1 else []
        yield from before.offers([template], gone)


def _similar(action: str, menu: Menu) -> Iterator[tuple[float, Atom]]:
    """Without the template's own word between two names, any other may stand for it, as `in` does for `into`."""
    for template, (verb, *joint) in menu.templates:
        if not action.startswith(verb):
            continue
        words = action.removeprefix(verb).split()
        inner = range(1, len(words) - 1)
        cuts = [at for at in inner if joint and words[at] == joint[0].strip()] or inner
        for split in [[words[:at], words[at + 1 :]] for at in cuts] if joint else [[words]]:
            for named in product(*[_closest(menu.codes(" ".join(each)), menu) for each in split]):
                if act := menu.offer(template, *[name for _, name in named]):
                    yield sum(score for score, _ in named), act
        if not joint and len(alone := list(menu.offers([template], menu.names))) == 1:
            yield 0.0, alone[0]


def _closest(said: Codes, menu: Menu) -> list[tuple[float, str]]:
    """What a name says before any qualifier counts as much as the whole."""

    def score(name: Codes) -> float:
        signs = (said[0] == name[0]) + (words_of(name) <= words_of(said))
        return likeness(said, name) + likeness(unqualified(said), unqualified(name)) + _SIGN * signs

    return nlargest(_CLOSEST, [(score(codes), name) for name, codes in menu.names.items() if likeness(said, codes)])
