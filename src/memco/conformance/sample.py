"""Runs a reader over episodes as memory does, and keeps what it returned."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memco import checks
from memco.conformance.faults import Fault, calling
from memco.conformance.values import check_value
from memco.episodes import Action, Step, StoredEpisode
from memco.errors import InputError
from memco.reading.forms import Atom, Grammar, Percept, Reader, Reading, Rule

Counts = Iterable[tuple[Rule, int]]


class Turn(NamedTuple):
    """An opening or an event, as it was read. `listed` are the actions that came with it."""

    where: str
    listed: tuple[str, ...] | None
    percept: Percept
    goals: tuple[Atom, ...] = ()
    step: Step | None = None
    act: Atom | None = None
    written: Action | None = None


class Sample:
    """Each episode is read with its own rules, as in learning, and with everyone's, as in advising."""

    def __init__(self, reader: Reader, episodes: list[StoredEpisode], private: tuple[str, ...]) -> None:
        _check_parts(reader)
        self.reader, self.episodes, self.private = reader, episodes, private
        self.untaught = list(turns(self.grammar(()), episodes[0], writes=False))
        self.rules = [self.study(episode) for episode in episodes]
        self.counts = list(Counter(rule for rules in self.rules for rule in rules).items())
        self.alone = [
            list(turns(self.grammar((rule, 1) for rule in rules), episode))
            for episode, rules in zip(episodes, self.rules, strict=True)
        ]
        self.pooled = self.read(self.counts)

    def study(self, episode: StoredEpisode) -> list[Rule]:
        with calling(place(episode), "study()"):
            rules = list(self.reader.study(episode))
        check_value(rules, Sequence[Rule], place(episode), "study()")
        return list(dict.fromkeys(rules))

    def grammar(self, counts: Counts) -> Grammar:
        with calling(
            "The grammar", "grammar() or learn()", "It must take every rule that study() yields, in any order"
        ):
            grammar = self.reader.grammar()
            for rule, episodes in counts:
                grammar.learn(rule, episodes)
        return grammar

    def read(self, counts: Counts) -> list[list[Turn]]:
        grammar = self.grammar(counts)
        return [list(turns(grammar, episode)) for episode in self.episodes]


def place(episode: StoredEpisode) -> str:
    return f"Episode {episode.id!r}"


def turns(grammar: Grammar, episode: StoredEpisode, *, writes: bool = True) -> Iterator[Turn]:
    """Memory writes only acts whose rules the grammar has had, so one that has had none is not asked to."""
    where, opening = f"{place(episode)}, opening", episode.opening
    with calling(where, "read()"):
        reading = grammar.read(opening)
    percept = _percept(reading, where, opening.observation, opening.actions, None)
    with calling(where, "goals()"):
        check_value(goals := reading.goals(), Sequence[Atom], where, "goals()")
    yield Turn(where, opening.actions, percept, tuple(goals))
    for number, event in enumerate(episode.events, 1):
        where = f"{place(episode)}, event {number}"
        if not isinstance(event, Step):
            yield Turn(where, None, _percept(reading, where, event.observation, None, None))
            continue
        with calling(where, "act()"):
            check_value(act := reading.act(event.action), Atom, where, "act()")
        with calling(where, "write()"):
            check_value(written := reading.write(act) if writes else None, Action | None, where, "write()")
        percept = _percept(reading, where, event.observation, event.actions, act)
        yield Turn(where, event.actions, percept, (), event, act, written)


def _percept(reading: Reading, where: str, seen: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
    with calling(where, "percept()"):
        check_value(percept := reading.percept(seen, actions, after), Percept, where, "percept()")
    return percept


def _check_parts(reader: Reader) -> None:
    if isinstance(reader, type):
        raise Fault("The reader", "it is a class", f"Pass an instance: {reader.__name__}()")
    if lacking := [part for part in ("name", "study", "grammar") if not hasattr(reader, part)]:
        raise Fault("The reader", f"it has no {' or '.join(lacking)}", "Give it a name, study() and grammar()")
    try:
        checks.name(reader.name, "Its name")
    except InputError as error:
        raise Fault("The reader", str(error).partition(".")[0], "Name it with a word") from None
