"""Templates and kinds can reach other agents, so they must hold no instance's name and no value."""

import re
from collections.abc import Iterator
from itertools import chain
from string import Formatter
from typing import NamedTuple

from memco.conformance.faults import Fault, shown
from memco.conformance.sample import Sample, Turn
from memco.episodes import ToolCall
from memco.reading.forms import Atom, Entity, is_private

_WORD = re.compile(r"\w+(?:[-.@']\w+)*")
_NUMBER = re.compile(r"\d+")
_SERIAL = re.compile(r"(?<![^\W_])\d|\d\d")  # one digit at the end of a word, as in `move2`, may be syntax
_REMEDIES = {
    "template": "Make it an argument, with a slot in the template",
    "kind": "Give it the kind that its like have in common, or private(name)",
}


class _Shared(NamedTuple):
    where: str
    sort: str
    text: str
    words: str
    """Without slots, case and punctuation, and with a space at each end."""

    def fault(self, why: str) -> Fault:
        return Fault(self.where, f"the {self.sort} {shown(self.text)} {why}", _REMEDIES[self.sort])


def keeps_names_out(sample: Sample) -> None:
    """A word that is also shared in an episode with no such name is syntax, which a name happens to equal."""
    for readouts in (sample.alone, sample.pooled):
        episodes = [(_names(readout), list(_shared(readout))) for readout in readouts]
        for names, texts in episodes:
            for shared in texts:
                for name in sorted(name for name in names if name in shared.words):
                    if not any(name in text.words for others, rest in episodes if name not in others for text in rest):
                        raise shared.fault(f"holds the name or value {shown(name.strip())}")


def keeps_instances_out(sample: Sample) -> None:
    """Finds the names that a reader never made entities of."""
    seen: dict[tuple[str, str], _Shared] = {}
    for shared in chain.from_iterable(map(_shared, sample.pooled)):
        other = seen.setdefault((shared.sort, _NUMBER.sub("0", shared.words)), shared)
        if other.words != shared.words and _SERIAL.search(shared.words):
            raise shared.fault(f"differs from {shown(other.text)} only by a number, so it names an instance")


def keeps_secrets_out(sample: Sample) -> None:
    for shared in chain.from_iterable(map(_shared, sample.alone + sample.pooled)):
        if secret := secret_in(shared.words, sample):
            raise shared.fault(f"holds the private {shown(secret)}")


def secret_in(text: str, sample: Sample) -> str | None:
    words = _words(text)
    return next((secret for secret in sample.private if _words(secret).strip() and _words(secret) in words), None)


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _atoms(turn: Turn) -> list[Atom]:
    """Those whose templates are always shared. A reply's never is, and a goal's only once it is common."""
    percept = turn.percept
    facts = sorted([*(percept.state or ()), *percept.wanted], key=repr)
    return [*filter(None, [turn.act]), *(percept.offers or ()), *facts]


def _entities(turn: Turn) -> list[Entity]:
    return [*turn.percept.entities, *[arg for atom in (*_atoms(turn), *turn.percept.facts) for arg in atom.args]]


def _shared(readout: list[Turn]) -> Iterator[_Shared]:
    met = set()
    for turn in readout:
        templates = [("template", atom.template) for atom in _atoms(turn)]
        kinds = [("kind", entity.kind) for entity in _entities(turn) if not is_private(entity.kind)]
        for sort, text in templates + kinds:
            if (sort, text) not in met:
                met.add((sort, text))
                plain = text if sort == "kind" else " ".join(piece for piece, *_ in Formatter().parse(text))
                yield _Shared(turn.where, sort, text, _words(plain))


def _names(readout: list[Turn]) -> set[str]:
    """The names of private things, and the values in tool calls."""
    calls = [turn.step.action for turn in readout if turn.step and isinstance(turn.step.action, ToolCall)]
    names = [entity.name for turn in readout for entity in _entities(turn) if is_private(entity.kind)]
    values = [value for call in calls for value in call.arguments.values() if isinstance(value, str)]
    syntax = [word for call in calls for word in (call.name, *call.arguments)]
    return set(map(_words, names + values)) - set(map(_words, ["", *syntax]))
