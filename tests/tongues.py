"""Retells English word for word in other scripts. Each word becomes a made-up one, the same every time."""
# ruff: noqa: RUF001

import json
import random
import re
from functools import cache
from unicodedata import normalize

from memco import ToolCall

_WORD = re.compile(r"(?<![\w@.-])[A-Za-z]+(?![\w@]|[.-]\w)")  # codes and addresses stay as they are
_FOREIGN = "[\u0e00-\U0003ffff]"
_SPACE = re.compile(rf"(?<={_FOREIGN}) (?!-)| (?={_FOREIGN})")


def span(first, last):
    return [chr(point) for point in range(ord(first), ord(last) + 1)]


def syllables(consonants, vowels):
    return [consonant + vowel for consonant in consonants for vowel in vowels]


class Tongue:
    def __init__(self, sounds, *, marks=None, spaced=True, size=3, form="NFC"):
        self.sounds, self.spaced, self.size, self.form = sounds, spaced, size, form
        self.marks = marks or {}
        self.word = cache(self._word)

    def _word(self, english):
        rng = random.Random(english.lower())
        word = "".join(rng.choices(self.sounds, k=self.size if len(english) > 3 else self.size - 1))
        return word.upper() if english[1:].isupper() else word.capitalize() if english[0].isupper() else word

    def __call__(self, text):
        text = _WORD.sub(lambda word: self.word(word[0]), text)
        text = re.sub(r"[.,?](?!\w)", lambda mark: self.marks.get(mark[0], mark[0]), text)
        return normalize(self.form, text if self.spaced else _SPACE.sub("", text))


_WIDE = {".": "\u3002", ",": "\uff0c", "?": "\uff1f"}
_HAN = span("\u4e00", "\u59ff")
_FRENCH = syllables("bçdfgjlmnprtv", "éèêàâîôùü")
TONGUES = {
    "cyrillic": Tongue(syllables("бвгджзклмнпт", "аеиоуыюяй")),
    "greek": Tongue(syllables("βγδζθκλμνξπρσ", "άέίόύω")),
    "turkish": Tongue(syllables("bçdğklmnprştyz", "ıöüae")),
    "composed": Tongue(_FRENCH),
    "decomposed": Tongue(_FRENCH, form="NFD"),
    "arabic": Tongue(
        syllables(span("\u0628", "\u063a"), span("\u064e", "\u0650")), marks={",": "\u060c", "?": "\u061f"}, size=4
    ),
    "devanagari": Tongue(syllables(span("\u0915", "\u0928"), span("\u093e", "\u0942")), marks={".": "\u0964"}),
    "segmented chinese": Tongue(_HAN, marks=_WIDE, size=2),
    "chinese": Tongue(_HAN, marks=_WIDE, spaced=False, size=2),
    "japanese": Tongue(_HAN[:300] + span("\u304b", "\u3093") * 2, marks=_WIDE, spaced=False),
    "thai": Tongue(syllables(span("\u0e01", "\u0e23"), span("\u0e34", "\u0e39")), spaced=False),
}


class Retold:
    """A world in another tongue. `goal` retells the goal once more."""

    def __init__(self, world, tell, goal=str):
        self._world, self._tell, self._told = world, tell, {}
        self.goal, self.intro = goal(tell(world.goal)), tell(world.intro)

    def __getattr__(self, name):
        return getattr(self._world, name)

    def _say(self, action):
        self._told[self._tell(action)] = action
        return self._tell(action)

    def actions(self):
        actions = self._world.actions()
        return actions and list(map(self._say, actions))

    def step(self, action):
        for each in () if action in self._told else self._world.moves():
            self._say(each)
        return self._tell(self._world.step(self._told.get(action, action)))

    def demonstrate(self):
        return map(self._say, self._world.demonstrate())


def retell(value, tell):
    """A job, or any part of one. Results that are JSON keep their form."""
    match value:
        case ToolCall():
            return ToolCall(value.name, retell(value.arguments, tell))
        case str() if value[0] in "[{":
            return json.dumps(retell(json.loads(value), tell), ensure_ascii=False)
        case str():
            return tell(value)
        case dict():
            return {tell(key): retell(each, tell) for key, each in value.items()}
        case list() | tuple():
            return [retell(each, tell) for each in value]
    return value
