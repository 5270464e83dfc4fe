"""What an agent has before it, word by word."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from memco.reading.phrases.codes import Codes, code, name_codes, numbers, text_codes
from memco.reading.phrases.menu import Menu
from memco.reading.text.words import tokens

READ = 8000
"""The characters of a goal or a reply that are looked at."""
_SENTENCE = re.compile(r"[.!?]\s|\n")


@dataclass(frozen=True)
class Passage:
    """A goal or an observation. Each view of it is made when it is first wanted."""

    text: str

    @cached_property
    def codes(self) -> Codes:
        return text_codes(self.text)

    @cached_property
    def heading(self) -> Codes:
        """The words of its first sentence."""
        return name_codes(_SENTENCE.split(self.text.strip(), maxsplit=1)[0])

    @cached_property
    def lines(self) -> list[frozenset[int]]:
        return [frozenset(name_codes(line)) for line in self.text.splitlines()]

    @cached_property
    def numbers(self) -> list[float]:
        return numbers(self.text)

    def quote(self, name: Codes) -> str:
        """A name in this text's own words, if it has them all."""
        spelling = self._spelling
        return " ".join([spelling[word] for word in name]) if all(word in spelling for word in name) else ""

    @cached_property
    def _spelling(self) -> dict[int, str]:
        return {code(word): word for word in reversed(tokens(self.text))}


class Sight(NamedTuple):
    goal: Passage
    reply: Passage
    menu: Menu
