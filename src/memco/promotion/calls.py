"""The evidence for a record about calls, and its wording."""

from collections.abc import Mapping

from memco.local.calls.claims import (
    ANY_ERROR,
    START,
    UNLABELLED,
    CallRecord,
    Chance,
    Habit,
    Need,
    Origin,
    Reached,
    Remedy,
    Source,
    Succession,
    Trouble,
    Usage,
    Worked,
)
from memco.local.calls.dealings import Dealings
from memco.local.calls.sources import ALL, FIRST, LAST, NAMED, NEXT
from memco.local.claims import Claim, Votes
from memco.local.pages import Page
from memco.reading.tools import is_notation
from memco.reading.tools.wording import INNER_NAME, NAME, QUOTED, WORD, WORDS

_FORMS = {
    QUOTED: "quotation",
    NAME: "run of capitalised words",
    INNER_NAME: "name within a sentence",
    WORD: "word",
    WORDS: "phrase",
    "9": "number",
    "@": "address",
    "/": "path",
    ".a": "file name",
}
_PICKS = {
    ALL: "every ",
    NEXT: "the next unused ",
    FIRST: "",
    LAST: "the last ",
    NAMED: "the one that the user means of ",
}


class Aged(Page):
    """A page on which some records go by their `recent` evidence, as their world has changed."""

    recent: Mapping[Claim, Votes] = {}


def evidence(page: Page | Dealings, claim: CallRecord) -> Votes:
    if isinstance(page, Aged) and claim in page.recent:
        return page.recent[claim]
    support, against, _ = page[claim]
    match claim:
        case Succession():
            against = page[Reached(claim.after)].support - support
        case Origin():
            against = page[Chance(claim.tool, claim.again, claim.chance)].support - support
        case Habit() if not claim.said:
            against = sum(page[Chance(claim.tool, again, "")].support for again in (False, True)) - support
        case Need():
            against = page[Worked(claim.tool, "")].support - page[Worked(claim.tool, claim.first)].support
    return Votes(support, max(against, 0))


def describe(claim: CallRecord) -> str:
    match claim:
        case Usage() if claim.group == UNLABELLED:
            return f"{claim.tool} works, in episodes of unknown outcome"
        case Usage():
            return f"{claim.tool} works, and has a part in winning"
        case Succession():
            return f"Begin with {claim.tool}" if claim.after == START else f"After {claim.after}, call {claim.tool}"
        case Origin():
            subject = f"{argument(claim.parameter)} of {claim.tool}{', called again,' * claim.again}"
            return f"{subject} is {source(claim.source)}"
        case Habit():
            return f"{argument(claim.parameter)} of {claim.tool} is {claim.value}{' if the user says so' * claim.said}"
        case Need():
            return f"{claim.tool} fails before {claim.first}"
        case Trouble() if claim.error:
            return (
                f"{claim.tool} fails again after {'an error' if claim.error == ANY_ERROR else f'error {claim.error}'}"
            )
        case Trouble():
            return f"{claim.tool} fails"
        case Remedy():
            return f"When {claim.tool} fails with error {claim.error}, {fix(claim)}"


def fix(claim: Remedy) -> str:
    if claim.step:
        return f"call {claim.step} and try again"
    return f"change {argument(claim.parameter)}" if claim.parameter else "try again"


def argument(parameter: str) -> str:
    return "the argument" if is_notation(parameter) else parameter


def source(source: Source) -> str:
    form = _FORMS.get(source.form, f"code like {source.form}")
    where = f"the result of {source.tool}" if source.tool else "the user's words"
    match source.kind:
        case "said" if source.pick == ALL:
            return f"every {form} in {where}"
        case "said":
            return f"the {('first', 'second', 'third')[int(source.pick)]} unused {form} in {where}"
        case "near":
            return f"a {form} in {where}, known by the words around it"
        case "field":
            return f"{_PICKS.get(source.pick, 'the next suitable ')}{source.path and source.path + ' in '}{where}"
        case "argument":
            return f"{argument(source.path)} as given to {source.tool}"
        case "blank":
            return "empty"
