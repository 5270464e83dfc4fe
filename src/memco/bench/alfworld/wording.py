"""The two wordings of the official games, and how to tell and change the wording of a game file."""

import re
from typing import Literal, NamedTuple

import msgspec

from memco.errors import InputError

Wording = Literal["old", "new"]

HELP = """\
Available commands:
  look:                             look around your current location
  inventory:                        check your current inventory
  go to (receptacle):               move to a receptacle
  open (receptacle):                open a receptacle
  close (receptacle):               close a receptacle
  take (object) from (receptacle):  take an object from a receptacle
  move (object) to (receptacle):  place an object in or on a receptacle
  examine (something):              examine a receptacle or an object
  use (object):                     use an object
  heat (object) with (receptacle):  heat an object using a receptacle
  clean (object) with (receptacle): clean an object using a receptacle
  cool (object) with (receptacle):  cool an object using a receptacle
  slice (object) with (object):     slice an object using a sharp object
"""


class Phrasing(NamedTuple):
    """Each point on which wordings differ. They are kept apart because files converted by hand mix them.

    The templates take `o`, the thing, `r`, the receptacle, and `lend`, its location, as the game files do.
    """

    put: str
    put_feedback: str
    arrival: str
    help: str | None


PHRASINGS: dict[Wording, Phrasing] = {
    "old": Phrasing("put {o} in/on {r}", "You put the {o} in/on the {r}.", "You arrive at {lend}.", None),
    "new": Phrasing("move {o} to {r}", "You move the {o} to the {r}.", "You arrive at {r}.", HELP),
}

_HELP_RULE = re.compile(r'action help \{.*?"rhs": ("[^"]*").*?""";\s*\}', re.DOTALL)
_HELP_ACTION = re.compile(r"\(:action help\b.*?\(checked \?a\)\s*\)\s*\)", re.DOTALL)


def phrasing_for(wording: Wording) -> Phrasing:
    if wording not in PHRASINGS:
        raise InputError(f"wording must be 'old' or 'new', not {wording!r}")
    return PHRASINGS[wording]


def phrasing_of(grammar: str) -> Phrasing:
    put, feedback, arrival = (
        PHRASINGS["new" if text in grammar else "old"] for text in _as_in_grammar(PHRASINGS["new"])
    )
    rule = _HELP_RULE.search(grammar)
    # The official parser drops the white space that a rule starts with.
    help_text = msgspec.json.decode(rule[1], type=str).lstrip() if rule else None
    return Phrasing(put.put, feedback.put_feedback, arrival.arrival, help_text)


def in_old_wording(domain: str, grammar: str) -> tuple[str, str]:
    for new, old in zip(_as_in_grammar(PHRASINGS["new"]), _as_in_grammar(PHRASINGS["old"]), strict=True):
        grammar = grammar.replace(new, old)
    return _HELP_ACTION.sub("", domain), _HELP_RULE.sub("", grammar)


def _as_in_grammar(phrasing: Phrasing) -> tuple[str, str, str]:
    """A grammar writes `{o}` in a command but `{o.name}` in feedback."""
    return phrasing.put, phrasing.put_feedback.replace("}", ".name}"), phrasing.arrival.replace("}", ".name}")
