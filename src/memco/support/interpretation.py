"""Guesses what a goal asks for when its wording is new, or what its wording said has not won."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import product
from math import exp, log, prod
from typing import NamedTuple

from memco.digests import digest
from memco.local.claims import Failure, Find, Named, Outline
from memco.local.meanings import ANY_WORD, Use, features, plain_words, uses, verb
from memco.local.pages import Page
from memco.local.patterns import ANY, Pattern, Slot, Steps
from memco.reading.forms import Entity, is_private
from memco.reading.phrases.codes import code
from memco.reading.text.words import NAME_WORDS, fold, goal_words, has_digit, stem
from memco.support.knowledge import Knowledge, Known
from memco.support.lexicon import Lexicon
from memco.support.variations import Variation, variations

# These were chosen on people's goals for train games, with whole scenes held out.
_LEAN = 3  # how many episodes a word's evidence is diluted with
_ECHO = 0.5  # words of one goal say much the same, so each next strongest counts this much of the one before
_NAMED = 20  # the odds that a kind which the goal names has a part start at the square of this
_CHANCE = 0.9  # how many of a word's episodes with a label are put down to chance
_RARE = 0.02  # no kind is taken to be rarer than this in a part
_ABLE = 0.5  # how often a kind that has done an action is taken to have had each part with it
_ODD = 0.002  # what is left of that by each sign that a kind is unfit
_VERB = 5.0  # the evidence for an outline that the goal has a verb of its steps
_FADE = 10  # goals that have had the verb, by when half of that has given way to the counts
_EVIDENT = 0.3  # the evidence without which a role is not filled, unless one kind mostly fills it
_UNSEEN = 0.5  # how often a role is taken to have been named by a goal, and to have gone unnamed, before any has
_OUTLINES, _KINDS, _GUESSES = 12, 3, 24  # that are considered: in all, for a role, and in the end


class Guess(NamedTuple):
    """An outline with a role for each different kind. `score` is a log of odds, up to a constant."""

    score: float
    steps: Steps
    roles: tuple[Entity, ...]
    records: list[Known[Outline]]
    variation: Variation | None = None


class Interpreter:
    def __init__(self, goal: str, knowledge: Knowledge, in_view: Sequence[Entity]) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.meanings[-1].page.view(Lexicon)
        self._words, self._in_view = fold(goal_words(goal)), {entity.kind for entity in in_view}
        self._features = [word for word in features(goal) if word in self._lexicon.tasks]
        self._evidence: dict[Use, dict[str, float]] = {}
        self._are_found: dict[Use, set[bool]] = {}
        self._goal = goal

    @cached_property
    def named(self) -> dict[str, range]:
        """The kinds that the goal names, each with the positions of its words."""
        return dict(self._mentions())

    @cached_property
    def _odds(self) -> dict[str, float]:
        return {kind: self._odds_of_a_part(kind) for kind in self.named}

    def has_grounds(self, guess: Guess) -> bool:
        """A new word may be another task, or even its opposite, unless goals here keep bringing new words.

        Then most of the wording must be known, or the goal must name every role and have a word for these very steps.
        """
        naming = {at for span in self.named.values() for at in span}
        wording = [word for at, word in enumerate(self._words) if at not in naming and not has_digit(word)]
        verbs = _verbs(guess.steps)
        if not (new := [word for word in wording if not self.has_heard(word) and word not in verbs]):
            return bool(wording)
        if not self._lexicon.is_varied:
            return False
        key, tasks = digest(guess.records[0].claim, 4), [self._lexicon.tasks[word] for word in self._features]
        is_telling = len(self._lexicon.outlines) > 1 and any(1 < each[key] == each.total() for each in tasks)
        is_named = len(guess.roles) > 1 and {role.kind for role in guess.roles} == self.named.keys()
        return 2 * len(new) < len(wording) or (is_telling and is_named)

    def has_won_by(self, template: str) -> bool:
        endings = (each for each in self._lexicon.outlines.values() if each.steps[-1].template == template)
        return any(self._knowledge.lookup(each, *self._knowledge.meanings) for each in endings)

    def trust(self, kind: str) -> float:
        """The chance that a kind has a part, as goals that name it have gone."""
        return 1 / (1 + exp(-self._odds[kind])) if kind in self._odds else 1.0

    def has_heard(self, word: str) -> bool:
        return code(word) in self._lexicon.tasks

    def is_wording(self, word: str) -> bool:
        """Whether a won goal has had this word other than as the name of one of its things."""
        return self.has_heard(word) and self._lexicon.times_heard(word) > 0

    def is_kind(self, kind: str) -> bool:
        knowledge = self._knowledge
        is_known = kind in self._in_view or kind in self._lexicon.cast or _is_found(knowledge.pooled, kind)
        return not is_private(kind) and (is_known or knowledge.may_name(kind))

    def guesses(self) -> list[Guess]:
        """The likeliest first."""
        totals = self._lexicon.tasks.get(ANY_WORD, Counter())
        counts = _with_totals(self._lexicon.tasks[word] for word in self._features)
        held = {key: wins for key, wins in totals.items() if key in self._lexicon.outlines}  # a blocked one is not
        scores = {key: log(wins) + _weigh(key, wins / totals.total(), counts) for key, wins in held.items()}
        scores = {key: score + self._weigh_verbs(key) for key, score in scores.items()}
        likeliest = nlargest(_OUTLINES, sorted(scores), key=scores.__getitem__)
        found = [guess for key in likeliest for guess in self._castings(key, scores[key])]
        for variation in self._variations():
            keys = [key for key in likeliest if variation.of(steps := self._lexicon.outlines[key].steps) != steps]
            found += [
                each for key in keys for each in self._castings(key, scores[key] + variation.ground.value, variation)
            ]
        distinct = {(guess.steps, guess.roles): guess for guess in sorted(found, key=lambda guess: guess.score)}
        return nlargest(_GUESSES, distinct.values(), key=lambda guess: guess.score)

    def _variations(self) -> list[Variation]:
        if not self._features:
            return []
        naming = {self._words[at] for span in self.named.values() for at in span}
        return variations(plain_words(self._goal), naming.__contains__, self._lexicon)

    def _weigh_verbs(self, key: str) -> float:
        """Counts say little of a word that has been heard once or twice, but a step's own verb says much."""
        said = _verbs(self._lexicon.outlines[key].steps).intersection(self._words)
        return _VERB * max([_FADE / (_FADE + self._lexicon.tasks_of(word).total()) for word in said], default=0)

    def _castings(self, key: str, score: float, variation: Variation | None = None) -> Iterator[Guess]:
        outline = self._lexicon.outlines[key]
        if records := self._knowledge.lookup(outline, *self._knowledge.meanings):
            steps, roles = outline.steps, dict(enumerate(uses(outline.steps)))
            kept = _roles_beside(variation.model, steps) if variation else roles
            parts = [self._fillers(key, role, use) if role in kept else [(0.0, "")] for role, use in roles.items()]
            steps = variation.of(steps) if variation else steps
            for cast in product(*parts) if prod(map(len, parts)) <= _KINDS**4 else ():
                kinds = tuple([kind for _, kind in cast])
                named = sum(self._odds.get(kind, 0) for kind in dict.fromkeys(kinds))
                merged, things = _merged(steps, kinds)
                yield Guess(score + named + sum(fit for fit, _ in cast), merged, things, records, variation)

    def _fillers(self, key: str, role: int, use: Use) -> list[tuple[float, str]]:
        cast = self._lexicon.casts[key, role]
        evidence = self._evidence.get(use) or self._evidence.setdefault(use, self._weigh_kinds(use))
        named, unnamed, _ = self._knowledge.meanings[-1].page[Named(*use)]
        naming = {True: named + _UNSEEN, False: unnamed + _UNSEEN}
        played, usual = cast.total(), max(naming.values())
        fits = {
            kind: weight
            + log((cast[kind] + self._likeness(kind, use)) / (played + 1))
            + log(naming[kind in self.named] / usual)
            for kind, weight in evidence.items()
            if kind in self.named or ((weight >= _EVIDENT or 2 * cast[kind] > played) and self._may_name(kind))
        }
        best = nlargest(_KINDS, sorted(fits), key=lambda kind: fits[kind] + self._odds.get(kind, 0))
        return [(fits[kind], kind) for kind in best]

    def _may_name(self, kind: str) -> bool:
        return kind in self._in_view or self._knowledge.may_name(kind)

    def _weigh_kinds(self, use: Use) -> dict[str, float]:
        kinds = self._lexicon.kinds
        totals = kinds.get((ANY_WORD, use), Counter())
        counts = _with_totals(kinds[word, use] for word in self._features if (word, use) in kinds)
        total = totals.total() or 1
        return {kind: _weigh(kind, max(totals[kind] / total, _RARE), counts) for kind in {*totals, *self.named}}

    def _odds_of_a_part(self, kind: str) -> float:
        """That a kind has some part when the goal names it: goals also say where a thing lies, or miscall it."""
        word, kinds = code(self._words[self.named[kind][-1]]), self._lexicon.kinds
        heard = self._lexicon.tasks[word].total() if word in self._lexicon.tasks else 0
        # Different tasks give it different parts, and one task may give it two.
        parts = min(sum(kinds[word, use][kind] for use in self._lexicon.uses if (word, use) in kinds), heard)
        return log((parts + _NAMED) / (heard - parts + 1 / _NAMED))

    def _likeness(self, kind: str, use: Use) -> float:
        """How fit a kind is for a part, apart from having played it.

        Less if it has never done the action, and far less if only one kind has, or it is not come by as they are.
        """
        pooled, players = self._knowledge.pooled, self._lexicon.kinds[ANY_WORD, use]
        if pooled[Failure(use.template, use.slot, kind)].against:
            return _ABLE
        if use not in self._are_found:
            self._are_found[use] = {_is_found(pooled, other) for other in players}
        is_alike = _is_found(pooled, kind) in self._are_found[use]
        return _ABLE * _ABLE * _ODD ** ((len(players) == 1) + (not is_alike))

    def _mentions(self) -> Iterator[tuple[str, range]]:
        """A goal may set the words of a kind apart, or inflect the last."""
        at = 0
        while at < len(self._words):
            spans = (range(at, end) for end in range(min(at + NAME_WORDS, len(self._words)), at, -1))
            kinds = ((kind, span) for span in spans for gap in (" ", "") if (kind := self._kind(span, gap)))
            yield from [found] if (found := next(kinds, None)) else []
            at = found[1].stop if found else at + 1

    def _kind(self, span: range, gap: str) -> str:
        *start, last = self._words[span.start : span.stop]
        kind = gap.join([*start, stem(last, lambda word: self.is_kind(gap.join([*start, word])))])
        return kind if self.is_kind(kind) else ""


