"""The promises of a reader that types cannot state."""

import random
from collections.abc import Iterable
from itertools import chain, pairwise, zip_longest

from memco.conformance.faults import Fault, calling, shown
from memco.conformance.sample import Sample, Turn, place, turns
from memco.episodes import Action, ToolCall
from memco.reading.forms import PROSE, UNBOUND, Atom

_METHODS = {"goals": "goals()", "act": "act()", "written": "write()", "percept": "percept()"}


def studies_alike(sample: Sample) -> None:
    for episode, rules in reversed(list(zip(sample.episodes, sample.rules, strict=True))):
        if changed := set(sample.study(episode)) ^ set(rules):
            found = f"study() yields {shown(min(changed, key=repr))} one time and not another"
            raise Fault(place(episode), found, "Judge from that episode alone, with no state, clock or chance")


def reads_alike(sample: Sample) -> None:
    """Again, and then all at once, as the live episodes of one process share a grammar."""
    again = "Keep state only in the reading, begin each grammar() empty, and use no clock or chance"
    untaught = turns(sample.grammar(()), sample.episodes[0], writes=False)
    _compare([sample.untaught], [untaught], "with a new grammar", again)
    grammar = sample.grammar(sample.counts)
    backwards = [list(turns(grammar, episode)) for episode in reversed(sample.episodes)]
    _compare(sample.pooled, reversed(backwards), "when read again", again)
    abreast = zip_longest(*[turns(grammar, episode) for episode in sample.episodes])
    apart = "Have read() return a new object that shares nothing that changes"
    _compare(sample.pooled, zip(*abreast, strict=True), "when other episodes are read meanwhile", apart)


def ignores_rule_order(sample: Sample) -> None:
    remedy = "Rules arrive in any order: sort them where they compete, and let none overwrite another"
    for counts in (sample.counts[::-1], random.Random(0).sample(sample.counts, len(sample.counts))):
        _compare_if_steady(sample, sample.read(counts), "when the rules come in another order", remedy)


def adds_up_counts(sample: Sample) -> None:
    singly = [(rule, 1) for rule, episodes in sample.counts for _ in range(episodes)]
    remedy = "learn() is called again as episodes arrive: add `episodes` to the rule's count"
    _compare_if_steady(sample, sample.read(singly), "when a rule's count comes in parts", remedy)


def writes_back(sample: Sample) -> None:
    """A listed action is advised as it was listed, and a refused one or free text is never advised."""
    for readout in chain(sample.alone, sample.pooled):
        offers = None
        for turn in readout:
            step, is_prose = turn.step, turn.act and any(arg.kind == PROSE for arg in turn.act.args)
            if step and offers is None and not (step.error or is_prose or _is_same(turn.written, step.action)):
                found = f"write(act({shown(step.action)})) is {shown(turn.written)}"
                raise Fault(turn.where, found, "Keep all of the action in its atom, and have write() give it back")
            offers = offers if turn.percept.offers is None else turn.percept.offers


def withholds_unbound(sample: Sample) -> None:
    grammar, remedy = sample.grammar(sample.counts), "Leave an UNBOUND argument out, or return None"
    for episode, readout in zip(sample.episodes, sample.pooled, strict=True):
        reading = grammar.read(episode.opening)
        reading.percept(episode.opening.observation, episode.opening.actions, None)
        for turn in readout:
            if turn.act and turn.act.args and UNBOUND.name not in str(turn.written):
                with calling(turn.where, "write() of an act with UNBOUND arguments", remedy):
                    written = reading.write(Atom(turn.act.template, (UNBOUND,) * len(turn.act.args)))
                if UNBOUND.name in str(written):
                    raise Fault(turn.where, f"write() gives {shown(written)}, which no environment takes", remedy)


def offers_what_is_listed(sample: Sample) -> None:
    for readout in chain(sample.alone, sample.pooled):
        for turn in readout:
            _check_offers(turn)
        for before, turn in pairwise(readout):
            offers = before.percept.offers or {}
            if (
                turn.step
                and turn.act
                and (taken := turn.step.action) in offers.values()
                and offers.get(turn.act) != taken
            ):
                found = f"act({shown(taken)}) is not the atom under which it was offered"
                raise Fault(turn.where, found, "Read an action the same way in act() and in offers")


def _check_offers(turn: Turn) -> None:
    if (offers := turn.percept.offers) is None or turn.listed is None:
        return
    listed = set(turn.listed)
    if strays := [action for action in offers.values() if not isinstance(action, str) or action not in listed]:
        found = f"offers holds {shown(strays[0])}, which was not listed"
        raise Fault(turn.where, found, "Map each atom to its action exactly as it was listed")
    if lost := sorted(listed.difference(offers.values())):
        found = f"offers lacks the listed {shown(lost[0])}"
        raise Fault(turn.where, found, "Offer every listed action, each under an atom of its own")


def _is_same(written: Action | None, action: Action) -> bool:
    if isinstance(written, ToolCall) or isinstance(action, ToolCall) or written is None:
        return written == action
    return written.casefold().split() == action.casefold().split()


def _compare_if_steady(sample: Sample, readouts: list[list[Turn]], when: str, remedy: str) -> None:
    """A reader that differs whatever is done has another fault, which `reads_alike` reports."""
    if readouts != sample.pooled and sample.read(sample.counts) == sample.pooled:
        _compare(sample.pooled, readouts, when, remedy)


def _compare(first: list[list[Turn]], second: Iterable[Iterable[Turn]], when: str, remedy: str) -> None:
    for ones, others in zip(first, second, strict=True):
        for one, other in zip(ones, others, strict=False):
            for field, method in _METHODS.items():
                if (was := getattr(one, field)) != (now := getattr(other, field)):
                    raise Fault(one.where, f"{method} gives {shown(was)}, but {shown(now)} {when}", remedy)
