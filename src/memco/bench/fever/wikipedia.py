"""The live encyclopedia: the articles of a wiki, through MediaWiki's Action API."""

import re
from typing import NamedTuple

from msgspec import Struct

from memco.bench.fever.mediawiki import Api
from memco.bench.fever.pages import SIMILAR, Page

_LONGEST = 255  # bytes in a title; a search may have 300 characters
_NEVER_IN_A_TITLE = re.compile(r"[|#<>\[\]{}\x00-\x1f]")  # the API would read | and U+001F as parting several titles
_HEADING = re.compile(r"=+ .* =+")
# A full stop after an initial or a short title, as in "J. K." or "Dr. No", ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][rst]\.)(?<!\bMrs\.)\s+(?=[\"A-Z])")


class _Page(Struct):
    title: str = ""
    ns: int = 0
    extract: str = ""
    """Empty for a page that is missing or whose title is invalid."""
    pageprops: dict[str, str] = {}


class _Query(Struct):
    pages: list[_Page] = []
    search: list[_Page] = []


class Wikipedia(NamedTuple):
    api: Api

    def __str__(self) -> str:
        return self.api.url

    def page(self, title: str) -> Page | None:
        """Redirects are followed. A disambiguation page is a miss, after which a search offers its meanings."""
        if _NEVER_IN_A_TITLE.search(title) or len(title.encode()) > _LONGEST:
            return None
        extracts = {"prop": "extracts|pageprops", "explaintext": "1", "exsectionformat": "wiki"}
        query = self.api.query(_Query, titles=title, redirects="1", ppprop="disambiguation", **extracts)
        articles = (each for each in query.pages if each.ns == 0 and "disambiguation" not in each.pageprops)
        return next((Page(each.title, _sentences(each.extract)) for each in articles if each.extract), None)

    def similar(self, words: str) -> list[str]:
        # Quotes, colons, minus signs and capitals such as OR are the search engine's syntax.
        if not (plain := " ".join(re.findall(r"\w+", words.lower()))[:_LONGEST]):
            return []
        query = self.api.query(_Query, list="search", srsearch=plain, srlimit=str(SIMILAR + 1), srprop="")
        return [each.title for each in query.search if each.title != words][:SIMILAR]


def _sentences(extract: str) -> list[str]:
    paragraphs = (line for line in map(str.strip, extract.splitlines()) if line and not _HEADING.fullmatch(line))
    return [sentence for paragraph in paragraphs for sentence in _SENTENCE_END.split(paragraph)]
