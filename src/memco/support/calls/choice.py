"""Chooses the next call: the likeliest, unless it needs another first or a failure calls for its repair."""

from collections.abc import Collection
from math import prod
from typing import NamedTuple

from memco.episodes import ToolCall
from memco.local.calls.claims import STOP, UNLABELLED, WON, Need, Reached, Remedy, Usage
from memco.local.calls.conversation import Conversation
from memco.promotion.admission import rate
from memco.reading.tools import is_notation
from memco.support.calls import figures
from memco.support.calls.arguments import Arguments, Bound
from memco.support.calls.confidence import is_unprecedented, next_hit, of_tool
from memco.support.calls.endings import is_shortcut
from memco.support.calls.ranking import Cues, Customs, Query, is_settled
from memco.support.calls.setbacks import Setbacks
from memco.support.confidence import DOUBT
from memco.support.knowledge import Knowledge, Known

_OVER = 0.9  # the chance of no call from which none is advised
_UNPROVEN = DOUBT  # that the usual call is a good one, where no outcome says so
_TRIED = 3  # of the likeliest tools, if the first could only repeat itself
_RETRIES = 3  # after which a repair is given up
_AT_HAND = 0.15  # the chance from which a call is likely enough to be warned of


Usable = dict[str, Known[Usage]]


def usable(knowledge: Knowledge) -> Usable:
    """Custom stands in for wins, but not for a tool whose record of wins is blocked, or that only failed in them."""
    page = knowledge.pooled
    usual = _admitted(knowledge, UNLABELLED)
    barred = {tool for tool in usual if page[Reached(tool)].support and not page[Usage(WON, tool)].support}
    return {tool: known for tool, known in usual.items() if tool not in barred} | _admitted(knowledge, WON)


def _admitted(knowledge: Knowledge, group: str) -> Usable:
    claims = {each for _, page in knowledge.general for each in page.about(Usage, group)}
    return {claim.tool: found[-1] for claim in sorted(claims, key=repr) if (found := knowledge.lookup(claim))}


class Choice(NamedTuple):
    """`chance` is that the tool comes next, and `is_proven`, whether that rests on wins and not on mere custom.

    `is_due` is whether any call is likelier than none.
    """

    call: ToolCall
    parameters: tuple[str, ...]
    bound: dict[str, Bound]
    chance: float
    is_proven: bool
    is_due: bool
    usage: Known[Usage]
    reason: Known[Need] | Known[Remedy] | None

    @property
    def confidence(self) -> float:
        """That the whole call is right."""
        chance = self.chance * prod([bound.chance for bound in self.bound.values()])
        return chance if self.is_proven else chance * _UNPROVEN


