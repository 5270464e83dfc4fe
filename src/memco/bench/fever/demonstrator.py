"""A scripted player that sees what an agent sees, and so not the label. It is often wrong."""

import re
from collections.abc import Generator

from memco.bench.fever.engine import MISSED, REFUTES, SIMILAR, SUPPORTS, UNKNOWN
from memco.bench.game import Turn

_CAPITALISED = r"[A-Z\d][^\s,]*"
_NAME = re.compile(rf"{_CAPITALISED}(?: (?:(?:of|the|in|and|to|a|for|on) )*{_CAPITALISED})*(?: \([^)]*\))?")
_DENIAL = re.compile(r"\b(?:not|never|no|only|zero|solely|exclusively|refused|failed|incapable|yet to)\b|n't")
_WORD = re.compile(r"\w{4,}")  # shorter words seldom carry a claim
_STEM = 5  # letters that the forms of a word mostly share
_ENOUGH = 0.6  # of a claim's words, for the page to count as saying the same


class Checker:
    """Searches for the claim's first name, follows up a miss, looks up one word, and judges by the words in common."""

    def __init__(self, claim: str) -> None:
        self._claim, self._moves = claim, self._play(claim)
        next(self._moves)

    def act(self, turn: Turn) -> str:
        return self._moves.send(turn.observation)

    def _play(self, claim: str) -> Generator[str, str, None]:
        yield ""
        name = found[0].removesuffix(".").removesuffix("'s") if (found := _NAME.search(claim)) else claim
        read = yield f"Search[{name}]"
        if read.startswith(MISSED) and (offered := re.findall(r"\[(.*?)\]", read.partition(SIMILAR)[2])):
            read = yield f"Search[{offered[0]}]"
        words = _WORD.findall(claim.replace(name, ""))
        if not read.startswith(MISSED) and (unseen := _unseen(words, read)):
            read += yield f"Lookup[{max(unseen, key=len)}]"
        yield f"Finish[{self._verdict(words, read)}]"

    def _verdict(self, words: list[str], read: str) -> str:
        if read.startswith(MISSED):
            return UNKNOWN
        if _DENIAL.search(self._claim):
            return REFUTES
        return SUPPORTS if len(_unseen(words, read)) <= (1 - _ENOUGH) * len(words) else UNKNOWN


def _unseen(words: list[str], text: str) -> list[str]:
    return [word for word in words if word[:_STEM].casefold() not in text.casefold()]
