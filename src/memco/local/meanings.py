"""What the words of a goal go with: the steps that won it, and the kinds of thing that those acted on.

Wordings of one task thus pool their evidence, and a word is learned even if no command has it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memco.digests import digest
from memco.local.claims import Casting, Denotes, Heard, Named, Offered, Outline, Spoken, Suggests
from memco.local.conditions import Vote
from memco.local.patterns import ANY, Pattern, Slot, Steps
from memco.local.routes import abstract
from memco.local.trail import Trail
from memco.reading.forms import Atom, is_private
from memco.reading.phrases.codes import code
from memco.reading.text.words import fold, goal_words, has_digit, stem

ANY_WORD = 0
"""Every goal has this word, so its counts are the totals."""
_CLASSES = 4096  # enough to count rare words, and too few to tell which they were
_STEPS = 8  # of an outline; a longer one is some episode's own meandering
_WORDS = 40  # of a goal; past that, single words say little


class Use(NamedTuple):
    """The place in an action where a role first comes up."""

    template: str
    slot: int


def features(goal: str) -> list[int]:
    """Its words, and once more the last, as word order would otherwise be lost."""
    words = plain_words(goal)
    return sorted({code(each) for each in [*words, f"{words[-1]} "]}) if 0 < len(words) <= _WORDS else []


def word_class(word: str) -> int:
    return code(word) % _CLASSES


def plain_words(goal: str) -> list[str]:
    """Numbers mean nothing by themselves."""
    return [word for word in fold(goal_words(goal)) if not has_digit(word)]


def verb(template: str) -> str:
    """Its first word of its own, or nothing if it has none."""
    return next((word for word in template.casefold().split() if word.isalpha()), "")


def neighbours(words: Sequence[str], at: int, is_name: Callable[[str], bool]) -> tuple[int, int]:
    """The codes of the words on either side. The name of any thing counts as the goal's edge does."""
    sides = [words[side] if 0 <= side < len(words) else "" for side in (at - 1, at + 1)]
    before, after = (code(word) if word and not is_name(word) else ANY_WORD for word in sides)
    return before, after


def uses(steps: Steps) -> list[Use]:
    """Of each role, in order."""
    first: dict[int, Use] = {}
    for step in steps:
        for at, slot in enumerate(step.slots):
            first.setdefault(slot.role, Use(step.template, at))
    return [first[role] for role in sorted(first) if role >= 0]


def meanings(trail: Trail, goal: str, acts: Sequence[Atom], *, won: bool) -> Iterator[Vote]:
    """A lost episode counts against its outline, and says nothing of its words.

    A step on one thing that was there from the start is left out: if it is needed, that shows as a precondition.
    """
    found = {entity.kind for entity, finder in trail.found_by.items() if finder}
    telling = [act for act in acts[:-1] if len(act.args) > 1 or any(arg.kind in found for arg in act.args)]
    route, words = abstract([*telling, *acts[-1:]], trail, ()), features(goal)
    if not (words and 0 < len(route) <= _STEPS) or any(is_private(kind) for step in route for kind in step.kinds):
        return
    outline, kinds = _outline(route, found)
    if not kinds:
        return
    yield outline, won
    key = digest(outline, 4)
    for word in [ANY_WORD, *words] if won else ():
        yield Suggests(word, key), True
        yield from ((Denotes(word, *use, kind), True) for use, kind in zip(uses(outline.steps), kinds, strict=True))
    if won:
        yield from _wording(plain_words(goal), outline.steps, kinds)
        yield from ((Casting(key, role, kind), True) for role, kind in enumerate(kinds))


def passed_by(trail: Trail) -> Iterator[Vote]:
    """The actions that were listed and never taken, which some other goal may ask for.

    Only an action on several things is given with their kinds, as a goal seldom names them all.
    """
    taken = {moment.act.template for moment in trail.moments}
    for template in trail.ways.keys() - taken:
        kinds = {(at, arg.kind) for act in trail.ways[template] if act.args[1:] for at, arg in enumerate(act.args)}
        yield from ((Offered(template, at, kind), True) for at, kind in {(0, ""), *kinds} if not is_private(kind))


def _wording(words: list[str], steps: Steps, kinds: list[str]) -> Iterator[Vote]:
    naming = {part for kind in kinds for part in kind.split()}

    def is_name(word: str) -> bool:
        return stem(word, naming.__contains__) in naming

    for at, word in enumerate(words):
        if not is_name(word):
            yield Heard(word_class(word)), True
            said = (step.template for step in steps if verb(step.template) == word)
            yield from ((Spoken(template, *neighbours(words, at, is_name)), True) for template in said)
    stems = {stem(word, naming.__contains__) for word in words}
    yield from ((Named(*use), kind.split()[-1] in stems) for use, kind in zip(uses(steps), kinds, strict=True))


def _outline(route: Steps, found: set[str]) -> tuple[Outline, list[str]]:
    """A thing that had to be found is one role throughout. Any other has a role in each action that it serves."""
    roles: dict[tuple[str, str], int] = {}
    instances: dict[int, list[int]] = {}

    def role(template: str, slot: Slot) -> Slot:
        if slot == ANY:
            return ANY
        number = roles.setdefault((slot.kind, "" if slot.kind in found else template), len(roles))
        met = instances.setdefault(number, [])
        met += [slot.nth] * (slot.nth not in met)
        return Slot(number, nth=met.index(slot.nth))

    steps = tuple([Pattern(step.template, tuple([role(step.template, slot) for slot in step.slots])) for step in route])
    return Outline(steps), [kind for kind, _ in roles]
