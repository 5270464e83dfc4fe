"""The syntax that one episode shows: its templates, its kinds of thing, and the shape of its goal."""

from collections import Counter, defaultdict

from memco.episodes import StoredEpisode
from memco.reading.forms import Rule
from memco.reading.text.grammar import (
    CLOSER,
    COMMAND,
    FORM,
    GOAL,
    HEAD_FIRST,
    HEAD_LAST,
    KIND,
    MARKER,
    OPENER,
    kind_parts,
)
from memco.reading.text.lexicon import goal_tokens
from memco.reading.text.segmentation import Segmentation
from memco.reading.text.templates import shapes
from memco.reading.text.words import GOAL_LENGTH, Words, fold, form, has_digit, parts, stem, unnumbered


def study(episode: StoredEpisode) -> list[Rule]:
    found = Segmentation(episode)
    goal = fold(goal_tokens(episode.goal, found.lexicon))
    things = {name: parts(name) for name, has_kind in found.names.items() if has_kind and parts(name)}
    lean = _head_lean(list(things.values()), goal)
    firsts, lasts = (Counter(name[end] for name in things.values() if len(name) > 1) for end in (0, -1))
    # With no word from the goal, the end that more names have in common is the kind.
    kinds = {
        name: kind_parts(name, head_first=(lean or firsts[name[0]] - lasts[name[-1]]) > 0) for name in things.values()
    }
    values = {name for name in found.names if not kinds.get(things.get(name, ()))}
    rules = {
        COMMAND: found.templates,
        KIND: {" ".join(kind) for kind in kinds.values() if kind},
        MARKER: {part for name, kind in kinds.items() for part in name if part not in kind and not has_digit(part)},
        FORM: set(map(form, things)),
        OPENER: found.openers,
        CLOSER: found.closers,
        GOAL: _shapes(goal, kinds, values) if len(episode.goal) <= GOAL_LENGTH else set(),
    }
    order = [HEAD_FIRST] if lean > 0 else [HEAD_LAST] if lean < 0 else []
    return [Rule(category, text) for category, texts in rules.items() for text in sorted(texts)] + order


def _head_lean(names: list[Words], goal: Words) -> int:
    """Positive if names put their kind first. Goals speak of kinds, so the end that they use gives it away."""
    names = [name for name in names if len(name) > 1 and unnumbered(name) is None]
    ends = {part for name in names for part in (name[0], name[-1])}
    said = {stem(part, ends.__contains__) for part in parts(goal)}
    first = {name[0] for name in names if name[0] in said and name[-1] not in said}
    last = {name[-1] for name in names if name[-1] in said and name[0] not in said}
    return len(first) - len(last)


def _shapes(goal: Words, kinds: dict[Words, Words], values: set[Words]) -> set[str]:
    heads = {kind[-1] for kind in kinds.values() if kind}
    stems = {part: stem(part, heads.__contains__) for part in parts(goal)}
    spoken = set(stems.values())
    # Only what the goal says of a name can match, and that is the same for most names of a kind.
    by_head: dict[str, set[Words]] = defaultdict(set)
    for name, kind in kinds.items():
        if kind and kind[-1] in spoken:
            by_head[kind[-1]].add(tuple(filter(spoken.__contains__, name)))

    def names_a_thing(words: Words) -> bool:
        said = [stems[part] for part in parts(words)]
        return words in values or any(_is_within(said, name) for part in said for name in by_head.get(part, ()))

    return shapes(goal, names_a_thing)


def _is_within(said: list[str], name: Words) -> bool:
    rest = iter(name)
    return all(part in rest for part in said)