class Chooser:
    """Reads the conversation as it stands, so each step has its own. `usable` has the tools that may be advised."""

    def __init__(self, knowledge: Knowledge, talk: Conversation, setbacks: Setbacks, usable: Usable) -> None:
        self._knowledge, self._talk, self._setbacks, self._usable = knowledge, talk, setbacks, usable
        self._arguments = Arguments(knowledge, talk)
        said = {token.key for message in talk.request for token in message.tokens}
        self._asked, self._figures = Query(talk.after, talk.signs(), talk.words(), said), talk.figures()
        self._rank(Cues)
        if self._cues.has_unlabelled and not self._do_wins_decide():
            self._rank(Customs)
        self._likeliest = sorted(usable, key=lambda tool: -self._odds[tool])[:_TRIED]

    def choose(self) -> Choice | None:
        if repair := self._repair():
            return repair
        if self._is_over():
            return None
        tools = sorted(self._likeliest, key=lambda tool: not is_shortcut(tool, self._knowledge.pooled, self._query))
        return next((choice for tool in tools if not self._is_idle(choice := self._prepared(tool))), None)

    def at_hand(self) -> list[str]:
        """The tools that the agent may well call now, whether or not they work."""
        counts, total, *_ = self._cues.at(self._talk.after).summary
        usual = [tool for tool, count in counts.items() if tool not in self._odds and count >= _AT_HAND * total]
        likely = [tool for tool in self._likeliest if self._odds[tool] >= _AT_HAND * (1 - self._odds[STOP])]
        return likely + usual

    def _rank(self, view: type[Cues]) -> None:
        self._cues = self._knowledge.pooled.view(view)
        deciding = figures.deciding(self._figures, self._cues, self._asked)
        self._query = self._asked._replace(signs=[*self._asked.signs, *deciding])
        odds = self._cues.rank(list(self._usable), self._query, self._knowledge.own.view(view))
        self._odds = figures.favouring(set(deciding.values()), odds)

    def _do_wins_decide(self) -> bool:
        """Whether wins alone give more confidence than custom ever can."""
        best = max(self._odds, key=self._odds.__getitem__)
        given = [each.value for each in self._arguments.of(best).values()]
        return of_tool(best, given, self._odds[best], self._cues, self._query) > _UNPROVEN

    def _is_over(self) -> bool:
        """Whether making no call is all but certain, or is what every one of many wins has done here."""
        if self._odds[STOP] <= DOUBT:
            return False
        record = self._cues.record(STOP, self._talk.after, self._query.signs)
        is_unbroken = not record.against and self._cues.rules(self._query) == {STOP} and is_settled(record)
        return is_unbroken or self._chance(ToolCall(STOP)) >= _OVER

    def _needs(self, tool: str) -> list[Known[Need]]:
        """Those that can be met, and have held more often than not."""
        unmet = self._setbacks.unmet(tool)
        return [each for each in unmet if each.claim.first in self._usable and rate(each.votes) > DOUBT]

    def _awaiting(self, tool: str) -> list[Known[Need]]:
        """The needs that a call would meet, of the tools that have followed it."""
        followers = sorted(self._cues.at(tool).won.keys() & self._usable.keys())
        return [need for each in followers for need in self._needs(each) if need.claim.first == tool]

    def _repair(self) -> Choice | None:
        """The steps that have got past this error, and then the call again."""
        remedies, failure = self._setbacks.remedies(), self._setbacks.failure
        if not failure or not remedies or failure.tool not in self._usable or failure.repeats >= _RETRIES:
            return None
        best = remedies[0]
        steps = [each for each in remedies if each.claim.step in self._usable and each.votes == best.votes]
        left = [each for each in steps if not self._setbacks.is_done(each.claim)]
        chance = next_hit(best.votes) * DOUBT ** (self._talk.has_news + failure.repeats)
        if left:
            step = max(left, key=lambda each: self._odds[each.claim.step])
            return self._prepared(step.claim.step, chance, step)
        if not steps and (best.claim.step or not self._setbacks.is_fresh or self._talk.has_news):
            return None
        choice = self._bound(failure.tool, chance, best)
        changed = {each.claim.parameter for each in remedies}
        kept = {name: value for name, value in failure.call.arguments.items() if name not in changed}
        found = {name: each for name, each in choice.bound.items() if _is_news(name, each, kept, failure.call, steps)}
        arguments = kept | {name: each.value for name, each in found.items()}
        parameters = tuple(sorted({*choice.parameters, *kept}))
        return choice._replace(call=ToolCall(failure.tool, arguments), parameters=parameters, bound=found)

    def _prepared(self, tool: str, chance: float | None = None, reason: Known[Remedy] | None = None) -> Choice:
        """The tool, or what it has been found to need first."""
        why: Known[Need] | Known[Remedy] | None = reason
        path = [tool]
        while needs := [each for each in self._needs(path[-1]) if each.claim.first not in path]:
            why = max(needs, key=lambda each: self._odds[each.claim.first])
            path.append(why.claim.first)
        return self._bound(path[-1], chance, why or next(iter(self._awaiting(tool)), None))

    def _bound(self, tool: str, chance: float | None, reason: Known[Need] | Known[Remedy] | None) -> Choice:
        parameters = self._arguments.parameters(tool)
        bound = self._arguments.of(tool)
        call = ToolCall(tool, {name: each.value for name, each in bound.items()})
        is_due = chance is not None or self._odds[STOP] < DOUBT or STOP not in self._cues.at(self._talk.after).won
        is_custom = chance is None and isinstance(self._cues, Customs)
        is_proven = self._usable[tool].claim.group == WON and not is_custom
        if chance is None:
            # What comes back from a written call is free prose, in which a new class of reply means little.
            is_odd = not any(map(is_notation, parameters)) and is_unprecedented(tool, self._cues, self._query)
            chance = min(self._chance(call), DOUBT if is_odd else 1)
        return Choice(call, parameters, bound, chance, is_proven, is_due, self._usable[tool], reason)

    def _chance(self, call: ToolCall) -> float:
        chance = of_tool(call.name, call.arguments.values(), self._odds[call.name], self._cues, self._query)
        chance = min(chance, figures.ceiling(call.name, self._figures, self._cues, self._query))
        earlier = self._talk.latest.get(call.name)
        return chance * DOUBT ** (earlier.repeats if earlier and earlier.call == call else 0)

    def _is_idle(self, choice: Choice) -> bool:
        """Whether it would only do again what has just been done, where that is not the custom."""
        last = self._talk.last
        if last is None or last.call != choice.call or self._talk.has_news:
            return False
        return last.failed or bool(choice.parameters and choice.chance < DOUBT)


def _is_news(name: str, bound: Bound, kept: Collection[str], failed: ToolCall, steps: list[Known[Remedy]]) -> bool:
    """Whether a retry should take this argument in place of the one that failed."""
    source = getattr(bound.known.claim, "source", None)
    is_supplied = source is not None and source.kind != "argument" and any(source.tool == s.claim.step for s in steps)
    return bound.value != failed.arguments.get(name) and (name not in kept or is_supplied)
