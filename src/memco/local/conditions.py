"""What an episode shows about when actions work: preconditions, failures, repairs and reflections."""

from collections.abc import Iterator, Sequence

from memco.local.claims import Claim, Failure, Precondition, Reflection, Refusal, Repair, Sequel, Symptom
from memco.local.patterns import ANY, Pattern, Slot, relative
from memco.local.trail import Moment
from memco.reading.forms import PROSE, Atom, is_private

Vote = tuple[Claim, bool]

START = Pattern("")
"""What comes before the first step."""
SHOWN = Slot(kind="shown")
"""In a sequel, a thing that the last reply named."""
UNPROMPTED = ("", 0)
"""The step and reply of a sequel that needs neither."""
_REPAIR_STEPS = 8  # a retry that comes later than this owes nothing to the steps in between


def shareable_kind(act: Atom) -> str:
    return act.args[-1].kind if act.args and not is_private(act.args[-1].kind) else ""


def failure_claims(act: Atom, previous: Moment | None) -> list[Failure]:
    """Every failure that this attempt would bear out."""
    kind = shareable_kind(act)
    after = relative(previous.act, act, kinds=False) if previous else START
    return [
        Failure(act.template),
        *[Failure(act.template, at, PROSE if is_private(arg.kind) else arg.kind) for at, arg in enumerate(act.args)],
        Failure(act.template, after=after),
        *([Failure(act.template, len(act.args) - 1, kind, after)] if kind else []),
    ]


def failures(moments: Sequence[Moment]) -> Iterator[Vote]:
    for moment in moments:
        for claim in failure_claims(moment.act, moment.previous):
            yield claim, moment.failed
        if not moment.changed:
            yield Refusal(moment.act.template, moment.reply), moment.failed
            if not moment.on_topic:
                yield Refusal(moment.act.template, 0), moment.failed


def unexplained(moments: Sequence[Moment]) -> set[Failure]:
    """The failures that a glance at the available actions would not have prevented."""
    failed = [m for m in moments if m.failed and (m.offers is None or m.act in m.offers)]
    return {claim for moment in failed for claim in failure_claims(moment.act, moment.previous)}


def preconditions(moments: Sequence[Moment]) -> Iterator[Vote]:
    """A step supports being needed by making another available. It is contradicted when that one does without it."""
    done: set[Atom] = set()
    for moment in moments:
        act = moment.act
        if moment.offers is None:
            if moment.previous and moment.previous.act != act and _related(moment.previous.act, act):
                yield Precondition(act.template, relative(moment.previous.act, act)), not moment.failed
        elif not moment.failed:
            enabler = moment.enabler
            if enabler and _related(enabler.act, act):
                yield Precondition(act.template, relative(enabler.act, act)), True
            elif enabler and set(enabler.shown + enabler.revealed).isdisjoint(act.args):
                yield Precondition(act.template, relative(enabler.act, act, kinds=False)), True
                if (specific := relative(enabler.act, act)).kinds:
                    yield Precondition(act.template, specific, shareable_kind(act)), True
            done.add(act)
            args, unrelated = set(act.args), {}
            for offer in moment.offers:
                if args.isdisjoint(offer.args):
                    unrelated[offer.template] = offer
                elif offer not in done:
                    yield Precondition(act.template, relative(offer, act)), False
            for offer in unrelated.values():
                yield Precondition(act.template, relative(offer, act, kinds=False)), False


def repairs(moments: Sequence[Moment]) -> Iterator[Vote]:
    for moment, retry, between in _setbacks(moments):
        if retry and between:
            step = relative(_fix(moment.act, between), moment.act)
            yield Repair(moment.act.template, step), not retry.failed
            yield Symptom(moment.act.template, step, moment.reply), not retry.failed


def reflections(moments: Sequence[Moment]) -> Iterator[Vote]:
    for moment, retry, between in _setbacks(moments):
        if between:
            fix = _fix(moment.act, between) if retry else between[0]
            yield Reflection(moment.act.text, fix.text), not (retry and retry.failed)


def sequel_claim(act: Atom, previous: Moment | None) -> Sequel:
    """How an action picks up from the step before it, if at all."""
    if previous:
        slots = tuple(
            Slot(previous.act.args.index(arg)) if arg in previous.act.args else SHOWN if arg in previous.shown else ANY
            for arg in act.args
        )
        if any(slot is not ANY for slot in slots):
            return Sequel(previous.act.template, previous.reply, Pattern(act.template, slots))
    return Sequel(*UNPROMPTED, Pattern(act.template))


def _setbacks(moments: Sequence[Moment]) -> Iterator[tuple[Moment, Moment | None, list[Atom]]]:
    """Each failed step, its next attempt, and the steps that worked in between."""
    for index, moment in enumerate(moments):
        if moment.failed:
            later = moments[index + 1 : index + 1 + _REPAIR_STEPS]
            retry = next((other for other in later if other.act == moment.act), None)
            between = later[: later.index(retry)] if retry else later
            yield moment, retry, [other.act for other in between if not other.failed]


def _fix(act: Atom, between: Sequence[Atom]) -> Atom:
    return next((step for step in reversed(between) if _related(step, act)), between[-1])


def _related(one: Atom, other: Atom) -> bool:
    return any(arg in other.args for arg in one.args)
