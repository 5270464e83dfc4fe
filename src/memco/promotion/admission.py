"""The evidence for a record, and whether it earns a place in global memory."""

from memco.local.calls.claims import CallRecord
from memco.local.claims import (
    Available,
    Claim,
    Condition,
    Effect,
    Failure,
    Find,
    Look,
    Precondition,
    Repair,
    Spot,
    Taken,
    Visit,
    Votes,
    Workflow,
)
from memco.local.errands.claims import EVERY, Errand, Occasion, Source
from memco.local.pages import Page
from memco.local.patterns import ANY, Pattern, arity
from memco.local.workflows import Workflows
from memco.promotion import calls
from memco.promotion.wilson import lower_bound
from memco.settings import Settings


def evidence(page: Page, claim: Claim) -> Votes:
    """A record's votes. An episode cannot list all that it did not see, so some contradictions are a remainder."""
    if isinstance(claim, CallRecord):
        return calls.evidence(page, claim)
    support = page[claim].support
    match claim:
        case Workflow():
            return page.view(Workflows).votes(claim)
        case Find():
            chances = page[Look(claim.kind, claim.template)].support
        case Condition():
            chances = page[Available(claim.template, claim.fact.template)].support
        case Effect():
            chances = page[Taken(claim.template, claim.fact.template)].support
        case Errand():
            chances = page[Occasion(claim.cue if claim.cue.source != Source.ALWAYS else EVERY)].support
        case Spot():
            chances = page[Visit(claim.act)].support
        case Precondition() if claim.step.kinds:
            slot = arity(claim.template) - 1 if claim.kind else -1
            chances = page[Failure(claim.template, slot, claim.kind)].against
        case _:
            return page[claim]
    return Votes(support, max(chances - support, 0))


def objection(claim: Claim, votes: Votes, settings: Settings) -> str | None:
    """Why a record is not in global memory, or None if it is."""
    if flaw := _flaw(claim):
        return flaw
    if settings.admission == "ratio":
        measure, value = "support rate", rate(votes)
    else:
        measure, value = "bound", lower_bound(votes.support, votes.against, settings.alpha)
    if not votes.support or value < settings.min_bound:
        return f"its {measure}, {value:.3f}, is below {settings.min_bound:g}"
    return None


def rate(votes: Votes) -> float:
    return votes.support / (votes.support + votes.against) if votes.support else 0.0


def _flaw(claim: Claim) -> str | None:
    match claim:
        case Workflow() if len(claim.steps) == 1 and _is_vacuous(claim.steps[0]):
            return "it is incomplete: its one step does not say what it acts on"
        case Repair() if _is_vacuous(claim.step):
            return "it is incomplete: the step it asks for does not say what it acts on"
        case Workflow() if not any(word.strip("{}0123456789") for word in claim.shape.split()) and claim.shape:
            return "it says too little: its goal has no wording of its own"
        case Precondition() | Repair() if claim.step.template == claim.template and not claim.step.kinds:
            return "it says too little: an action is said to need itself"
    return None


def _is_vacuous(step: Pattern) -> bool:
    return bool(step.slots) and all(slot == ANY for slot in step.slots)
