"""Where episodes are ended by a call, such as giving the answer: which call that is, and when to prefer it."""

from memco.local.calls.claims import START, Ended, Reached
from memco.local.calls.conversation import OUTCOME_SIGN
from memco.local.claims import Votes
from memco.local.pages import Page
from memco.promotion.admission import rate
from memco.promotion.wilson import lower_bound
from memco.support.calls.ranking import Cues, Query

_CLOSING = 0.9  # the share of wins that end with a tool, if it is how episodes are ended
_WELL_TRIED = 0.2  # the share of episodes from which ending, or losing by going on, is no accident


def _is_closing(tool: str, page: Page) -> bool:
    return page[Ended(tool)].support >= _CLOSING * page[Reached(START)].support > 0


def is_shortcut(tool: str, page: Page, query: Query) -> bool:
    """Whether ending here is well tried, and going on is no rule, often loses, and does not clearly win more."""
    cues = page.view(Cues)
    if not _is_closing(tool, page) or cues.rules(query) - {tool}:
        return False
    tally = cues.at(query.after, next((sign for sign in query.signs if sign.startswith(OUTCOME_SIGN)), ""))
    ending = Votes(tally.won.get(tool, 0), tally.unwon.get(tool, 0))
    going_on = Votes(sum(tally.won.values()) - ending.support, sum(tally.unwon.values()) - ending.against)
    is_tried = ending.support >= _WELL_TRIED * sum(tally.won.values()) > 0
    return is_tried and rate(going_on) < 1 - _WELL_TRIED and rate(ending) >= lower_bound(*going_on[:2])
