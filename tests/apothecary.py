"""A world whose goal never changes. A ledger says what to fetch and what to do with it, in a shop of locked rooms."""

import random

from recording import START

from memco import Opening, Step, StoredEpisode

GOAL = "Make up today's prescription, as the ledger has it, and ring when it is ready."
ROOMS = ["shop", "stillroom", "loft", "glasshouse", "crypt", "scullery"]
WAYS = {"up": "down", "down": "up", "left": "right", "right": "left", "inward": "outward", "outward": "inward"}
TOOLS = {"copper still": "stillroom", "stone mortar": "shop", "drying rack": "loft"}
TREATMENTS = {"Distil": "copper still", "Pound": "stone mortar", "Wither": "drying rack"}
BOXES = {"oak coffer": "crypt", "tin caddy": "shop"}
TRAIN = ["wolfsbane", "bitter root", "grey moss", "star anise", "nightshade", "white willow bark", "sea holly"]
UNSEEN = ["black hellebore", "mandrake", "marsh mallow leaf", "tansy"]


class Apothecary:
    """A wrong treatment loses. A hatch must be unbolted before the way through it is listed."""

    goal = GOAL

    def __init__(self, seed, herbs=TRAIN):
        rng = random.Random(seed)
        self.room, self.held, self.treated, self.won, self.over = "shop", set(), set(), False, False
        self.ways = {room: {} for room in ROOMS}
        self.hatches = {}
        for at, room in enumerate(ROOMS[1:], 1):
            other = rng.choice(ROOMS[:at])
            way = rng.choice([each for each in WAYS if each not in self.ways[other]])
            self.ways[other][way], self.ways[room][WAYS[way]] = room, other
            if rng.random() < 0.4:
                self.hatches[other, way] = f"{['low', 'iron', 'round', 'creaking', 'narrow'][at - 1]} hatch"
        self.where = {herb: rng.choice([*ROOMS[2:4], *BOXES]) for herb in herbs}
        self.wanted = {herb: rng.choice([*TREATMENTS, None]) for herb in rng.sample(herbs, 2)}
        self.shut = set(BOXES)

    def things(self):
        spots = [self.room, *[box for box in self.boxes() if box not in self.shut]]
        return [herb for herb, spot in self.where.items() if spot in spots and herb not in self.held]

    def boxes(self):
        return [box for box, room in BOXES.items() if room == self.room]

    def tools(self):
        return [tool for tool, room in TOOLS.items() if room == self.room]

    def barred(self):
        return {way: hatch for (room, way), hatch in self.hatches.items() if room == self.room}

    def actions(self):
        listed = ["rest", *[f"walk {way}" for way in self.ways[self.room] if way not in self.barred()]]
        listed += [f"unbolt {hatch}" for hatch in self.barred().values()]
        listed += [f"unlid {box}" for box in self.boxes() if box in self.shut]
        listed += [f"fetch {herb}" for herb in self.things()]
        listed += [f"treat {herb} with {tool}" for herb in self.held - self.treated for tool in self.tools()]
        return sorted(listed + ["consult ledger", "ring bell"] * (self.room == "shop"))

    def look(self):
        things = [*self.tools(), *self.boxes(), *self.barred().values(), *self.things()]
        things += ["ledger", "bell"] * (self.room == "shop")
        ways = ", ".join(way for way in self.ways[self.room] if way not in self.barred())
        return f"This is the {self.room}. It has: {', '.join(things) or 'dust'}. Ways lead {ways or 'nowhere'}."

    def step(self, action):
        if action not in self.actions():
            return "That cannot be done."
        verb, _, name = action.partition(" ")
        return getattr(self, f"_{verb}")(name)

    def _rest(self, _):
        return "Time passes."

    def _walk(self, way):
        self.room = self.ways[self.room][way]
        return self.look()

    def _unbolt(self, hatch):
        self.hatches = {way: each for way, each in self.hatches.items() if each != hatch}
        return f"The {hatch} swings free."

    def _unlid(self, box):
        self.shut.remove(box)
        return f"Inside: {', '.join(herb for herb, spot in self.where.items() if spot == box) or 'dust'}."

    def _fetch(self, herb):
        self.held.add(herb)
        return f"Got {herb}."

    def _treat(self, words):
        herb, tool = words.split(" with ")
        self.treated.add(herb)
        self.over = TREATMENTS.get(self.wanted.get(herb)) != tool
        return "It is ruined." if self.over else f"The {herb} is ready."

    def _consult(self, _):
        wanted = [f" - {herb}" for herb in self.wanted]
        method = [f"{verb} some {herb}." for herb, verb in self.wanted.items() if verb]
        return "\n".join(["Needed:", *wanted, "Method:", *method])

    def _ring(self, _):
        self.over = True
        self.won = all(herb in (self.treated if verb else self.held) for herb, verb in self.wanted.items())
        return "The customer pays." if self.won else "The customer leaves."

    def solution(self):
        """It knows where things are. Each action is to be taken before the next is asked for."""
        yield "consult ledger"
        for herb in self.wanted:
            yield from self._to(BOXES.get(spot := self.where[herb], spot))
            yield from [f"unlid {spot}"] * (spot in self.shut)
            yield f"fetch {herb}"
        for herb, tool in [(herb, TREATMENTS[verb]) for herb, verb in self.wanted.items() if verb]:
            yield from self._to(TOOLS[tool])
            yield f"treat {herb} with {tool}"
        yield from self._to("shop")
        yield "ring bell"

    def _to(self, target):
        paths, queue = {self.room: []}, [self.room]
        for room in queue:
            for way, onward in self.ways[room].items():
                if onward not in paths:
                    paths[onward] = [*paths[room], way]
                    queue.append(onward)
        for way in paths[target]:
            yield from [f"unbolt {hatch}" for each, hatch in self.barred().items() if each == way]
            yield f"walk {way}"


