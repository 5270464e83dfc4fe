"""A record in words. Roles read <A>, <B>; a second thing in one role reads <A'>; `…` is anything."""

from collections.abc import Container
from functools import lru_cache

from memco.local.calls.claims import CallRecord
from memco.local.claims import (
    Case,
    Condition,
    Effect,
    Failure,
    Find,
    Outline,
    Precondition,
    Reflection,
    Relation,
    Repair,
    Spot,
    Workflow,
)
from memco.local.errands.claims import Errand, Source
from memco.local.patterns import ANY, Pattern, Slot, Steps, arity, spell
from memco.promotion import calls
from memco.reading.forms import PROSE, UNBOUND, plain

HIDDEN = "<thing>"
"""Stands for a word that may be one agent's own."""

_CUES = {
    Source.READ: "when what is read names <A> in wording {0}",
    Source.SAID: "when a text names <A> in wording {0}",
    Source.LISTED: "whenever it is listed",
    Source.ALWAYS: "every time",
}


@lru_cache(maxsize=4096)
def describe(claim: Relation, hidden: frozenset[str], *, hide_goal: bool) -> str:
    def kind(name: str) -> str:
        return HIDDEN if name in hidden and plain(name) else plain(name)

    if isinstance(claim, CallRecord):
        return calls.describe(claim)
    match claim:
        case Workflow():
            goal = "a goal seen before" if hide_goal else f'"{with_roles(claim.shape)}"'
            return f"For {goal}: {_steps(claim.steps, hidden)}"
        case Outline():
            return f"For goals of some wordings: {_steps(claim.steps, hidden)}"
        case Errand():
            wording = f"{claim.cue.sign ^ claim.cue.closer:08x}"[:4]
            return f"For one goal, {_CUES[claim.cue.source].format(wording)}: {_step(claim.step, hidden)}"
        case Precondition():
            action = with_roles(claim.template, arity(claim.template) - 1, kind(claim.kind))
            return f"{action} needs {_step(claim.step, hidden)} first"
        case Condition():
            return f"{with_roles(claim.template)} needs {_step(claim.fact)}"
        case Effect():
            return f"{with_roles(claim.template)} {'makes' if claim.holds else 'ends'} {_step(claim.fact)}"
        case Failure():
            when = claim.after and (f"after {_step(claim.after)}" if claim.after.template else "as a first step")
            thing = "<a value>" if claim.kind == PROSE else kind(claim.kind)
            return f"{with_roles(claim.template, claim.slot, thing)} fails {when or ''}".rstrip()
        case Repair():
            return f"When {with_roles(claim.template)} fails, {_step(claim.step, hidden)} and try again"
        case Find():
            return f"{claim.template.format(kind(claim.kind))} shows {kind(claim.target)}"
        case Spot():
            return f"In one scene, {claim.act} shows {kind(claim.target)}"
        case Case():
            return f'"{claim.goal}" was won by: {"; ".join(claim.acts)}'
        case Reflection():
            return f"{claim.act} failed, and {claim.fix} worked next"
    raise TypeError(f"{claim} is a statistic, not a record")


def _role(role: int, mark: str = "") -> str:
    return f"<{chr(ord('A') + role % 26) * (role // 26 + 1)}{mark}>"


def with_roles(template: str, slot: int = -1, kind: str = "") -> str:
    return template.format(*[kind if kind and at == slot else _role(at) for at in range(arity(template))])


def _steps(steps: Steps, hidden: Container[str]) -> str:
    several = {(slot.role, slot.kind) for step in steps for slot in step.slots if slot.nth}
    return "; ".join(_step(step, hidden, several) for step in steps)


def _step(step: Pattern, hidden: Container[str] = (), several: Container[tuple[int, str]] = ()) -> str:
    def label(slot: Slot) -> str:
        mark = "'" * slot.nth if (slot.role, slot.kind) in several else ""
        if slot.role >= 0:
            return _role(slot.role, mark)
        return slot.name or (HIDDEN if slot.kind in hidden else plain(slot.kind)) + mark

    return spell(step.template, [UNBOUND.name if slot == ANY else label(slot) for slot in step.slots])
