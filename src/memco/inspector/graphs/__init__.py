"""An agent's local graphs. Each is drawn from one page of its votes, and named after that page."""

from collections.abc import Sequence
from textwrap import shorten

from msgspec import Struct

from memco.errors import InputError
from memco.inspector.graphs import scenes, worlds
from memco.inspector.graphs.layout import Graph, Picture, lay_out, supported
from memco.inspector.listing import Listing, matches, page_of
from memco.inspector.view import View
from memco.local.pages import GENERAL, Page, PageId, scene_topic
from memco.local.precedents.claims import Stock

_SPELLERS = 30  # episodes whose lists of actions spell the names in a memory of phrases
_HINT = 160  # characters that tell a graph from others in a list


class Preview(Struct, frozen=True):
    """`episodes` is the most that bear out any one arrow."""

    id: str
    title: str
    cards: int
    episodes: int
    hint: str


def listing(view: View, agent: str, words: Sequence[str], start: int) -> Listing[Preview]:
    return page_of([preview for preview, text in view.kept(_previews, agent) if matches(text, words)], start)


def picture(view: View, agent: str, id: str) -> Picture:
    topic, _, reader = id.partition("/")
    if not (graph := _graph(view, PageId(agent, reader, topic))).cards:
        raise InputError(f"The agent {agent!r} has no graph {id!r}. Its episodes may have been forgotten.")
    return lay_out(graph)


def of_episode(view: View, agent: str, pages: Sequence[PageId]) -> str | None:
    """The graph that an episode went into, from the pages that it voted on."""
    return next((_name(id) for id in _drawable(agent, pages) if _graph(view, id).cards), None)


def _previews(view: View, agent: str) -> list[tuple[Preview, str]]:
    """Each with all its text, to search in. The best known come first."""
    graphs = ((id, _graph(view, id)) for id in _drawable(agent, view.memory.ledger.page_ids(agent)))
    previews = [_preview(id, graph) for id, graph in graphs if graph.cards]
    return sorted(previews, key=lambda each: (-each[0].episodes, each[0].id))


def _preview(id: PageId, graph: Graph) -> tuple[Preview, str]:
    lines = [line.text for card in graph.cards for line in card.lines]
    names = [*[arrow.label for arrow in graph.arrows if arrow.label], *[card.title for card in graph.cards if card.id]]
    episodes = max((arrow.support for arrow in graph.arrows), default=0)
    hint = shorten(", ".join(dict.fromkeys(names)), _HINT, placeholder=" …")
    return Preview(_name(id), graph.title, len(graph.cards), episodes, hint), "\n".join({graph.title, *names, *lines})


def _drawable(agent: str, pages: Sequence[PageId]) -> list[PageId]:
    return [id for id in pages if id.owner == agent and (id.topic == GENERAL or id.topic.startswith(scene_topic("")))]


def _name(id: PageId) -> str:
    return f"{id.topic}/{id.reader}"


def _graph(view: View, id: PageId) -> Graph:
    with view.memory.cache.lock:
        [live] = view.memory.cache.load([id])
        page = Page(live.votes.items())  # a copy, so that advice need not wait while this is drawn
    if id.topic != GENERAL:
        return scenes.scene(page)
    if supported(page, Stock):
        return worlds.stocks(page, view.kept(_vocabulary, id))
    return graph if (graph := worlds.tool_calls(page)).cards else worlds.mechanics(page)


def _vocabulary(view: View, id: PageId) -> dict[int, str]:
    return worlds.vocabulary(view.catalogue.latest(id.owner, _SPELLERS, id.reader))
