"""Worlds that differ in what a task takes."""

from worlds.base import World


class Warehouse(World):
    """'crate 7'; hidden behind search; 'pick up X'; a scanner that the goal does not mention."""

    def setup(self):
        kinds = ["valve", "gasket", "bearing", "piston", "nozzle", "spring"]
        self.places = [f"crate {n}" for n in self.layout.sample(range(1, 30), 5)]
        self.trucks = [f"{k} {self.layout.randint(1, 9)}" for k in ("truck", "van")]
        self.desk = f"desk {self.layout.randint(1, 9)}"
        items = [f"{k} {self.r.randint(1, 9)}" for k in kinds]
        self.at = self.scatter(items, self.places) | {self.desk: ["scanner 1"]}
        self.want, self.dest = self.r.choice(items), self.r.choice(self.trucks)
        self.here, self.held = None, []
        self.goal = f"Ship a {self.want.split()[0]} by {self.dest.split()[0]}."
        self.intro = f"The warehouse has {', '.join([*self.at, *self.trucks])}."

    def table(self):
        t = {f"walk to {p}": (self.walk, p) for p in [*self.at, *self.trucks] if p != self.here}
        t |= {f"pick up {x}": (self.take, x) for x in self.at.get(self.here, [])}
        for x in self.held:
            if x != "scanner 1":
                if "scanner 1" in self.held:
                    t[f"scan {x} with scanner 1"] = (self.flag, x, f"Beep. {x} is registered.")
                if self.here in self.trucks:
                    t[f"load {x} onto {self.here}"] = (self.load, x)
        return t

    def walk(self, p):
        self.here = p
        return f"You are at {p}. It holds {', '.join(self.at.get(p, [])) or 'nothing'}."

    def take(self, x):
        self.at[self.here].remove(x)
        self.held.append(x)
        return f"You now carry {x}."

    def load(self, x):
        self.held.remove(x)
        if x == self.want:
            return self.end(x in self.f and self.here == self.dest, f"You load {x}.")
        return f"You load {x}."

    def demo(self):
        for p in self.mixed(self.places):
            yield f"walk to {p}"
            if self.want in self.at[p]:
                break
        yield from [
            f"pick up {self.want}",
            f"walk to {self.desk}",
            "pick up scanner 1",
            f"scan {self.want} with scanner 1",
            f"walk to {self.dest}",
            f"load {self.want} onto {self.dest}",
        ]


class Manor(World):
    """'old oak chest'; articles; prose; a hidden key for a lock."""

    def setup(self):
        self.places = self.layout.sample(
            [
                "old oak chest",
                "dusty velvet sofa",
                "tall pine wardrobe",
                "cracked blue vase",
                "low marble table",
                "worn leather trunk",
                "narrow writing desk",
            ],
            5,
        )
        self.loot = self.r.sample(
            ["silver locket", "ruby ring", "faded map", "ivory comb", "gold watch", "jade cat"], 3
        )
        self.at = self.scatter(["small brass key", "candle stub", "torn glove"], self.places)
        self.want, self.seen, self.held = self.r.choice(self.loot), [], []
        self.goal = f"Recover the {self.want} from the iron safe"
        self.intro = "A gloomy study. You notice " + ", ".join(f"the {p}" for p in self.places) + " and the iron safe."

    def table(self):
        t = {f"search the {p}": (self.search, p) for p in self.places}
        t |= {f"take the {x}": (self.take, x) for x in self.seen if x not in self.held}
        if "small brass key" in self.held and "unlocked" not in self.f:
            t["unlock the iron safe with the small brass key"] = (self.flag, "unlocked", "The lock clicks.")
        if "open" not in self.f:
            t["open the iron safe"] = (self.open,)
        return t

    def search(self, p):
        self.seen += [x for x in self.at[p] if x not in self.seen]
        left = [x for x in self.at[p] if x not in self.held]
        return f"Rummaging in the {p}, you find " + (" and ".join(f"a {x}" for x in left) or "only dust") + "."

    def open(self):
        if "unlocked" not in self.f:
            return "It is locked."
        self.seen += self.loot
        return self.flag("open", "The door swings wide, revealing " + ", ".join(f"a {x}" for x in self.loot) + ".")

    def take(self, x):
        self.held.append(x)
        return self.end(True, "Taken.") if x == self.want else "Taken."

    def demo(self):
        if self.r.random() < 0.3:
            yield "open the iron safe"
        for p in self.mixed(self.places):
            yield f"search the {p}"
            if "small brass key" in self.seen:
                break
        yield from [
            "take the small brass key",
            "unlock the iron safe with the small brass key",
            "open the iron safe",
            f"take the {self.want}",
        ]


