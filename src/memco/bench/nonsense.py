"""A game in words that nobody knows, to show that a result does not rest on English."""

import hashlib
import re
from collections.abc import Callable
from functools import cache, lru_cache

from memco.bench.game import Game, Turn
from memco.errors import MemcoError

_WORD = re.compile(r"[^\W\d_]+|\d+")
_CONSONANTS = "bdfghjklmnprstvz"
_VOWELS = "aeiou"
# 650 million words of nine letters: none is English in practice, and a clash in a game's vocabulary is very rare.
_PATTERN = (_CONSONANTS, _VOWELS) * 4 + (_CONSONANTS,)
# Commands recur on every turn. This holds those of thousands of games in some tens of megabytes.
_CACHED_TEXTS = 1 << 16


class Nonsense:
    """Replaces every word and number of a game, one to one. Only the seed decides with what."""

    def __init__(self, game: Game, seed: int) -> None:
        self._game = game
        self._language = _language(seed)
        self._plain: Turn | None = None
        self._offered: dict[str, str] = {}

    @property
    def goal(self) -> str:
        return self.encode(self._game.goal)

    @property
    def plain(self) -> Turn:
        """The last turn in the game's own words. A demonstrator plays with `step(encode(act(plain)))`."""
        if self._plain is None:
            raise MemcoError("there is no turn yet: reset the game first")
        return self._plain

    def encode(self, text: str) -> str:
        return self._language.encode(text)

    def reset(self) -> Turn:
        return self._disguised(self._game.reset())

    def step(self, action: str) -> Turn:
        return self._disguised(self._game.step(self._offered.get(action) or self._language.decode(action)))

    def _disguised(self, turn: Turn) -> Turn:
        self._plain = turn
        self._offered = {self._language.encode(action): action for action in turn.actions or ()}
        return Turn(self.encode(turn.observation), tuple(sorted(self._offered)), turn.won)


class _Language:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._meanings: dict[str, str] = {}
        self._coin = cache(self._new_word)
        self.encode = lru_cache(_CACHED_TEXTS)(self._encode)

    def decode(self, text: str) -> str:
        """Words of no meaning are scrambled, so that the game's own words do not work."""
        return self._translate(text, lambda word: self._meanings.get(word) or self._spell(word))

    def _encode(self, text: str) -> str:
        return self._translate(text, self._coin)

    def _translate(self, text: str, lookup: Callable[[str], str]) -> str:
        return _WORD.sub(lambda found: _cased_like(found[0], lookup(found[0].lower())), text)

    def _new_word(self, word: str) -> str:
        coined = self._spell(word)
        if (other := self._meanings.setdefault(coined, word)) != word:
            raise MemcoError(f"seed {self._seed} gives {word!r} and {other!r} one nonsense word: use another seed")
        return coined

    def _spell(self, word: str) -> str:
        digest = hashlib.blake2b(f"{self._seed} {word}".encode(), digest_size=len(_PATTERN)).digest()
        return "".join(letters[byte % len(letters)] for letters, byte in zip(_PATTERN, digest, strict=True))


_language = cache(_Language)


def _cased_like(model: str, word: str) -> str:
    if not model[0].isupper():
        return word
    return word.upper() if len(model) > 1 and model.isupper() else word.capitalize()
