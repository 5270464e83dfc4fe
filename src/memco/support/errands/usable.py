"""Which errands of a goal are followed, and whether they serve it better than a workflow would."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from memco.local.claims import Precondition
from memco.local.errands.claims import EVERY, Errand, Foretelling, Hearsay, Occasion, Source, Variety
from memco.local.pages import Page
from memco.local.patterns import ANY, Pattern
from memco.promotion.admission import rate
from memco.support.errands.lore import Lore
from memco.support.knowledge import Knowledge, Known

Records = Sequence[Known[Errand]]
"""One errand, in the agent's own memory and in the team's, the widest last."""

_WINS = 3  # of the very same goal, before its errands are followed
RARE = 0.05  # an errand of fewer than this share of the wins may be a coincidence, as there are so many cues
_FOLLOWED = 0.8  # how often a cue must have been followed
_USUAL = 0.6  # the share of the wins that makes a step a habit; a needless one only costs that step
_VARIED = 3  # kinds of thing that show that a step is not for one kind
_LATCHED = 0.3  # the share of the wins that passed a latch, from which a workflow's search would often be stopped
_SLACK = 0.05  # how much less often than the best cue for a step another may have been followed


def usable(heading: str, knowledge: Knowledge) -> list[Records]:
    page = knowledge.pooled_for(heading)
    if (wins := page[Occasion(EVERY)].support) < _WINS:
        return []
    lore, sources = page.view(Lore), knowledge.goal_sources(heading)
    common = sorted((each for each in lore.repeated if lore.errands[each] >= RARE * wins), key=repr)
    found = [records for errand in common if (records := knowledge.lookup(errand, *sources))]
    good = [each for each in _best_cued(found) if not _is_searching(each[0].claim, lore)]
    habits = {each[0].claim.step.template for each in good if each[0].claim.cue.source == Source.ALWAYS}
    kept = _one_sided([each for each in good if not _is_in_passing(each[0].claim, habits, page)])
    return kept if _are_enough(kept, page, knowledge.pooled) and _are_needed(kept, page) else []


def openers(step: Pattern, general: Page) -> set[str]:
    """The actions on a step's partner that have made it possible."""
    partner = [at for at, slot in enumerate(step.slots) if slot == ANY]
    firsts = [each.step for each in general.about(Precondition, step.template)]
    return {first.template for first in firsts if len(partner) == 1 and [slot.role for slot in first.slots] == partner}


def _best_cued(found: Sequence[Records]) -> list[Records]:
    """What a note has cut is usually cooked too, but only the cue to cook is always followed by cooking."""
    best: dict[Pattern, float] = defaultdict(float)
    for *_, known in found:
        best[known.claim.step] = max(best[known.claim.step], known.votes.support / (sum(known.votes[:2]) + 1))

    def is_good(known: Known[Errand]) -> bool:
        if known.claim.cue.source == Source.ALWAYS:
            return rate(known.votes) >= _USUAL
        return rate(known.votes) >= max(_FOLLOWED, best[known.claim.step] - _SLACK)

    return [records for records in found if is_good(records[-1])]


def _is_searching(errand: Errand, lore: Lore) -> bool:
    """A look is taken when something is missing, and not out of habit."""
    return errand.cue.source != Source.READ and lore.is_probe(errand.step.template)


def _is_in_passing(errand: Errand, habits: set[str], page: Page) -> bool:
    """The words around a habit's thing are no cue to do the same with others."""
    is_said = errand.cue.source == Source.SAID and not page[Foretelling(errand.cue)].support
    return is_said and errand.step.template in habits


def _one_sided(found: Sequence[Records]) -> list[Records]:
    """Of an action's two things, one calls for it and the other is its partner, unless what is read names both."""
    ranked = sorted((each[-1] for each in found), key=lambda known: (known.votes.support, -known.claim.slot))
    slot = {known.claim.step.template: known.claim.slot for known in ranked}
    claims = [each[0].claim for each in found]
    fits = [errand.cue.source == Source.READ or errand.slot == slot[errand.step.template] for errand in claims]
    return list(compress(found, fits))


def _are_enough(kept: list[Records], page: Page, general: Page) -> bool:
    """Whether every action that most wins took is one of them, a look, a move, or what one of them needs first."""
    lore, wins = page.view(Lore), page[Occasion(EVERY)].support
    usual = {template for template, times in lore.actions.items() if times >= _USUAL * wins}
    steps = [records[0].claim.step for records in kept]
    known = {template for step in steps for template in (step.template, *openers(step, general))}
    return all(map(lore.is_probe, usual - known - lore.exits.keys()))


def _are_needed(kept: list[Records], page: Page) -> bool:
    """Whether ways must be unlatched, or the goal leaves open what a step is taken on. Otherwise a workflow will do."""

    def is_open(errand: Errand) -> bool:
        if errand.cue.source == Source.READ:
            return rate(page[Hearsay(errand.step.template)]) >= _USUAL
        return bool(errand.step.roles) and len(page.about(Variety, errand.step.template)) >= _VARIED

    is_latched = page.view(Lore).latched >= _LATCHED * page[Occasion(EVERY)].support
    return is_latched or any(is_open(records[0].claim) for records in kept)