class Museum:
    """Each exhibit belongs in one case, and only the whole is judged. `pays` rewards each that is placed rightly."""

    goal = "Return the loans to display."
    CASES = ("north cabinet", "glass table", "tall vitrine", "plinth")
    KNOWN = ("bronze dagger", "bronze helmet", "clay lamp", "clay jar", "silk fan", "silk glove", "marble bust")

    def __init__(self, seed, exhibits=KNOWN, pays=False):
        rng = random.Random(seed)
        self.homes = {each: self.home(each) for each in rng.sample(exhibits, min(len(exhibits), 3))}
        self.where, self.pays, self.reward = dict.fromkeys(self.homes, "crate"), pays, None
        self.won = self.over = False

    def home(self, exhibit):
        return self.CASES[{"bronze": 0, "clay": 1, "silk": 2}.get(exhibit.split()[0], 3)]

    def actions(self):
        held = [each for each, spot in self.where.items() if spot == "hands"]
        lifts = [f"lift {each}" for each in self.where if each not in held]
        return sorted(lifts + [f"set {each} on {case}" for each in held for case in self.CASES])

    def look(self):
        return f"A hall. Cases: {', '.join(self.CASES)}. Loans: {', '.join(self.where)}."

    def step(self, action):
        verb, _, words = action.partition(" ")
        exhibit, _, case = words.partition(" on ")
        self.where[exhibit] = case or "hands"
        self.reward = float(self.homes[exhibit] == case) if self.pays else None
        self.won = self.over = self.where == self.homes
        return f"You {verb} the {exhibit}."

    def solution(self):
        for exhibit, case in self.homes.items():
            yield from (f"lift {exhibit}", f"set {exhibit} on {case}")


def demonstration(game, id, agent="clerk"):
    opening, steps = Opening(game.goal, game.look(), tuple(game.actions())), []
    for action in game.solution():
        steps.append(Step(action, game.step(action), tuple(game.actions()), reward=getattr(game, "reward", None)))
    assert game.won
    return StoredEpisode(id=str(id), agent=agent, at=START, success=True, opening=opening, events=tuple(steps))


def play(agent, game, budget=40):
    """The advice at each step. It stops when there is none."""
    live, given = agent.episode(game.goal, game.look(), actions=game.actions()), []
    while not game.over and len(given) < budget and (advice := live.advise()).action:
        given.append(advice)
        live.step(advice.action, game.step(advice.action), actions=game.actions(), reward=getattr(game, "reward", None))
    return given
