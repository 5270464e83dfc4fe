"""The representation, and the contract of a reader.

An action, a fact and a goal are all an `Atom`: a template over entities. `take {0} from {1}`, `cancel(order={0})` and
`(on {0} {1})` differ only in their reader, so induction, promotion and support are written once.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from memco.episodes import Action, Opening, StoredEpisode

_PRIVATE = "="
PROSE = _PRIVATE
"""The kind of free text, too long to recur. In a shared claim it stands for any private value."""


def private(name: str) -> str:
    """The kind of a value that is only itself, such as a person or a password. It never leaves its agent."""
    return _PRIVATE + name


def is_private(kind: str) -> bool:
    return kind.startswith(_PRIVATE)


def plain(kind: str) -> str:
    """A kind as its own agent may read it."""
    return kind.removeprefix(_PRIVATE)


def literal(text: str) -> str:
    """Escape text for use in a template."""
    return text.replace("{", "{{").replace("}", "}}")


class Entity(Struct, frozen=True, cache_hash=True):
    """A thing. Its name stays local; its kind may be shared. `traits` are what a goal may call it."""

    name: str
    kind: str
    traits: frozenset[str]

    def fills(self, role: "Entity") -> bool:
        """A mug is what "red mug" names, but a desk lamp is no desk: the kinds must end alike."""
        if not role.traits < self.traits:
            return role.traits == self.traits
        return not is_private(self.kind) and role.kind.rpartition(" ")[2] == self.kind.rpartition(" ")[2]


UNBOUND = Entity("…", PROSE, frozenset())
"""Stands in for an argument that memory cannot supply."""


class Atom(Struct, frozen=True, cache_hash=True):
    """A `str.format` template and the entities in its slots."""

    template: str
    args: tuple[Entity, ...] = ()

    @property
    def text(self) -> str:
        return self.template.format(*[arg.name for arg in self.args])


class Percept(Struct, frozen=True):
    """What one observation shows.

    `facts` are what it says about the last action, `heading` names the spot where the agent stands, and `offers` maps
    each available action to the form in which the environment listed it. An opening that lists no actions may still say
    which `templates` the episode can use. A world that is shown whole has a `state`, every fact that holds, and the
    facts that are `wanted`.
    """

    entities: tuple[Entity, ...] = ()
    facts: tuple[Atom, ...] = ()
    heading: str = ""
    offers: Mapping[Atom, Action] | None = None
    templates: frozenset[str] | None = None
    state: frozenset[Atom] | None = None
    wanted: frozenset[Atom] = frozenset()


class Rule(Struct, frozen=True, array_like=True, cache_hash=True, tag=True):
    """A piece of syntax that a reader found in one episode. Memory counts rules and hands them back."""

    category: str
    text: str


class Reading(Protocol):
    """Reads one episode, in order. It may remember what it has read."""

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept: ...

    def goals(self) -> Sequence[Atom]:
        """The ways to read the goal as a shape over roles, best first. Asked once a percept has been read."""

    def act(self, action: Action) -> Atom: ...

    def write(self, act: Atom) -> Action | None:
        """The action as the environment takes it, or None if it is no use with an `UNBOUND` argument."""


class Grammar(Protocol):
    """The syntax learned so far. The order in which rules arrive must not matter."""

    def learn(self, rule: Rule, episodes: int) -> None: ...

    def read(self, opening: Opening) -> Reading: ...


class Reader(Protocol):
    """The only part that differs between kinds of environment. It holds syntax, never strategy."""

    @property
    def name(self) -> str: ...

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        """The syntax that this episode shows, judged from it alone."""

    def grammar(self) -> Grammar:
        """A grammar that has learned nothing."""
