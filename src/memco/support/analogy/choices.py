"""Where peers went different ways: what they went by, and what they liked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import geometric_mean

from memco.local.precedents.claims import Part
from memco.reading.phrases.codes import Codes, words_of

_WORDING = 0.75  # what a cue of wording counts for beside one of numbers: there are many, so some fit by chance
_UNTRIED = 0.1  # how often a new word is taken to be chosen, before any rare one has been on offer


class Fork:
    """A choice among the goal's things. The cues that would have got the most peers' choices right each have a vote."""

    def __init__(self, examples: Sequence[tuple[Codes, Codes]]) -> None:
        """Each example is a choice and its cues."""
        made = Counter(name for name, _ in examples)
        having: dict[int, Counter[Codes]] = defaultdict(Counter)
        for name, cues in examples if len(made) > 1 else ():
            for cue in cues:
                having[cue][name] += 1
        self._usual, self.is_varied = _commonest(made), len(made) > 1
        rules = {cue: (_commonest(present), _commonest(made - present)) for cue, present in having.items()}
        right = {cue: having[cue][yes] + made[no] - having[cue][no] for cue, (yes, no) in rules.items()}
        gains = {cue: (right[cue] - made[self._usual]) * (_WORDING if cue > 0 else 1) for cue in rules}
        best = max(gains.values(), default=0)
        self.rules = {cue: rules[cue] for cue in rules if gains[cue] == best > 0}
        """What to choose if each cue is present, and if it is not."""
        self.is_clear = max([made[self._usual], *map(right.__getitem__, self.rules)]) == len(examples)

    def choose(self, seen: Codes) -> Codes:
        return _commonest(Counter(rule[cue not in seen] for cue, rule in self.rules.items())) or self._usual


def _commonest(counts: Counter[Codes]) -> Codes:
    return max(counts, key=lambda name: (counts[name], name), default=())


class Taste:
    """How often a word was in the name that was chosen, when it was on offer. A new word fares as rare ones have."""

    def __init__(self, parts: Iterable[Part]) -> None:
        choices = [part for part in parts if part.rivals]
        self.is_varied = len({part.name for part in choices}) > 1
        self._chosen = Counter(word for part in choices for word in words_of(part.name))
        self._offered = Counter(word for part in choices for word in part.rivals)
        rare = [word for word, times in self._offered.items() if 2 * times <= len(choices)]
        chosen, offered = (sum(counts[word] for word in rare) for counts in (self._chosen, self._offered))
        self._novel = (chosen + _UNTRIED) / (offered + 1)

    def of(self, name: Codes) -> float:
        rates = [(self._chosen[word] + self._novel) / (self._offered[word] + 1) for word in words_of(name)]
        return geometric_mean(rates) if rates else 0.0
