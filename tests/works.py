"""Small worlds with one goal each, whose exits name their rooms, and demonstrations that wander in them."""

import random

from recording import START

from memco import Opening, Step, StoredEpisode

ROOMS = ["front office", "store room", "back yard", "long hall"]
PARTS = ["brass gear", "steel axle", "copper pipe", "hinge", "drive belt", "oak panel", "flywheel", "piston"]
JOBS = {"polish": "store room", "weld": "back yard", "paint": "long hall"}
NOTES = {
    "lines": lambda jobs: "Order\n" + "\n".join(f"- {part}: needs {job}ing" for part, job in jobs),
    "clauses": lambda jobs: "It says: " + ", then ".join(f"{job} the {part}" for part, job in jobs) + ".",
    "titles": lambda jobs: " ".join(
        f"To {job}: {', '.join(parts)}." for job in JOBS if (parts := [part for part, each in jobs if each == job])
    ),
}


class Building:
    """Only `hands` things can be carried."""

    def __init__(self, seed, hands=9):
        self.rng, self.hands, self.room, self.won, self.over = random.Random(seed), hands, ROOMS[0], False, False
        self.doors = {room: [] for room in ROOMS}
        for at, room in enumerate(ROOMS[1:], 1):
            self.doors[other := self.rng.choice(ROOMS[:at])].append(room)
            self.doors[room].append(other)
        self.where = {part: self.rng.choice(ROOMS) for part in self.rng.sample(PARTS, 5)}
        self.wanted, self.is_told = list(self.where)[: self.rng.randint(2, 3)], False

    def at(self, spot):
        return [part for part in self.where if self.where[part] == spot]

    def look(self):
        return f"You are in the {self.room}. You see: {', '.join(self.at(self.room)) or 'dust'}."

    def actions(self):
        listed = ["look", "inventory", *[f"walk to {room}" for room in self.doors[self.room]]]
        listed += [f"pick up {part}" for part in self.at(self.room) if len(self.at("hand")) < self.hands]
        return sorted([*listed, *[f"drop {part}" for part in self.at("hand")], *self.tasks()])

    def step(self, action):
        if action.startswith(("pick up", "drop")):
            part = action.removeprefix("pick up ").removeprefix("drop ")
            self.where[part] = self.room if self.where[part] == "hand" else "hand"
            return "Done."
        if action.startswith(("walk", "look")):
            self.room = action.partition(" to ")[2] or self.room
            return self.look()
        return f"You carry: {', '.join(self.at('hand')) or 'nothing'}." if action == "inventory" else self.do(action)

    def end(self, won):
        self.won, self.over = won, True
        return "The day is over."

    def there(self, room, action):
        """The action, or the first step towards its room."""
        first, queue = {self.room: action}, [self.room]
        for each in queue:
            for onward in [onward for onward in self.doors[each] if onward not in first]:
                first[onward] = f"walk to {onward}" if each == self.room else first[each]
                queue.append(onward)
        return first[room]

    def bring(self, part, room, action):
        if self.where[part] == "hand":
            return self.there(room, action)
        is_full = len(self.at("hand")) >= self.hands
        return self.there(self.where[part], f"drop {self.at('hand')[0]}" if is_full else f"pick up {part}")


class Workshop(Building):
    """A job changes no listed action, and a wrong one loses. So does one out of turn, if the note has clauses."""

    def __init__(self, seed, note="lines", hands=9):
        super().__init__(seed, hands)
        self.goal, self.note = f"Complete work order {self.rng.randrange(1000, 9999)}.", note
        self.jobs = [(part, self.rng.choice(list(JOBS))) for part in self.wanted]
        self.left = list(self.jobs)

    def tasks(self):
        jobs = [f"{job} {part}" for job in JOBS if JOBS[job] == self.room for part in self.at("hand")]
        return jobs + ["read docket", "clock out"] * (self.room == ROOMS[0])

    def do(self, action):
        job, _, part = action.partition(" ")
        if job == "read":
            self.is_told = True
            return NOTES[self.note](self.jobs)
        if job == "clock":
            return "There is more to do." if self.left else self.end(won=True)
        if (part, job) not in self.left[: 1 if self.note == "clauses" else None]:
            return self.end(won=False)
        self.left.remove((part, job))
        return f"You {job} the {part}."

    def best(self):
        if not (self.is_told and self.left):
            return self.there(ROOMS[0], "clock out" if self.is_told else "read docket")
        part, job = self.left[0]
        return self.bring(part, JOBS[job], f"{job} {part}")


class Foreman(Building):
    """He asks for one thing at a time."""

    goal = "Help the foreman."

    def tasks(self):
        return ["talk to foreman", *[f"give {part} to foreman" for part in self.at("hand")]] * (self.room == ROOMS[0])

    def do(self, action):
        if action == "talk to foreman":
            self.is_told = True
            return f'"Bring me the {self.wanted[0]}, please."' if self.wanted else self.end(won=True)
        if not (self.is_told and action == f"give {self.wanted[0]} to foreman"):
            return "He shakes his head."
        self.where[self.wanted.pop(0)], self.is_told = "gone", False
        return "He thanks you."

    def best(self):
        if not self.is_told:
            return self.there(ROOMS[0], "talk to foreman")
        return self.bring(self.wanted[0], ROOMS[0], f"give {self.wanted[0]} to foreman")


def demonstration(game, seed, slips=0.0):
    """A share of its steps are taken at random."""
    rng, opening, steps = random.Random(seed), Opening(game.goal, game.look(), tuple(game.actions())), []
    while not game.over and len(steps) < 80:
        action = rng.choice(game.actions()) if rng.random() < slips else game.best()
        steps.append(Step(action, game.step(action), tuple(game.actions())))
    return StoredEpisode(id=str(seed), agent="fitter", at=START, opening=opening, events=tuple(steps), success=game.won)


def play(agent, game):
    """Follows advice alone, and gives all of it."""
    episode, given = agent.episode(game.goal, game.look(), actions=game.actions()), []
    while not game.over and len(given) < 45 and (advice := episode.advise()).action:
        given.append(advice)
        episode.step(advice.action, game.step(advice.action), actions=game.actions())
    return given
