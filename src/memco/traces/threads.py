"""Rebuilds conversations from the spans of a trace, or of several traces that share a conversation's id."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from memco.traces import genai
from memco.traces.genai import Exchange
from memco.traces.spans import Span
from memco.traces.turns import Call, Result, Said, Turn, answers, history


@dataclass
class Thread:
    """One conversation. A trace holds several when an agent hands a task to another."""

    agent: str
    spans: list[Span] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    tools: tuple[str, ...] | None = None
    outline: list[tuple[str, str]] = field(default_factory=list)
    """Of the turns as the latest request and its reply left them."""

    @property
    def traces(self) -> set[str]:
        return {span.trace for span in self.spans}

    @property
    def has_calls(self) -> bool:
        return any(isinstance(turn, Call) for turn in self.turns)


class Tree:
    def __init__(self, spans: list[Span]) -> None:
        self.spans = sorted(spans, key=lambda span: (span.start, span.id))
        self._by_id = {(span.trace, span.id): span for span in spans}
        self._agents: dict[tuple[str, str], str] = {}

    def ancestors(self, span: Span) -> Iterator[Span]:
        seen = {span.id}
        while (parent := self._by_id.get((span.trace, span.parent))) and parent.id not in seen:
            seen.add(parent.id)
            yield (span := parent)

    def agent(self, span: Span) -> str:
        """The nearest that is named. Parents begin first, so theirs is mostly known."""
        known = (self._agents.get((each.trace, each.id), genai.agent(each) or None) for each in self.lineage(span))
        self._agents[span.trace, span.id] = name = next((each for each in known if each is not None), "")
        return name

    def lineage(self, span: Span) -> Iterator[Span]:
        return chain([span], self.ancestors(span))


def threads(tree: Tree) -> list[Thread]:
    found: list[Thread] = []
    for span, exchange in _innermost(tree):
        _follow(found, span, tree.agent(span), exchange)
    _add_tool_spans(found, tree)
    # Beside a conversation that uses tools, one that uses none is a guardrail, a title or a tool's own work.
    busy = {trace for thread in found if thread.has_calls for trace in thread.traces}
    return [thread for thread in found if thread.has_calls or thread.spans[0].trace not in busy]


def _innermost(tree: Tree) -> list[tuple[Span, Exchange]]:
    """Each layer of a framework may record the same call to the model, and the one nearest to it is the fullest."""
    held = [(span, found) for span in tree.spans if not genai.is_tool(span) and (found := genai.exchange(span))]
    outer = set()
    for span, _ in held:
        for ancestor in tree.ancestors(span):
            if genai.is_tool(ancestor) or (ancestor.trace, ancestor.id) in outer:
                break
            outer.add((ancestor.trace, ancestor.id))
    return [(span, exchange) for span, exchange in held if (span.trace, span.id) not in outer]


def _follow(found: list[Thread], span: Span, agent: str, exchange: Exchange) -> None:
    asked, outline = exchange.asked, _outline(exchange.asked)
    repeated = (each for each in reversed(found) if each.outline and outline[: len(each.outline)] == each.outline)
    latest = next((each for each in reversed(found) if each.agent == agent), None)
    if thread := next(repeated, None):
        # A guardrail may have been shown the user's words first. Whoever makes the first call owns the thread.
        thread.agent = thread.agent if thread.has_calls else agent
        thread.turns = list(asked)
    elif (thread := latest) and _goes_on(thread, asked):
        has_goal = any(isinstance(turn, Said) and turn.by_user for turn in thread.turns)
        thread.turns = thread.turns + asked[history(asked) :] if has_goal or not history(asked) else list(asked)
    else:
        found.append(thread := Thread(agent, turns=list(asked)))
    thread.turns += exchange.replied
    thread.outline = _outline(thread.turns)
    thread.spans.append(span)
    thread.tools = tuple(dict.fromkeys((thread.tools or ()) + (exchange.tools or ()))) or None


def _goes_on(thread: Thread, asked: list[Turn]) -> bool:
    """Whether a request that does not repeat the whole thread has its end, or only what is new."""
    if old := history(asked):
        return _outline(asked[:old])[-1:] == thread.outline[-1:] or asked[old - 1] in thread.turns
    return not asked or isinstance(asked[0], Result)


def _outline(turns: list[Turn]) -> list[tuple[str, str]]:
    """What stays the same when a framework repeats a conversation. It may trim results and the model's words."""
    return [
        (turn.name, turn.id) if isinstance(turn, Call) else ("", turn.text)
        for turn in turns
        if isinstance(turn, Call) or (isinstance(turn, Said) and turn.by_user)
    ]


def _add_tool_spans(found: list[Thread], tree: Tree) -> None:
    """A tool's span tells whether the call failed, and has the results and calls that no message shows."""
    uses = [(span, *use) for span in tree.spans if genai.is_tool(span) and (use := genai.tool_use(span))]
    uses = [each for each in uses if not _is_repeat(tree, each[0], each[1])]
    for thread in found:
        traces = thread.traces
        own = [use for use in uses if use[0].trace in traces]
        thread.turns = list(_completed(thread.turns, own))
        uses = [use for use in uses if use[0].trace not in traces] + own
    for span, call, result in sorted(uses, key=lambda use: use[0].start):
        turns = _owner(found, span, tree.agent(span)).turns
        last = turns[-1] if turns else None
        end = len(turns) - (isinstance(last, Said) and not last.by_user)  # the final answer comes after the calls
        turns[end:end] = [call, result]


def _owner(found: list[Thread], span: Span, agent: str) -> Thread:
    """The thread of a call that no message shows: its agent's latest in the trace, or else a new one."""
    near = [each for each in found if span.trace in each.traces]
    if not near:
        found.append(Thread(agent, [span]))
        return found[-1]
    own = [each for each in near if each.agent == agent] or near
    return ([each for each in own if each.spans[0].start <= span.start] or own)[-1]


def _is_repeat(tree: Tree, span: Span, call: Call) -> bool:
    """A client and its server may both record a call."""
    above = next((each for each in tree.ancestors(span) if genai.is_genai(each)), None)
    use = genai.tool_use(above) if above and genai.is_tool(above) else None
    return use is not None and use[0].name == call.name


def _completed(turns: list[Turn], uses: list[tuple[Span, Call, Result]]) -> Iterator[Turn]:
    """Each call with its result straight after it. The spans that it draws on are taken out of `uses`."""
    shown = answers(turns)
    for place, turn in enumerate(turns):
        if isinstance(turn, Call):
            seen, ran = shown.get(place), _take(uses, turn)
            text = seen.text if seen and seen.text else ran.text
            yield from (turn, Result(text, ran.error or bool(seen and seen.error), turn.id))
        elif isinstance(turn, Said):
            yield turn


def _take(uses: list[tuple[Span, Call, Result]], call: Call) -> Result:
    fits = [
        (not (call.id and ran.id == call.id), ran.arguments != call.arguments, place)
        for place, (_, ran, _) in enumerate(uses)
        if ran.name == call.name and (ran.id == call.id or not (ran.id and call.id))
    ]
    return uses.pop(min(fits)[-1])[2] if fits else Result("")