class Lab(World):
    """Single words; three objects; all visible; 'turn X on'; terse 'Done.'"""

    limit = 15

    def setup(self):
        self.stock = self.layout.sample(
            ["ethanol", "acetone", "glycerol", "saline", "iodine", "borax", "starch", "pectin", "urea"], 6
        )
        self.want, self.mix = self.r.sample(self.stock, 3), []
        self.goal = "make a solution of {}, {} and {}".format(*self.want)
        self.intro = f"bench: {' | '.join(self.stock)} | flask | stirrer | lamp"

    def table(self):
        t = {f"pour {x} into flask": (self.pour, x) for x in self.stock if x not in self.mix}
        t |= {f"turn {m} {'off' if m in self.f else 'on'}": (self.toggle, m) for m in ("stirrer", "lamp")}
        return t | ({"seal flask": (self.seal,)} if self.mix else {})

    def pour(self, x):
        self.mix.append(x)
        self.f.discard("stirred")
        return "Done."

    def toggle(self, m):
        self.f ^= {m}
        return self.flag("stirred", "Done.") if m == "stirrer" and m in self.f else "Done."

    def seal(self):
        return self.end(set(self.mix) == set(self.want) and self.f & {"stirred", "stirrer"}, "Done.")

    def demo(self):
        yield from (f"pour {x} into flask" for x in self.mixed(self.want))
        yield from ["turn stirrer on", "seal flask"]


class Smithy(World):
    """A chain of three preconditions that the goal does not name (coal, loaded, lit), seen in the action list."""

    limit = 25

    def setup(self):
        self.bins = [f"{k} bin" for k in self.layout.sample(["north", "south", "east", "west", "corner", "upper"], 4)]
        metals = ["copper", "tin", "iron", "silver", "zinc"]
        self.at = self.scatter([*metals, "coal", "sand"], self.bins)
        self.want, self.shape = self.r.choice(metals), self.r.choice(["bell", "hinge", "nail", "buckle"])
        self.metals, self.here, self.held = metals, None, []
        self.goal, self.intro = (
            f"Cast a {self.shape} out of {self.want}",
            f"A cold furnace. Storage: {', '.join(self.bins)}.",
        )

    def table(self):
        t = {f"check {b}": (self.check, b) for b in self.bins if b != self.here} | {"sweep": (str, "Dust flies.")}
        t |= {f"fetch {x}": (self.take, x) for x in self.at.get(self.here, [])}
        if "coal" in self.held and "loaded" not in self.f:
            t["shovel coal into furnace"] = (self.flag, "loaded", "The grate is full.")
        if "loaded" in self.f and "lit" not in self.f:
            t["light furnace"] = (self.flag, "lit", "It roars.")
        for x in self.held:
            if x in self.f:
                t |= {
                    f"pour {x} into {s} mould": (self.end, (x, s) == (self.want, self.shape), "It sets.")
                    for s in ("bell", "hinge", "nail", "buckle")
                }
            elif x in self.metals and "lit" in self.f:
                t[f"melt {x}"] = (self.flag, x, f"The {x} runs.")
        return t

    def check(self, b):
        self.here = b
        return f"In the {b}: {', '.join(self.at[b]) or 'nothing'}."

    def take(self, x):
        self.at[self.here].remove(x)
        self.held.append(x)
        return f"Got {x}."

    def demo(self):
        for b in self.mixed(self.bins):
            yield f"check {b}"
            yield from [f"fetch {x}" for x in self.at[b] if x in ("coal", self.want)]
            if len(self.held) == 2:
                break
        yield from [
            "shovel coal into furnace",
            "light furnace",
            f"melt {self.want}",
            f"pour {self.want} into {self.shape} mould",
        ]


class Joinery(World):
    """Two tasks with the same verbs in different order; the goals have the same words too, in different order."""

    limit = 10
    GOALS = ["paint and then sand the {}", "sand and then paint the {}"]

    def setup(self):
        self.things = self.layout.sample(["stool", "bench", "frame", "shutter", "crate", "ladder", "tray", "easel"], 5)
        self.want, k, self.log = self.r.choice(self.things), self.r.randrange(2), []
        self.plan, self.goal = [["paint", "sand"], ["sand", "paint"]][k], self.GOALS[k].format(self.want)
        self.intro = f"Waiting in the shop: {', '.join(self.things)}."

    def table(self):
        t = {f"{v} {x}": (self.work, v, x) for x in self.things for v in ("paint", "sand", "oil")}
        return t | {f"hand over {x}": (self.hand, x) for x in self.things}

    def work(self, v, x):
        self.log.append((v, x))
        return f"You {v} the {x}."

    def hand(self, x):
        return self.end(x == self.want and [v for v, y in self.log if y == x] == self.plan, "The customer takes it.")

    def demo(self):
        plan = self.plan[::-1] if self.r.random() < 0.1 else self.plan
        yield from (f"{v} {self.want}" for v in [*plan, "hand over"])


