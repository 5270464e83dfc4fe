"""How likely it is that a tool is the right one to call next."""

from collections.abc import Collection

from memco.local.calls.conversation import OUTCOME_SIGN, WORD_SIGN, sort_of
from memco.local.claims import Votes
from memco.support.calls.ranking import Cues, Query, is_settled
from memco.support.confidence import DOUBT, next_win

_FIXED = 0.2  # new signs of a sort an episode, below which a new one shows that this time is different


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
    is_reworded = is_new and _is_fixed(WORD_SIGN, after, tool, cues)
    is_surprised = any(sign.startswith(OUTCOME_SIGN) and tool not in cues.at(after, sign).won for sign in signs)
    return chance * DOUBT ** (is_reworded + is_surprised)


def is_unprecedented(tool: str, cues: Cues, query: Query) -> bool:
    """Whether a sign has never led to this tool, though its sort has been predictable: a new class of reply, say."""
    after = query.after
    new = {sort_of(sign) for sign in query.signs if tool not in cues.at(after, sign).won}
    return any(_is_fixed(sort, after, tool, cues) for sort in new)


def _is_fixed(sort: str, after: str, tool: str, cues: Cues) -> bool:
    return cues.novelties[after, tool, sort] < _FIXED * cues.at(after).won.get(tool, 0)
