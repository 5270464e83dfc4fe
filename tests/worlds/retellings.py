"""The generated rooms, told in other words."""

import random
import re

from memco.bench.alfworld.household import LAMP, LAYOUTS
from memco.bench.alfworld.lessons import GeneratedRoom
from worlds.base import World

ROOMS = ["kitchen", "living", "bedroom", "bathroom"]
KINDS = {LAMP} | {k for lay in LAYOUTS.values() for k in (*lay.furniture, *lay.things)}
KIND = re.compile(rf"\b({'|'.join(KINDS)})\b(?: (\d+))?")


SPLIT = {
    w.replace(" ", ""): w
    for w in [
        "desk lamp",
        "toilet paper",
        "coffee table",
        "coffee machine",
        "side table",
        "dining table",
        "garbage can",
        "stove burner",
        "sink basin",
        "bathtub basin",
        "towel holder",
        "tv stand",
        "soap bar",
        "soap bottle",
        "spray bottle",
        "salt shaker",
        "credit card",
        "key chain",
        "remote control",
        "alarm clock",
        "cell phone",
        "counter top",
    ]
} | {"dresser": "drawer unit", "pillow": "bed pillow"}


class Household(World):
    """Four agents, a room type and five scenes each; site 9 is any room type in a new scene."""

    demos, sites, words = 60, 4, {}

    def __init__(self, seed, site):
        self.r = r = random.Random(f"alf/{seed}")
        room, scene = (ROOMS[site], r.randrange(5)) if site < 4 else (r.choice(ROOMS), r.randrange(100, 200))
        self.scene = f"{room}{scene}"
        self.game, self.teacher, _ = GeneratedRoom(room, scene, r.randrange(10**9)).begin(0, 99)
        self.turn, self.n, self.done, self.won = self.game.reset(), 0, False, False
        self.goal = self.names(self.game.goal)
        self.intro = self.show()

    def name(self, kind, n):
        return f"{kind} {n}"

    def names(self, text):
        def one(m):
            kind = self.words.get(m[1], m[1])
            return self.name(kind, int(m[2])) if m[2] else kind

        return KIND.sub(one, text)

    def command(self, a):
        return a

    def style(self, obs):
        return obs

    def order(self, actions):
        return actions

    def show(self):
        self.map = {self.names(self.command(a)): a for a in self.order(self.turn.actions)}
        assert len(self.map) == len(self.turn.actions)
        return self.style(self.names(self.turn.observation))

    def moves(self):
        return list(self.map)

    def step(self, action):
        self.turn, self.n = self.game.step(self.map.get(action, "?")), self.n + 1
        self.done = self.won = self.turn.won
        return self.show()

    def demo(self):
        while True:
            yield self.names(self.command(self.teacher.act(self.turn)))


class Colour(Household):
    """'blue mug': no numbers at all; the colours differ by scene and kind."""

    def name(self, kind, n):
        colours = ["blue", "red", "green", "white", "black", "grey", "brown", "yellow", "pink", "orange"]
        return f"{random.Random(self.scene + kind).sample(colours, 10)[n - 1]} {kind}"


class Compound(Household):
    """'coffee table no. 3'; one kind's name within another's, as in desk and desk lamp."""

    words = SPLIT

    def name(self, kind, n):
        return f"{kind} no. {n}"


class Phrases(Household):
    """Articles, other verbs, other argument orders; three commands begin with 'use the'."""

    RULES = [
        (r"go to (.+)", r"walk over to the \1"),
        (r"take (.+) from (.+)", r"from the \2 pick up the \1"),
        (r"move (.+) to (.+)", r"set the \1 down on the \2"),
        (r"clean (.+) with (.+)", r"use the \2 to wash the \1"),
        (r"heat (.+) with (.+)", r"use the \2 to warm the \1 up"),
        (r"cool (.+) with (.+)", r"use the \2 to chill the \1"),
        (r"slice (.+) with (.+)", r"with the \2 cut the \1"),
        (r"use (.+)", r"switch the \1 on"),
        (r"open (.+)", r"pull the \1 open"),
        (r"close (.+)", r"push the \1 shut"),
        (r"examine (.+)", r"take a look at the \1"),
        ("look", "take a look around"),
        ("inventory", "check the pockets"),
    ]

    def command(self, a):
        return next((m.expand(new) for old, new in self.RULES if (m := re.fullmatch(old, a))), a)


class Hud(Household):
    """A status display: the goal, a step counter and a clock in every observation; other prose; shuffled actions."""

    def order(self, actions):
        return self.mixed(actions)

    def style(self, obs):
        for old, new in [
            (r"You are in the middle.*you see ", "Furniture:\n- "),
            (r"You arrive at (\w+ \d+)\. ", r"Location: \1\n"),
            (r"You open the (\w+ \d+)\. ", r"Opened: \1\n"),
            (r"The \w+ \d+ is closed", "(shut)"),
            (r"(On the \w+ \d+|The \w+ \d+ is open\. In it), you see ", "Contents:\n- "),
            (r", (and )?", "\n- "),
            (r"- a ", "- "),
            (r"You pick up the (\w+ \d+).*", r"Holding: \1"),
            (r"You (move|heat|cool|clean|turn).*", "OK"),
            (r"\.$", ""),
        ]:
            obs = re.sub(old, new, obs)
        t = self.t = getattr(self, "t", random.Random(self.goal).randrange(400, 1000)) + 3
        obs = f"[step {self.n} | time {t // 60:02}:{t % 60:02}] {obs}"
        obs += f"\nYour task is to: {self.goal}"
        return obs


class BarePhrases(Phrases):
    RULES = tuple((old, new.replace("the ", "")) for old, new in Phrases.RULES)
