"""ALFWorld's rules and text in plain Python. It answers word for word as the official engine does, oddities too."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from memco.bench.alfworld.task import Task
from memco.bench.alfworld.wording import Wording, phrasing_for
from memco.bench.alfworld.world import TREATMENTS, Receptacle, Thing, Verb
from memco.bench.game import Turn

REJECTED = "Nothing happens."

_KNIVES = frozenset({"knife", "butterknife"})

# The first entry whose traits a thing has describes it. The official text never says that a lamp is off.
_DESCRIPTIONS: tuple[tuple[set[str], str], ...] = (
    ({"isclean", "ishot", "issliced"}, "This is a hot and clean sliced {}."),
    ({"isclean", "iscool", "issliced"}, "This is a cool and clean sliced {}."),
    ({"isclean", "issliced"}, "This is a clean sliced {}."),
    ({"ishot", "issliced"}, "This is a hot sliced {}."),
    ({"iscool", "issliced"}, "This is a cool sliced {}."),
    ({"isclean", "ishot"}, "This is a hot and clean {}."),
    ({"isclean", "iscool"}, "This is a cool and clean {}."),
    ({"ishot"}, "This is a hot {}."),
    ({"isclean"}, "This is a clean {}."),
    ({"iscool"}, "This is a cold {}."),
    ({"toggleable", "istoggled"}, "This {} is on."),
    ({"sliceable", "issliced"}, "This is a sliced {}."),
    (set(), "There's nothing special about {}."),
)

# A method that plays a command and returns the feedback, and its arguments.
_Move = tuple[Callable[..., str], tuple[object, ...]]
_Moves = Iterator[tuple[str, _Move]]


class Engine:
    """Plays one task. Things are known by their index in the world, which is also their order in a list."""

    def __init__(self, task: Task, wording: Wording | None = None) -> None:
        self._task = task
        self._phrasing = task.phrasing if wording is None else phrasing_for(wording)
        self._things = task.world.things
        self._standing: dict[str, list[Receptacle]] = defaultdict(list)
        for receptacle in task.world.receptacles:
            self._standing[receptacle.location].append(receptacle)
        self._anywhere = dict(self._moves_anywhere())
        self._restart()

    @property
    def goal(self) -> str:
        return self._task.goal

    def reset(self) -> Turn:
        self._restart()
        return self._turn(_survey(self._task.world.receptacles))

    def step(self, action: str) -> Turn:
        move = self._moves.get(action.strip())
        return self._turn(move[0](self, *move[1]) if move else REJECTED)

    def _restart(self) -> None:
        world = self._task.world
        self._location = world.start
        self._held: int | None = None
        self._closed = {receptacle.name for receptacle in world.receptacles if receptacle.openable}
        self._traits = [thing.traits for thing in world.things]
        self._inside: dict[str, set[int]] = defaultdict(set)
        self._near: dict[str, set[int]] = defaultdict(set)
        self._taken_from: dict[str, set[int]] = defaultdict(set)
        for index, thing in enumerate(world.things):
            for name in thing.receptacles:
                self._inside[name].add(index)
            for location in thing.locations:
                self._near[location].add(index)
        self._moves = self._available()

    @property
    def _here(self) -> list[Receptacle]:
        return self._standing[self._location]

    def _turn(self, observation: str) -> Turn:
        self._moves = self._available()
        return Turn(observation, tuple(sorted(self._moves)), self._won())

    def _available(self) -> dict[str, _Move]:
        moves = self._anywhere.copy()
        for receptacle in self._here:
            del moves[f"go to {receptacle.name}"]
            moves.update(self._moves_at(receptacle))
        if self._held is not None:
            moves.update(self._moves_holding(self._held))
        return moves

    def _moves_anywhere(self) -> _Moves:
        yield "look", (Engine._look, ())
        yield "inventory", (Engine._inventory, ())
        if self._phrasing.help is not None:
            yield "help", (Engine._help, ())
        for receptacle in self._task.world.receptacles:
            yield f"go to {receptacle.name}", (Engine._go, (receptacle,))

    def _moves_at(self, receptacle: Receptacle) -> _Moves:
        place = receptacle.name
        closed = place in self._closed
        yield f"examine {place}", (Engine._show, (receptacle,))
        if closed:
            yield f"open {place}", (Engine._open, (receptacle,))
        elif receptacle.openable:
            yield f"close {place}", (Engine._close, (receptacle,))
        for index in self._inside[place]:
            thing = self._things[index]
            if "toggleable" in thing.traits:
                yield f"use {thing.name}", (Engine._use, (index,))
            if not closed and self._held is None and "pickupable" in thing.traits:
                yield f"take {thing.name} from {place}", (Engine._take, (index, place))

    def _moves_holding(self, held: int) -> _Moves:
        thing = self._things[held]
        # The official domain means to allow this for things in view too, but a stray comma disables that branch.
        yield f"examine {thing.name}", (Engine._describe, (held,))
        for receptacle in self._here:
            place = receptacle.name
            if thing.kind in receptacle.accepts and place not in self._closed:
                yield self._phrasing.put.format(o=thing.name, r=place), (Engine._put, (held, place))
            for verb, treatment in TREATMENTS.items():
                if receptacle.kind == treatment.appliance and treatment.needs in thing.traits:
                    yield f"{verb} {thing.name} with {place}", (Engine._treat, (verb, held, place))
        if thing.kind in _KNIVES:
            for index in self._near[self._location]:
                if "sliceable" in self._traits[index]:
                    yield f"slice {self._things[index].name} with {thing.name}", (Engine._slice, (index, thing))

    def _won(self) -> bool:
        objective = self._task.objective
        if objective.lamp:
            holding = self._held is not None and self._things[self._held].kind == objective.kind
            lit = {"toggleable", "istoggled"}
            return holding and any(self._count(objective.target, lit, receptacle) for receptacle in self._here)
        treatment = TREATMENTS[objective.treatment] if objective.treatment else None
        traits = {treatment.needs, treatment.gives} if treatment else set()
        return any(
            self._count(objective.kind, traits, receptacle) >= objective.amount
            for receptacle in self._task.world.receptacles
            if receptacle.kind == objective.target
        )

    def _count(self, kind: str, traits: set[str], receptacle: Receptacle) -> int:
        inside = self._inside[receptacle.name]
        return len([index for index in inside if self._things[index].kind == kind and traits <= self._traits[index]])

    def _go(self, receptacle: Receptacle) -> str:
        self._location = receptacle.location
        return f"{self._phrasing.arrival.format(r=receptacle.name, lend=receptacle.location)} {self._show(receptacle)}"

    def _open(self, receptacle: Receptacle) -> str:
        self._closed.remove(receptacle.name)
        return f"You open the {receptacle.name}. {self._show(receptacle)}"

    def _close(self, receptacle: Receptacle) -> str:
        self._closed.add(receptacle.name)
        return f"You close the {receptacle.name}."

    def _take(self, index: int, place: str) -> str:
        self._held = index
        self._inside[place].remove(index)
        self._taken_from[place].add(index)
        self._near[self._location].discard(index)
        return f"You pick up the {self._things[index].name} from the {place}."

    def _put(self, index: int, place: str) -> str:
        self._held = None
        self._inside[place].add(index)
        self._taken_from[place].discard(index)
        self._near[self._location].add(index)
        return self._phrasing.put_feedback.format(o=self._things[index].name, r=place)

    def _treat(self, verb: Verb, index: int, place: str) -> str:
        treatment = TREATMENTS[verb]
        self._traits[index] = (self._traits[index] | {treatment.gives}) - {treatment.undoes}
        return f"You {verb} the {self._things[index].name} using the {place}."

    def _use(self, index: int) -> str:
        self._traits[index] |= {"istoggled"}
        return f"You turn on the {self._things[index].name}."

    def _slice(self, index: int, knife: Thing) -> str:
        self._traits[index] |= {"issliced"}
        return f"You sliced the {self._things[index].name} with the {knife.name}."

    def _show(self, receptacle: Receptacle) -> str:
        if receptacle.name in self._closed:
            return f"The {receptacle.name} is closed."
        things = _some(self._things[index].name for index in sorted(self._inside[receptacle.name]))
        if receptacle.openable:
            return f"The {receptacle.name} is open. In it, you see {things}."
        return f"On the {receptacle.name}, you see {things}."

    def _describe(self, index: int) -> str:
        thing, traits = self._things[index], self._traits[index]
        if "isreceptacleobject" in traits:
            return f"This is a normal {thing.name}. In it, you see {_some(thing.contents)}."
        return next(text for needed, text in _DESCRIPTIONS if needed <= traits).format(thing.name)

    def _look(self) -> str:
        if not self._here:
            # The official rule lists the receptacles at the agent's location, which here are none.
            return _survey(())
        # Meant for things on the floor, the official rule only matches those moved between receptacles that stand here.
        beside = _some(
            self._things[index].name
            for index in sorted(self._near[self._location])
            for receptacle in self._here
            if index in self._taken_from[receptacle.name]
        )
        facing = _listed([receptacle.name for receptacle in self._here])
        return f"You are facing the {facing}. Next to it, you see {beside}."

    def _inventory(self) -> str:
        if self._held is None:
            return "You are not carrying anything."
        return f"You are carrying: a {self._things[self._held].name}."

    def _help(self) -> str:
        return self._phrasing.help or ""


def _survey(receptacles: Iterable[Receptacle]) -> str:
    names = _some(receptacle.name for receptacle in receptacles)
    return f"You are in the middle of a room. Looking quickly around you, you see {names}."


def _some(names: Iterable[str]) -> str:
    return _listed([f"a {name}" for name in names])


def _listed(items: list[str]) -> str:
    if len(items) < 2:
        return items[0] if items else "nothing"
    return f"{', '.join(items[:-1])}, and {items[-1]}"