class Porter(World):
    """One hand; 70% of episodes start with a wrong thing in it."""

    limit = 20

    def setup(self):
        self.racks = [f"rack {n}" for n in self.layout.sample(range(1, 9), 4)]
        self.people = self.layout.sample(["nurse", "surgeon", "chemist", "midwife", "dentist"], 3)
        things = self.mixed(["splint", "syringe", "bandage", "chart", "gown", "stethoscope", "scalpel"])
        self.held = things.pop() if self.r.random() < 0.7 else None
        self.at, self.want, self.to, self.here = (
            self.scatter(things, self.racks),
            self.r.choice(things),
            self.r.choice(self.people),
            None,
        )
        self.goal = f"Bring the {self.want} to the {self.to}"
        self.intro = f"The ward: {', '.join(self.racks + self.people)}. You are holding {self.held or 'nothing'}."

    def table(self):
        t = {f"approach {p}": (self.go, p) for p in self.racks + self.people if p != self.here}
        if not self.held:
            t |= {f"lift {x}": (self.take, x) for x in self.at.get(self.here, [])}
        elif self.here in self.racks:
            t[f"put down {self.held}"] = (self.drop,)
        elif self.here:
            t[f"hand {self.held} to {self.here}"] = (self.give,)
        return t

    def go(self, p):
        self.here = p
        return f"On {p}: {', '.join(self.at[p]) or 'nothing'}." if p in self.at else f"The {p} looks up."

    def take(self, x):
        self.at[self.here].remove(x)
        self.held = x
        return f"You are holding {x}."

    def drop(self):
        self.at[self.here].append(self.held)
        x, self.held = self.held, None
        return f"You leave {x} on {self.here}."

    def give(self):
        return self.end(True, "Thanks.") if (self.held, self.here) == (self.want, self.to) else "Not for me."

    def demo(self):
        for p in self.mixed(self.racks):
            yield f"approach {p}"
            if self.want in self.at[p]:
                break
        if self.held:
            yield f"put down {self.held}"
        yield from [f"lift {self.want}", f"approach {self.to}", f"hand {self.want} to {self.to}"]


class Attic(World):
    """The thing is in a pouch in a box in a trunk, or less deep; a container is listed once it is seen."""

    limit = 22

    def setup(self):
        self.top = [f"trunk {n}" for n in self.layout.sample(range(1, 9), 3)]
        boxes, pouches = ([f"{k} {n}" for n in self.r.sample(range(1, 9), m)] for k, m in (("box", 4), ("pouch", 3)))
        things = ["medal", "thimble", "brooch", "compass", "whistle", "locket"]
        self.at = {p: [] for p in self.top + boxes + pouches}
        for xs, ps in ((boxes, self.top), (pouches, boxes), (things, boxes + pouches * 2)):
            for x in xs:
                self.at[self.r.choice(ps)].append(x)
        self.want, self.seen, self.held = self.r.choice(things), dict.fromkeys(self.top), []
        self.goal, self.intro = f"Find the {self.want} and polish it", f"Under the eaves: {', '.join(self.top)}."

    def table(self):
        t = {f"polish {x}": (self.end, x == self.want, "It gleams; the polish is used up.") for x in self.held}
        for x, p in self.seen.items():
            if x in self.at:
                t[f"{'shut' if x in self.f else 'open'} {x}"] = (self.toggle, x)
            elif x not in self.held and p in self.f:
                t[f"remove {x} from {p}"] = (self.take, x)
        return t

    def toggle(self, p):
        self.f ^= {p}
        self.seen |= dict.fromkeys(self.at[p], p)
        return f"Inside {p}: {', '.join(self.at[p]) or 'nothing'}." if p in self.f else f"You shut {p}."

    def take(self, x):
        self.at[self.seen[x]].remove(x)
        self.held.append(x)
        return f"You have the {x}."

    def demo(self):
        todo = self.mixed(self.top)
        while self.want not in self.seen:
            yield f"open {(p := todo.pop())}"
            todo += self.mixed(x for x in self.at[p] if x in self.at)
        yield from [f"remove {self.want} from {p}", f"polish {self.want}"]


