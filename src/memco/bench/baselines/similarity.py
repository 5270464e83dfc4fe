"""Plain text similarities, which stand in for MemCo's ranking in ablations. They are called at every step."""

import logging
from collections.abc import Sequence
from functools import lru_cache

import bm25s

from memco.bench.baselines.embedding import closeness, embed

_REMEMBERED = 2**14  # the same few lines come back at step after step
_WORD = r"(?u)\b\w+\b"  # the default drops single characters, and with them the 1 of "room 1"

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG, and logs every index that it builds


def cosine(query: str, texts: Sequence[str]) -> list[float]:
    """The cosine of each text's embedding with the query's, from -1 to 1."""
    return [closeness(embed(query), embed(text)) for text in texts]


def bm25(query: str, texts: Sequence[str]) -> list[float]:
    """BM25 with the texts as the corpus, as a share of the best score. All are 0 if none has a word of the query."""
    return list(_bm25(query, tuple(texts)))


@lru_cache(_REMEMBERED)
def _bm25(query: str, texts: tuple[str, ...]) -> tuple[float, ...]:
    known = {word for text in texts for word in _words(text)}
    if not (words := [word for word in _words(query) if word in known]):
        return (0.0,) * len(texts)
    index = bm25s.BM25()
    index.index([list(_words(text)) for text in texts], show_progress=False)
    scores = index.get_scores(words)
    return tuple((scores / scores.max()).tolist())


@lru_cache(_REMEMBERED)
def _words(text: str) -> tuple[str, ...]:
    [words] = bm25s.tokenize(text, token_pattern=_WORD, return_ids=False, show_progress=False)
    return tuple(filter(None, words))
