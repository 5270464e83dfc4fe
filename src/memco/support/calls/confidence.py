"""How likely it is that a tool is the right one to call next."""

from collections.abc import Collection

from memco.local.calls.conversation import OUTCOME_SIGN
from memco.local.claims import Votes
from memco.support.calls.ranking import Cues, Query, is_settled
from memco.support.confidence import DOUBT, next_win

_FIXED_WORDING = 0.2  # new words an episode, below which a new word is a sign that this request is different


def next_hit(votes: Votes, *, best_of: int = 1) -> float:
    return next_win(votes.support, votes.support + votes.against, best_of=best_of) if votes.support else 0.0


def of_tool(tool: str, given: Collection[object], odds: float, cues: Cues, query: Query) -> float:
    """No more than the best sign has borne out. Short of a rule that none contests, the odds pull it down."""
    after, signs, words, _ = query
    arguments = str(list(given)).casefold()
    new = [word for sign, word in words.items() if tool not in cues.at(after, sign).won]
    is_new = any(word.casefold() not in arguments for word in new)
    tried = [*signs, *(() if is_new else words)]
    record = cues.record(tool, after, tried)
    chance = next_hit(record, best_of=1 if len(cues.at(after).won) == 1 else len(tried))
    if not (odds > DOUBT and is_settled(record) and cues.rules(query) <= {tool}):
        chance = min(chance, odds + odds * (chance - odds))
    is_reworded = is_new and cues.novelties[after, tool] < _FIXED_WORDING * cues.at(after).won.get(tool, 0)
    is_surprised = any(sign.startswith(OUTCOME_SIGN) and tool not in cues.at(after, sign).won for sign in signs)
    return chance * DOUBT ** (is_reworded + is_surprised)
