"""A world whose commands describe their things. It takes some commands that it does not list."""

import itertools
import random
import re

import memco

DOORS = {
    "porch": ["gallery"],
    "gallery": ["porch", "press room", "cellar", "attic"],
    "press room": ["gallery", "yard"],
    "yard": ["press room"],
    "cellar": ["gallery"],
    "attic": ["gallery"],
}
FIXTURES = {
    "porch": ["mat", "bell rope", "umbrella stand"],
    "gallery": ["portrait", "long bench", "lamp"],
    "press room": ["scale", "screw press", "glue pot", "rag"],
    "yard": ["pump", "cart", "wood pile"],
    "cellar": ["barrel", "coal heap", "ladder"],
    "attic": ["trunk", "old mirror", "rafter"],
}
COLOURS = ["grey", "pink", "teal", "brown"]
TRAIN = ["atlas", "hymn book", "ledger", "sketch pad"]
UNSEEN = ["almanac", "stamp album"]


class Bindery:
    """`sort`: weigh a book and file it by its weight. `bind`: glue and press it. Any other ending loses."""

    def __init__(self, seed, task="sort", books=TRAIN):
        rng = random.Random(seed)
        self.task, self.book, self.weight, self.limit = (
            task,
            rng.choice(books),
            rng.randrange(1, 99),
            rng.choice([35, 60]),
        )
        self.room, self.shelved = rng.choice(sorted(DOORS)), rng.choice(["attic", "cellar", "porch"])
        self.heavy, self.light = (f"{colour} crate" for colour in rng.sample(COLOURS, 2))
        self.thread = f"{rng.choice(COLOURS)} thread"
        self.where = {thing: room for room, things in FIXTURES.items() for thing in things}
        self.where |= {self.book: self.shelved, self.heavy: "yard", self.light: "yard", self.thread: "press room"}
        self.unbarred, self.tied, self.won, self.over = set(), False, False, False

    @property
    def goal(self):
        where = f"Fetch the {self.book}, last seen in the {self.shelved}."
        if self.task == "bind":
            return f"{where} Its pages are loose, so have it sewn and pressed until it is as good as new."
        return (
            f"{where} If it is over {self.limit} ounces it belongs in the {self.heavy}, otherwise in the {self.light}."
        )

    def things(self):
        return [thing for thing, room in self.where.items() if room in (self.room, "hands")]

    def actions(self):
        gates = [f"gate to {room}" for room in DOORS[self.room]]
        names = [
            *self.things(),
            *gates,
            self.room,
            *DOORS[self.room],
            "floor",
            "ceiling",
            "left hand",
            "right hand",
            "dust",
            "my shadow",
            "far wall",
        ]
        listed = ["survey", "rest", *[f"{verb} {name}" for verb in ("study", "tap", "peer at") for name in names]]
        for room in DOORS[self.room]:
            listed.append(
                f"walk to {room}" if frozenset([room, self.room]) in self.unbarred else f"unbar gate to {room}"
            )
        listed += [f"{'drop' if self.where[thing] == 'hands' else 'lift'} {thing}" for thing in self.things()]
        listed += [f"tie {one} with {other}" for one, other in itertools.permutations(names, 2)]
        return listed + [f"lay {one} upon {other}" for one, other in itertools.permutations(self.things(), 2)]

    def survey(self):
        return "\n".join([f"You stand in the {self.room}.", *[f"  a {thing}" for thing in self.things()]])

    def step(self, action):
        action = action.replace("grab", "lift").replace(" in my hands", "")
        if action not in self.actions():
            return "Pardon?"
        if room := re.fullmatch("unbar gate to (.+)", action):
            self.unbarred.add(frozenset([room[1], self.room]))
            return "The gate swings."
        if room := re.fullmatch("walk to (.+)", action):
            self.room = room[1]
            return f"You come to the {self.room}."
        if thing := re.fullmatch("(lift|drop) (.+)", action):
            self.where[thing[2]] = "hands" if thing[1] == "lift" else self.room
        self.tied |= action == f"tie {self.book} with {self.thread}"
        if action == f"lay {self.book} upon scale":
            return f"The scale shows {self.weight} ounces."
        if action.startswith(f"lay {self.book} upon") and action.endswith(("crate", "press")):
            self.over, self.won = True, action == self.ending() and (self.tied or self.task == "sort")
        return self.survey() if action == "survey" else f"You {action}."

    def ending(self):
        target = "screw press" if self.task == "bind" else self.heavy if self.weight > self.limit else self.light
        return f"lay {self.book} upon {target}"

    def route(self, target, path=()):
        here = path[-1] if path else self.room
        onward = (self.route(target, (*path, room)) for room in DOORS[here] if room not in (*path, self.room))
        return path if here == target else next((found for found in onward if found is not None), None)

    def walk(self, target):
        for room in self.route(target):
            yield from [f"unbar gate to {room}", f"walk to {room}"][frozenset([room, self.room]) in self.unbarred :]

    def solution(self):
        """It strays into the cellar first, and types some commands in its own way."""
        yield from self.walk("cellar")
        yield from self.walk(self.shelved)
        yield from ["survey", f"grab {self.book}"]
        yield from self.walk("press room")
        if self.task == "bind":
            yield f"tie {self.book} in my hands with {self.thread}"
        else:
            yield f"lay {self.book} in my hands upon scale"
            yield from self.walk("yard")
        yield self.ending()


def play(agent, world, policy=None, steps=30, **options):
    """Follows advice, unless a policy gives the actions. Returns the unfinished episode and the advice on the way."""
    episode, given = agent.episode(world.goal, world.survey(), actions=world.actions(), **options), []
    while not world.over and len(given) < steps:
        given.append(advice := episode.advise())
        assert advice.action is None or advice.action in world.actions()
        if (action := policy(advice) if policy else advice.action) is None:
            break
        episode.step(action, world.step(action), actions=world.actions())
    return episode, given


def demonstrate(agent, world, **options):
    solution = world.solution()
    episode, _ = play(agent, world, lambda _: next(solution), **options)
    assert world.won
    episode.finish(True)


def taught(team: memco.Team, episodes=10):
    for seed in range(episodes):
        for task in ("sort", "bind"):
            demonstrate(team.agent("binder"), Bindery(seed, task), id=f"{task}-{seed}")
    return team