class Kiosk(World):
    """Three actions, one goal, three episodes in all by one agent."""

    demos, sites, limit = 3, 1, 4

    def setup(self):
        self.goal, self.intro = "Get a ticket", "A ticket machine hums."

    def table(self):
        return {
            "pull handle": (self.pull,),
            "press button": (self.press,),
            "insert coin": (self.flag, "paid", "Clink."),
        }

    def press(self):
        return self.flag("printed", "Whirr.") if "paid" in self.f else "Beep."

    def pull(self):
        return self.end("printed" in self.f, "Clunk.")

    def demo(self):
        yield from ["insert coin", "press button", "pull handle"]


class Laundry(World):
    """A teacher like a model: thoughts, invalid commands, undoing, and 30% failures of three sorts."""

    limit, messy = 22, True

    def setup(self):
        self.baskets = [f"basket {n}" for n in self.layout.sample(range(1, 9), 4)]
        self.things = [
            f"{k} {self.r.randint(1, 3)}" for k in ["shirt", "scarf", "jacket", "blouse", "apron", "sweater"]
        ]
        self.at, self.want = self.scatter(self.things, self.baskets), self.r.choice(self.things)
        self.dest, self.here, self.held, self.n = self.r.choice(["wardrobe 1", "rail 1"]), None, None, 0
        self.places = [*self.baskets, "washer 1", "dryer 1", "wardrobe 1", "rail 1"]
        self.goal = f"Launder the {self.want.split()[0]} and hang it in the {self.dest.split()[0]}."
        self.intro = f"The laundry has {', '.join(self.places)}."

    def table(self):
        t, x = (
            {f"go to {p}": (self.go, p) for p in self.places if p != self.here} | {"look": (str, "A steamy room.")},
            self.held,
        )
        if not x:
            return t | {f"take {y} from {self.here}": (self.take, y) for y in self.at.get(self.here, [])}
        if self.here in self.baskets:
            t[f"drop {x} into {self.here}"] = (self.drop,)
        elif self.here == "washer 1":
            t[f"wash {x} in washer 1"] = (self.flag, ("wet", x), f"You wash {x}.")
        elif self.here == "dryer 1":
            t[f"dry {x} in dryer 1"] = (self.flag, ("dry" if ("wet", x) in self.f else "", x), f"You dry {x}.")
        else:
            t[f"hang {x} in {self.here}"] = (
                self.end,
                (x, self.here) == (self.want, self.dest) and ("dry", x) in self.f,
                f"You hang {x}.",
            )
        return t

    def step(self, action):
        self.n += 1
        self.done = self.n >= 50
        return "OK." if action.startswith("think:") else super().step(action)

    def go(self, p):
        self.here = p
        return f"You are at {p}. It holds {', '.join(self.at.get(p, [])) or 'nothing'}."

    def take(self, x):
        self.at[self.here].remove(x)
        self.held = x
        return f"You take {x}."

    def drop(self):
        self.at[self.here].append(self.held)
        x, self.held = self.held, None
        return f"You drop {x}."

    def plan(self):
        r = self.r
        fail = r.choice(["thing", "wash", "dry", "loop"]) if self.messy and r.random() < 0.3 else None
        x = r.choice([y for y in self.things if y != self.want]) if fail == "thing" else self.want
        for p in self.mixed(self.baskets):
            yield f"go to {p}"
            if self.messy and self.at[p] and r.random() < 0.3:
                y = r.choice(self.at[p])
                yield from [
                    f"take {y} from {p}",
                    f"think: Wait, I should check whether {y} is right.",
                    f"drop {y} into {p}",
                ]
            if x in self.at[p]:
                break
        yield f"take {x} from {p}"
        while fail == "loop":
            yield from ["go to washer 1", f"put {x} in washer 1", "start washer 1", "go to dryer 1"]
        for verb, m in (("wash", "washer 1"), ("dry", "dryer 1")):
            if fail != verb:
                yield from [f"go to {m}", f"{verb} {x} in {m}"]
        yield from [f"go to {self.dest}", f"hang {x} in {self.dest}"]

    def demo(self):
        r, kind = self.r, self.want.split()[0]
        if self.messy:
            yield f"think: I need to find a {kind}, wash it, dry it, then hang it in {self.dest.split()[0]}."
        for a in self.plan():
            if self.messy and r.random() < 0.25:
                yield r.choice(
                    [
                        f"think: Next, I need to {a}.",
                        f"think: Now I should {a} so the {kind} gets done.",
                        "think: Let me keep going.",
                    ]
                )
            if self.messy and r.random() < 0.2:
                yield r.choice(
                    [
                        f"Action: {a}",
                        a.rsplit(" ", 1)[0],
                        f"launder {kind}",
                        f"open {self.here or 'door'}",
                        f"grab the {kind}",
                        "look",
                    ]
                )
            yield a
