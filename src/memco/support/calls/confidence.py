"""How likely it is that a tool is the right one to call next."""

from collections.abc import Collection, Mapping

from memco.local.claims import Votes
from memco.support.calls.ranking import Cues, Row, is_settled
from memco.support.confidence import DOUBT, next_win

_FIXED_WORDING = 0.2  # new words an episode, below which a new word is a sign that this request is different


def next_hit(votes: Votes) -> float:
    return next_win(votes.support, votes.support + votes.against) if votes.support else 0.0


class Confidence:
    def __init__(self, cues: Cues, odds: Row, after: str, signs: Collection[str], words: Mapping[str, str]) -> None:
        self._cues, self._odds, self._after, self._signs, self._words = cues, odds, after, signs, words

    def of(self, tool: str, arguments: Collection[object] = ()) -> float:
        """No more than the best sign has borne out. Short of a rule that none contests, the odds pull it down."""
        cues, after, given = self._cues, self._after, str(list(arguments)).casefold()
        new = [word for sign, word in self._words.items() if tool not in cues.at(after, sign).won]
        is_new = any(word.casefold() not in given for word in new)
        signs = [*self._signs, *(() if is_new else self._words)]
        record, odds = cues.record(tool, after, signs), self._odds[tool]
        chance = next_hit(record)
        if not (odds > DOUBT and is_settled(record) and cues.rules(after, self._signs, self._words) <= {tool}):
            chance = min(chance, odds + odds * (chance - odds))
        is_strange = is_new and cues.novelties[after, tool] < _FIXED_WORDING * cues.at(after).won.get(tool, 0)
        return chance * DOUBT**is_strange
