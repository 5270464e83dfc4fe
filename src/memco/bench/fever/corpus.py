"""The offline encyclopedia: a file of pages, searched with SQLite's BM25."""

import re
import sqlite3
import unicodedata
import weakref
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from memco.bench.fever.pages import SIMILAR, Page
from memco.errors import InputError
from memco.files import read_lines

_TITLE_WEIGHT = 10  # a search names its subject, so a word of the title counts for many of the text
_MOST_WORDS = 50  # of a search; more than any claim has


class _Line(Struct):
    title: str
    sentences: list[str]


class Corpus(NamedTuple):
    path: Path
    modified: int
    """Tells one process's indexes of a file apart."""

    @classmethod
    def open(cls, path: Path) -> "Corpus":
        """Reads it at once, so that a bad file stops the run and is not scored as lost games."""
        corpus = cls(path, path.stat().st_mtime_ns if path.exists() else 0)
        _index(corpus)
        return corpus

    def page(self, title: str) -> Page | None:
        index, title = _index(self), _tidy(title)
        return index.pages.get(title) or index.by_key.get(_key(title))

    def similar(self, words: str) -> list[str]:
        return _index(self).search(words)


class _Index:
    def __init__(self, path: Path) -> None:
        sentences: dict[str, list[str]] = {}
        for _, line in read_lines(path, _Line):
            sentences.setdefault(_tidy(line.title), []).extend(filter(None, map(str.strip, line.sentences)))
        self.pages = {title: Page(title, each) for title, each in sentences.items() if each}
        if not self.pages:
            raise InputError(f"{path} holds no pages.")
        self.by_key = {_key(title): page for title, page in reversed(self.pages.items())}
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute("CREATE VIRTUAL TABLE pages USING fts5(title, text)")
        rows = ((page.title, " ".join(page.sentences)) for page in self.pages.values())
        self._db.executemany("INSERT INTO pages VALUES (?, ?)", rows)

    def search(self, words: str) -> list[str]:
        # In quotes, a word such as NOT is no operator.
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", _tidy(words))[:_MOST_WORDS]) or '""'
        best = "SELECT title FROM pages WHERE pages MATCH ? ORDER BY bm25(pages, ?, 1), title LIMIT ?"
        return [title for (title,) in self._db.execute(best, [query, _TITLE_WEIGHT, SIMILAR])]


@lru_cache(1)
def _index(corpus: Corpus) -> _Index:
    return _Index(corpus.path)


def _key(title: str) -> str:
    return title.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _tidy(title: str) -> str:
    """As Wikipedia reads a title. FEVER's own files spell an accent as a separate character."""
    return " ".join(unicodedata.normalize("NFC", title).replace("_", " ").split())
