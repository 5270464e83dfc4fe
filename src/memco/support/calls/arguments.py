"""Binds a call's arguments, each from the source that has given it most dependably."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from memco.local.calls.claims import Habit, Origin, Signature, Typed
from memco.local.calls.conversation import Conversation, reply_at_hand
from memco.local.calls.sources import take
from memco.local.calls.values import as_json, as_text
from memco.local.claims import Claim, Votes
from memco.promotion.calls import evidence
from memco.support.calls.confidence import next_hit
from memco.support.calls.ranking import SETTLED, is_settled
from memco.support.confidence import TEAM_WEIGHT, next_win
from memco.support.knowledge import Knowledge, Known

_KEPT = 12  # origins or habits of one parameter that are tried: the best supported
_LIKELY = 0.5  # an argument is better left open than given if it is more often wrong


class Bound(NamedTuple):
    value: Any
    chance: float
    known: Known[Origin] | Known[Habit]
    where: str = ""


class Leaders:
    """A view of a page: the best supported claims on each tool and parameter, so that advice need not scan them all."""

    reads = (Origin, Habit, Typed, Signature)

    def __init__(self) -> None:
        self._ranks: dict[Claim, tuple[int, str]] = {}
        self._best: dict[tuple[object, ...], list[Any]] = {}

    def count(self, claim: Claim, votes: Votes) -> None:
        key: tuple[object, ...]
        match claim:
            case Origin():
                key = (Origin, claim.tool, claim.parameter, claim.again)
            case Habit():
                key = (Habit, claim.tool, claim.parameter, claim.said)
            case Typed():
                key = (Typed, claim.tool, claim.parameter)
            case Signature():
                key = (Signature, claim.tool)
            case _:
                return
        lead, name = self._ranks.get(claim) or (0, as_json(claim))
        self._ranks[claim] = lead - votes.support, name
        self._best[key] = sorted({*self._best.get(key, ()), claim}, key=self._ranks.__getitem__)[:_KEPT]

    def of(self, *key: object) -> list[Any]:
        return self._best.get(key, [])


class Arguments:
    def __init__(self, knowledge: Knowledge, talk: Conversation) -> None:
        self._knowledge, self._talk = knowledge, talk

    def parameters(self, tool: str) -> tuple[str, ...]:
        signature: Signature | None = self._commonest(Signature, tool)
        return signature.parameters if signature else ()

    def of(self, tool: str) -> dict[str, Bound]:
        return {name: found for name in self.parameters(tool) if (found := self._bind(tool, name))}

    def _bind(self, tool: str, parameter: str) -> Bound | None:
        found = [*self._from_origins(tool, parameter), *self._from_habits(tool, parameter)]
        if not found:
            return None
        best = max(found, key=lambda each: (each.chance, sum([o.chance for o in found if o.value == each.value])))
        # Where two sources differ, one of them is having one of its misses.
        rival = max([each.chance for each in found if each.value != best.value], default=0)
        right, wrong = best.chance * (1 - rival), rival * (1 - best.chance)
        return best._replace(chance=min(best.chance, right / (right + wrong)))

    def _commonest(self, *key: object) -> Any:
        """The agent's own way, or else the team's."""
        pages = (source.page for source in self._knowledge.general)
        return next((claim for page in pages for claim in page.view(Leaders).of(*key)), None)

    def _from_origins(self, tool: str, parameter: str) -> Iterator[Bound]:
        typed, talk = self._commonest(Typed, tool, parameter), self._talk
        key = (Origin, tool, parameter, talk.after == tool)
        origins = dict.fromkeys(each for _, page in self._knowledge.general for each in page.view(Leaders).of(*key))
        last = talk.latest.get(tool)
        for origin in origins:
            if origin.source.tool == tool and not (last and origin.chance == reply_at_hand(last)):
                continue  # what a tool is given next depends on how it answered
            if (chance := self._chance(origin)) >= _LIKELY and (taken := take(origin.source, tool, typed.sort, talk)):
                for known in self._knowledge.lookup(origin)[-1:]:
                    yield Bound(taken.value, chance, known, taken.where)

    def _chance(self, origin: Origin) -> float:
        """The team's record, moved towards the agent's own."""
        team = next_hit(evidence(self._knowledge.pooled, origin))
        if self._knowledge.own is self._knowledge.pooled or not self._knowledge.own.votes:
            return team
        hits, misses, _ = evidence(self._knowledge.own, origin)
        return min(
            (hits + TEAM_WEIGHT * team) / (hits + misses + TEAM_WEIGHT), max(team, next_win(hits, hits + misses))
        )

    def _from_habits(self, tool: str, parameter: str) -> Iterator[Bound]:
        """The agent's usual value, and the one of its small set of values that the user said last."""
        own = self._knowledge.general[0]
        leaders = own.page.view(Leaders)
        for habit in leaders.of(Habit, tool, parameter, False)[:1]:
            for known in self._knowledge.lookup(habit, own):
                if is_settled(known.votes):
                    yield Bound(msgspec.json.decode(habit.value), next_hit(known.votes), known)
        usual = [habit for habit in leaders.of(Habit, tool, parameter, True) if own.page[habit].support > 1]
        values = {habit: msgspec.json.decode(habit.value) for habit in usual}
        said = {habit: age for habit, value in values.items() if (age := self._talk.said(as_text(value))) is not None}
        for habit in sorted(said, key=lambda habit: (said[habit], -len(habit.value)))[:1]:
            for known in self._knowledge.lookup(habit, own):
                yield Bound(values[habit], min(next_hit(known.votes), SETTLED), known)
