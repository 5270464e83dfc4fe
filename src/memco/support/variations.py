"""Varies a known outline for a goal with a word that no win explains.

If "wash the mug" was won by `wash`, then "dry the mug" may be won by the same steps with `dry` in its place.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from memco.local.meanings import ANY_WORD, neighbours, verb
from memco.local.patterns import Pattern, Steps, arity
from memco.support.lexicon import Lexicon

_FEW = 2  # wins of an action, which may have been luck and so do not show how a goal that asks for it is won
_YOUNG = 20  # wins of an action, by when any others like it would have been listed and asked for


class Ground(Enum):
    """Why an action may be what a goal asks for, and what that adds to the log of the odds of the outline."""

    SAID = 5.0
    """The goal has its verb."""
    SPARE = 4.5
    """The goal has a new word just where verbs have been, and this action has no word there yet."""
    COINED = 4.0
    """It is made from that new word."""


class Variation(NamedTuple):
    """An action to take in the place of its `model`."""

    template: str
    model: str
    ground: Ground

    def of(self, steps: Steps) -> Steps:
        return tuple([Pattern(self.template, step.slots) if step.template == self.model else step for step in steps])


def variations(words: Sequence[str], is_name: Callable[[str], bool], lexicon: Lexicon) -> list[Variation]:
    """A goal says which action it wants by its verb or, failing that, only where it wants one."""
    wording = [word for word in words if not is_name(word)]
    models = [each for each in sorted(lexicon.wins) if verb(each) not in wording and lexicon.times_heard(verb(each))]
    said = [each for each in sorted({*lexicon.offered, *lexicon.wins}) if verb(each) in wording]
    found = [
        Variation(template, model, Ground.SAID)
        for template in said
        for model in models
        if _is_unexplained(template, lexicon) and arity(template) == arity(model)
    ]
    new = [at for at, word in enumerate(words) if not is_name(word) and not lexicon.tasks_of(word)]
    if len(new) != 1 or not words[new[0]].isalpha() or words[new[0]] in map(verb, said):
        return found
    if (frame := neighbours(words, new[0], is_name)) == (ANY_WORD, ANY_WORD):
        return found  # "wash mugs" does not make a task of "sell mugs"
    framed = [each for each in models if each in lexicon.spoken.get(frame, ()) and lexicon.wins[each] <= _YOUNG]
    return found + [each for model in framed for each in _in_place_of(model, words[new[0]], frame, lexicon)]


def _is_unexplained(template: str, lexicon: Lexicon) -> bool:
    """Whether hardly any goal with its verb has been won, by it or without it."""
    return max(lexicon.wins[template], lexicon.tasks_of(verb(template)).total()) <= _FEW


def _in_place_of(model: str, word: str, frame: tuple[int, int], lexicon: Lexicon) -> Iterator[Variation]:
    """An action like the model that has won, but never in this wording. Then whichever has not, by the word itself."""
    outlines = [lexicon.outlines.get(key) for side in frame if side != ANY_WORD for key in lexicon.tasks.get(side, ())]
    taken = {step.template for outline in outlines if outline for step in outline.steps}
    alike = (each for each in sorted(lexicon.wins.keys() - taken) if with_verb(model, verb(each)) == each.casefold())
    yield from (Variation(template, model, Ground.SPARE) for template in alike)
    yield Variation(with_verb(model, word), model, Ground.COINED)


def with_verb(template: str, word: str) -> str:
    return " ".join([word if each == verb(template) else each for each in template.casefold().split()])
