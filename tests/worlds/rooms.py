"""Worlds of several rooms."""

from worlds.base import World


class Dungeon(World):
    """Compass exits on a 2x3 grid; a fixed goal with no roles; a lever opens the gate."""

    limit = 40
    DIRS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}

    def setup(self):
        cells = [(x, y) for x in range(3) for y in range(2)]
        self.names = dict(
            zip(
                cells,
                self.layout.sample(["crypt", "cellar", "chapel", "armory", "kennel", "forge", "vault", "cistern"], 6),
                strict=False,
            )
        )
        self.pos, self.lever, self.gate = self.r.sample(cells, 3)
        self.goal, self.intro = "Escape!", self.look()

    def exits(self):
        x, y = self.pos
        return {d: (x + i, y + j) for d, (i, j) in self.DIRS.items() if (x + i, y + j) in self.names}

    def look(self):
        extra = {self.lever: " There is a lever here.", self.gate: " There is a gate here."}.get(self.pos, "")
        return f"You are in the {self.names[self.pos]}.{extra} Exits: {', '.join(self.exits())}."

    def table(self):
        t = {f"go {d}": (self.go, c) for d, c in self.exits().items()}
        t |= {"shout": (str, "Only echoes."), "rest": (str, "Time passes.")}
        if self.pos == self.lever and not self.f:
            t["pull lever"] = (self.flag, "open", "Chains rattle far away.")
        if self.pos == self.gate and self.f:
            t["crawl under gate"] = (self.end, True, "Daylight!")
        return t

    def go(self, c):
        self.pos = c
        return self.look()

    def demo(self):
        visits = {self.pos: 1}
        for target, act in ((self.lever, "pull lever"), (self.gate, "crawl under gate")):
            known = target in visits
            while self.pos != target:
                cost = (
                    (lambda c: abs(c[0] - target[0]) + abs(c[1] - target[1])) if known else (lambda c: visits.get(c, 0))
                )
                d, c = min(self.mixed(self.exits().items()), key=lambda e: cost(e[1]))
                visits[c] = visits.get(c, 0) + 1
                yield f"go {d}"
            yield act


class Office(World):
    """'give bob the amber folder'; named rooms off a hallway; both thing and person must be found."""

    limit = 35

    def setup(self):
        self.rooms = self.layout.sample(["mail room", "lounge", "archive", "corner office", "pantry", "studio"], 4)
        self.people = self.layout.sample(["bob", "alice", "carol", "dmitri", "erin", "farid", "gwen"], 3)
        things = self.r.sample([f"{c} {k}" for c in ("amber", "green", "violet") for k in ("folder", "mug")], 4)
        self.at, self.who = self.scatter(things, self.rooms), self.scatter(self.people, self.rooms)
        self.want, self.person, self.here, self.held = self.r.choice(things), self.r.choice(self.people), "hallway", []
        self.goal, self.intro = f"{self.person} needs the {self.want}", self.go("hallway")

    def table(self):
        t = {f"enter the {p}": (self.go, p) for p in (self.rooms if self.here == "hallway" else ["hallway"])}
        t |= {f"grab the {x}": (self.take, x) for x in self.at.get(self.here, [])}
        for p in self.who.get(self.here, []):
            t[f"greet {p}"] = (str, f"{p} nods.")
            t |= {f"give {p} the {x}": (self.give, p, x) for x in self.held}
        return t

    def go(self, p):
        self.here = p
        if p == "hallway":
            return f"[hallway] Doors: {', '.join(self.rooms)}."
        people, items = (", ".join(each[p]) or "none" for each in (self.who, self.at))
        return f"[{p}] People: {people}. Items: {items}. Doors: hallway."

    def take(self, x):
        self.at[self.here].remove(x)
        self.held.append(x)
        return f"You have the {x}."

    def give(self, p, x):
        return self.end(p == self.person and x == self.want, f"{p} walks off with the {x}.")

    def demo(self):
        seen = []
        for where, x in ((self.at, self.want), (self.who, self.person)):
            for p in [p for p in seen if x in where[p]] or self.mixed(p for p in self.rooms if p not in seen):
                if p != self.here:
                    yield from ["enter the hallway"] * (self.here != "hallway") + [f"enter the {p}"]
                seen.append(p)
                if x in where[p]:
                    break
            yield f"grab the {x}" if x == self.want else f"give {x} the {self.want}"


class Doors(World):
    """A tree of six rooms with shut doors; find a thing and carry it back to a named room already passed, or not."""

    limit, line = 45, False

    def setup(self):
        self.rooms = self.layout.sample(
            ["foyer", "gallery", "parlour", "nursery", "scullery", "study", "cellar", "loft", "larder"], 6
        )
        self.near = {p: [] for p in self.rooms}
        for i, p in enumerate(self.rooms[1:], 1):
            q = self.rooms[i - 1 if self.line else self.layout.randrange(max(0, i - 2), i)]
            self.near[p].append(q)
            self.near[q].append(p)
        things = ["violin", "kettle", "globe", "lantern", "teapot"]
        self.at, self.want = self.scatter(things, self.rooms[1:]), self.r.choice(things)
        self.dest = self.r.choice([p for p in self.rooms if self.want not in self.at.get(p, [])])
        self.at[self.rooms[0]], self.held = [], []
        self.goal, self.intro = f"Carry the {self.want} to the {self.dest}", self.go(self.rooms[0])

    def table(self):
        t = {}
        for p in self.near[self.here]:
            door = frozenset((p, self.here))
            t |= (
                {f"enter {p}": (self.go, p)}
                if door in self.f
                else {f"open door to {p}": (self.flag, door, f"The door to {p} swings open.")}
            )
        t |= {f"take {x}": (self.take, x) for x in self.at[self.here]}
        return t | {f"leave {x} in {self.here}": (self.drop, x) for x in self.held}

    def go(self, p):
        self.here = p
        things = ", ".join(self.at[p]) or "nothing"
        return f"You are in the {p}. You see {things}. Doors lead to {', '.join(self.near[p])}."

    def take(self, x):
        self.at[self.here].remove(x)
        self.held.append(x)
        return f"You take the {x}."

    def drop(self, x):
        self.held.remove(x)
        self.at[self.here].append(x)
        return (
            self.end(True, f"You leave the {x}.") if (x, self.here) == (self.want, self.dest) else f"You leave the {x}."
        )

    def demo(self):
        seen = {self.here}

        def walk(wanted):
            paths = [[self.here]]
            for path in paths:
                if wanted(path[-1]):
                    break
                if path[-1] in seen:
                    paths += [[*path, p] for p in self.mixed(self.near[path[-1]]) if p not in path]
            for p in path[1:]:
                if frozenset((p, self.here)) not in self.f:
                    yield f"open door to {p}"
                yield f"enter {p}"
                seen.add(p)

        while self.want not in self.at[self.here]:
            yield from walk(lambda p: p not in seen)
        yield f"take {self.want}"
        while self.here != self.dest:
            known = any(self.dest in self.near[p] for p in seen)
            yield from walk(lambda p: p == self.dest if known else p not in seen)
        yield f"leave {self.want} in {self.dest}"
