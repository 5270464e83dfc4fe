"""The records behind a chosen call, and the warnings that bear on it, each worded as a line."""

from collections.abc import Iterable, Iterator

from memco.local.calls.claims import ANY_ERROR, START, Cue, Habit, Need, Remedy, Succession, Trouble
from memco.local.calls.conversation import Conversation
from memco.local.claims import Relation
from memco.promotion import calls
from memco.reading.forms import Atom, Entity
from memco.reading.tools import is_notation
from memco.support.calls.arguments import Bound
from memco.support.calls.choice import Choice
from memco.support.calls.ranking import Cues
from memco.support.calls.setbacks import Setbacks
from memco.support.candidates import Candidate, Section
from memco.support.knowledge import Knowledge, Known


def from_choice(choice: Choice, act: Atom, knowledge: Knowledge, talk: Conversation) -> Iterator[Candidate]:
    """The tool's own record has a line only where it is all that stands behind the call."""
    tool = choice.call.name
    when = "first" if talk.after == START else f"after {talk.after}"
    order = knowledge.lookup(Succession(talk.after, tool))[-1:] if not choice.reason else []
    if choice.is_proven or choice.reason or order:
        yield Candidate(choice.usage, Section.GROUNDING, "", (), act, present=True, due=True)
    else:
        line = _custom(tool, when, knowledge, talk)
        yield Candidate(choice.usage, Section.WORKFLOW, line, (), act, present=True, due=True)
    for known in order:
        line = f"{tool} came {when} in {known.tally} won episodes."
        yield Candidate(known, Section.WORKFLOW, line, (), act, present=False, due=True)
    for name, bound in choice.bound.items():
        line = "" if is_notation(name) else f"{name} is from {_whence(bound)}."
        yield Candidate(bound.known, Section.GROUNDING, line, _about(name), act, present=True, due=True)
    if reason := choice.reason:
        yield _reflection(reason, act, due=True)


def from_setbacks(
    tools: Iterable[str], setbacks: Setbacks, knowledge: Knowledge, talk: Conversation
) -> Iterator[Candidate]:
    """What got past the last failure before, and which of the likely calls are known to fail."""
    failure = setbacks.failure
    if failure and setbacks.is_fresh:
        yield from (_reflection(known) for known in setbacks.remedies()[:1])
    for turn in [turn for turn in talk.latest.values() if turn.failed]:
        again = knowledge.lookup(Trouble(turn.tool, turn.reply.kind)) or knowledge.lookup(Trouble(turn.tool, ANY_ERROR))
        yield from (_reflection(known) for known in again[-1:])
    for tool in [tool for tool in tools if tool not in talk.worked]:
        is_explained = bool(knowledge.about(Need, tool))
        found = setbacks.unmet(tool) if is_explained else knowledge.lookup(Trouble(tool))[-1:]
        yield from (_reflection(known) for known in found[:1])


def _custom(tool: str, when: str, knowledge: Knowledge, talk: Conversation) -> str:
    page = knowledge.pooled
    times = {each: page[Cue("", talk.after, each, None)].times for each in page.view(Cues).at(talk.after).unwon}
    if not times.get(tool):
        return ""
    return f"{tool} came {when} {times[tool]} of {sum(times.values())} times in episodes of unknown outcome."


def _reflection(known: Known[Relation], act: Atom | None = None, *, due: bool = False) -> Candidate:
    match claim := known.claim:
        case Need():
            line = f"{claim.tool} failed before {claim.first} in {known.tally} episodes."
        case Remedy():
            line = f"When {claim.tool} fails like this, {calls.fix(claim)}: that worked in {known.tally} episodes."
        case Trouble():
            line = f"{claim.tool} failed {'again after an error ' * bool(claim.error)}in {known.tally} episodes."
    return Candidate(known, Section.REFLECTION, line, _about(line), act, present=True, due=due)


def _whence(bound: Bound) -> str:
    if isinstance(claim := bound.known.claim, Habit):
        return "the user's words" if claim.said else "earlier episodes"
    if claim.source.kind == "argument":
        return f"the call to {claim.source.tool}"
    if not claim.source.tool:
        return "the user's words" if claim.source.kind != "blank" else "earlier episodes"
    return f"{bound.where + ' in ' if bound.where else ''}the result of {claim.source.tool}"


def _about(subject: str) -> tuple[Entity, ...]:
    """Lines on different subjects make different points."""
    return (Entity(subject, "", frozenset()),)