@lru_cache(maxsize=4096)
def as_role(kind: str) -> Entity:
    return Entity(kind, kind, frozenset(kind.split()))


def _verbs(steps: Steps) -> set[str]:
    return {verb(step.template) for step in steps}


def _roles_beside(template: str, steps: Steps) -> set[int]:
    """The roles that serve more than this action, or the last step. The others are its means, which another lacks."""
    others = [*[step for step in steps if step.template != template], steps[-1]]
    return {slot.role for step in others for slot in step.slots}


def _is_found(pooled: Page, kind: str) -> bool:
    return bool(pooled.about(Find, kind))


def _with_totals(counts: Iterable[Counter[str]]) -> list[tuple[Counter[str], int]]:
    return [(each, each.total()) for each in counts]


def _weigh(label: str, usual: float, counts: Sequence[tuple[Counter[str], int]]) -> float:
    """By how much some words make a label likelier than usual. What speaks against it counts half."""
    lean = _LEAN * usual
    lifts = sorted([log((max(each.get(label, 0) - _CHANCE, 0) + lean) / (n + _LEAN) / usual) for each, n in counts])
    in_favour = sum([lift * _ECHO**nth for nth, lift in enumerate(reversed(lifts)) if lift > 0])
    return in_favour + sum([lift * _ECHO ** (nth + 1) for nth, lift in enumerate(lifts) if lift < 0])


@lru_cache(maxsize=4096)
def _merged(steps: Steps, kinds: tuple[str, ...]) -> tuple[Steps, tuple[Entity, ...]]:
    """A kind that has two parts is one role, and a part with no kind is left open."""
    distinct = list(dict.fromkeys(filter(None, kinds)))

    def slot(old: Slot) -> Slot:
        if old.role < 0:
            return old
        return Slot(distinct.index(kinds[old.role]), nth=old.nth) if kinds[old.role] else ANY

    roles = tuple(map(as_role, distinct))
    return tuple([Pattern(step.template, tuple(map(slot, step.slots))) for step in steps]), roles
