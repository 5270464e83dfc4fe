"""Finds templates in a list of commands. It applies each verb to many things, and that gives the names away."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from memco.reading.forms import Rule, literal
from memco.reading.scripts import is_alpha

COMMAND, LINK_WORD = "command", "link"

_SAMPLE = 40  # commands of one verb that are enough to show its template
_VERBS = 2  # with which a stretch of words must turn up to be a name
_CROWDED = 200  # commands in a list
_MIRRORED = 0.2  # the share of them that have the very words of an earlier one
_LENGTHS = 3  # different lengths of one verb's commands


def is_descriptive(actions: Sequence[str] | None) -> bool:
    """Whether a list pairs names of many lengths both ways round, which is too much for the text reader."""
    if not actions or len(actions) < _CROWDED:
        return False
    commands = [action.split(" ") for action in set(actions)]
    lengths = Counter(verb for verb, _ in {(words[0], len(words)) for words in commands})
    mirrored = len(commands) - len({tuple(sorted(words)) for words in commands})
    return mirrored >= _MIRRORED * len(commands) and max(lengths.values()) >= _LENGTHS


def commands(actions: Sequence[str]) -> Iterator[Rule]:
    tails = _tails(actions)
    uses = Counter(tail for each in tails.values() for tail in each)
    names = {tail for tail, count in uses.items() if count >= _VERBS}
    for verb, each in tails.items():
        sample = sorted(each)[:: len(each) // _SAMPLE + 1]
        joints = Counter(joint for tail in sample if uses[tail] <= _VERBS for joint in _joints(tail, names))
        joint = max(sorted(joints), key=joints.__getitem__, default="")
        if 3 * joints[joint] > 2 * len(sample):
            yield Rule(COMMAND, f"{literal(verb)} {{0}} {literal(joint)} {{1}}")
        elif not names.isdisjoint(each):
            yield Rule(COMMAND, f"{literal(verb)} {{0}}")


def _tails(actions: Sequence[str]) -> dict[str, set[str]]:
    """What follows each verb, with the `up` of `pick up` counted as the verb's."""
    after: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for action in actions:
        verb, _, rest = action.partition(" ")
        second, _, rest = rest.partition(" ")
        if second and is_alpha(verb):
            after[verb][second].add(rest)
    starters = Counter(second for seconds in after.values() if len(seconds) > 1 for second in seconds)
    tails: dict[str, set[str]] = defaultdict(set)
    for verb, seconds in after.items():
        for second, rests in seconds.items():
            onward = {rest.partition(" ")[0] for rest in rests}
            is_shared = starters[second] > (len(seconds) > 1)
            if _is_plain(second) and not is_shared and "" not in rests and len(onward) >= len(seconds):
                tails[f"{verb} {second}"] = rests
            else:
                tails[verb].update([f"{second} {rest}" if rest else second for rest in rests])
    return tails


def _joints(tail: str, names: set[str]) -> set[str]:
    words = tail.split(" ")
    inner = [at for at in range(1, len(words) - 1) if _is_plain(words[at])]
    return {words[at] for at in inner if " ".join(words[:at]) in names and " ".join(words[at + 1 :]) in names}


def links(names: set[str]) -> list[Rule]:
    """Words that neither begin nor end a name, and after which one name goes on with another."""
    split = [name.split(" ") for name in names]
    ends = {word for words in split for word in (words[0], words[-1])}
    found = {words[at] for words in split for at in range(1, len(words) - 1) if " ".join(words[at + 1 :]) in names}
    return [Rule(LINK_WORD, word) for word in sorted(found - ends) if _is_plain(word)]


def _is_plain(word: str) -> bool:
    """A capital or a digit marks a name, which must stay out of a template."""
    return is_alpha(word) and not word.istitle()
