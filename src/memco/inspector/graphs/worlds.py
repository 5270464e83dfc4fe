"""The graphs of memories that have no scenes: of tool calls, of facts, and of phrases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import TypeVar

from memco.episodes import StoredEpisode
from memco.inspector.graphs.layout import Arrow, Card, Graph, Line, best_first, supported
from memco.local.calls.claims import START, Need, Origin, Remedy, Succession, Usage
from memco.local.claims import Condition, Effect, Relation
from memco.local.pages import Page
from memco.local.precedents.claims import Stock
from memco.promotion import calls, wording
from memco.promotion.admission import evidence
from memco.reading.phrases.codes import Codes, code
from memco.reading.text.words import tokens

Held = TypeVar("Held", bound=Relation)

_CALLS = (
    "Each card is a tool, with the likeliest source of each argument, and its repairs. An arrow leads to a call "
    "that came next in a won episode."
)
_FACTS = (
    "Each card is an action, with the facts that it needs, makes and ends. An arrow leads to an action that needs a "
    "fact of the sort that this one makes."
)
_PHRASES = (
    "Each card is a place, with the things that were listed there and in how many of the episodes that saw it. Memory "
    "holds names as hashes: they are spelled here from the agent's latest episodes, and … is a word that those lack."
)


def tool_calls(page: Page) -> Graph:
    origins = sorted(_upheld(page, supported(page, Origin)), key=lambda each: (page[each].support, repr(each)))
    about: list[Origin | Need | Remedy] = [*{(each.tool, each.parameter): each for each in origins}.values()]
    about += [*_upheld(page, supported(page, Need)), *_upheld(page, supported(page, Remedy))]
    lines = _lines(page, [(claim.tool, calls.describe(claim), claim) for claim in about])
    arrows = [Arrow(each.after, each.tool, page[each].support) for each in supported(page, Succession)]
    tools = {*lines, *[each.tool for each in supported(page, Usage)]}
    tools.update(end for arrow in arrows for end in (arrow.source, arrow.target))
    cards = [Card(tool, tool if tool != START else "start", best_first(lines[tool])) for tool in sorted(tools)]
    return Graph("Tool calls", _CALLS, cards, arrows)


def mechanics(page: Page) -> Graph:
    needs, effects = _upheld(page, supported(page, Condition)), _upheld(page, supported(page, Effect))
    both: list[Condition | Effect] = [*needs, *effects]
    lines = _lines(page, [(each.template, _without_action(each), each) for each in both])
    needy = Counter(each.template for each in needs)
    actions = sorted(lines, key=lambda each: (needy[each], each))  # reading begins with the one that needs least
    cards = [Card(each, wording.with_roles(each), sorted(lines[each], key=_needs_first)) for each in actions]
    supports: dict[tuple[str, str], int] = defaultdict(int)
    for effect, need in product(effects, needs):
        if effect.holds and effect.fact.template == need.fact.template and effect.template != need.template:
            pair = effect.template, need.template
            supports[pair] = max(supports[pair], min(page[effect].support, page[need].support))
    return Graph("Actions and facts", _FACTS, cards, [Arrow(*pair, support) for pair, support in supports.items()])


def stocks(page: Page, words: Mapping[int, str]) -> Graph:
    def spelled(codes: Codes) -> str:
        return " ".join(words.get(each, "…") for each in codes)

    things: dict[Codes, list[Line]] = {each.place: [] for each in supported(page, Stock)}
    visits = {place: page[Stock((), place)].support for place in things}
    for stock in supported(page, Stock):
        if stock.name:
            things[stock.place].append(Line(spelled(stock.name), page[stock].support, visits[stock.place]))
    cards = [Card(str(place), spelled(place), best_first(lines)) for place, lines in sorted(things.items())]
    arrows = [Arrow("", str(place), count) for place, count in visits.items()]
    return Graph("Places and things", _PHRASES, [Card("", "world"), *cards] if cards else [], arrows)


def vocabulary(episodes: Iterable[StoredEpisode]) -> dict[int, str]:
    """The word for each code, from lists of actions, which is where names come from."""
    actions: set[str] = set()
    for episode in episodes:
        actions.update(episode.opening.actions or (), *[step.actions or () for step in episode.steps])
    words = {word for action in actions for word in tokens(action)}
    return {code(word): word for word in sorted(words)}


def _lines(page: Page, claims: Iterable[tuple[str, str, Relation]]) -> dict[str, list[Line]]:
    """From each claim with its card and its words."""
    lines = defaultdict(list)
    for card, text, claim in claims:
        support, against, _ = evidence(page, claim)
        lines[card].append(Line(text, support, support + against))
    return lines


def _upheld(page: Page, claims: list[Held]) -> list[Held]:
    """Those with more votes for than against. The rest would crowd a card with what held by chance."""
    return [claim for claim in claims if (votes := evidence(page, claim)).support > votes.against]


def _without_action(claim: Condition | Effect) -> str:
    return wording.describe(claim, frozenset(), hide_goal=False).removeprefix(f"{wording.with_roles(claim.template)} ")


def _needs_first(line: Line) -> tuple[int, str]:
    return ("needs", "makes", "ends").index(line.text.split()[0]), line.text
