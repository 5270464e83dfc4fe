"""A tiny world for scripted episodes: open a box, take the thing in it, treat it and ship it."""

KINDS = ["mug", "pen", "cup", "hat", "toy", "jar"]
PLAIN = "open take wash press ship"
JAMMED = "open take wash press oil press ship"


class Shed:
    """`jam`: pressing fails until the thing is oiled. `loose`: it can be treated without being taken."""

    def __init__(self, number, *, jam=False, oil_works=True, loose=False, empty=False):
        self.kind = KINDS[number % len(KINDS)]
        self.thing, self.box = f"{self.kind} {number % 5 + 1}", f"box {number % 3 + 1}"
        self.jam, self.oil_works, self.loose, self.empty = jam, oil_works, loose, empty
        self.seen = self.held = False

    def actions(self):
        take = [f"take {self.thing}"] * (self.seen and not self.held)
        treat = [f"{verb} {self.thing}" for verb in ("wash", "oil", "press", "ship")]
        return ["open bin 1", f"open {self.box}", "wait", *take, *treat * (self.held or (self.seen and self.loose))]

    def step(self, verb):
        if verb == "bin":
            return "open bin 1", "Inside bin 1 is nothing."
        if verb == "wait":
            return "wait", "Time passes."
        if verb == "open":
            self.seen = not self.empty
            return f"open {self.box}", f"Inside {self.box} is {'nothing' if self.empty else self.thing}."
        self.held |= verb == "take"
        self.jam &= not (verb == "oil" and self.oil_works)
        jammed = verb == "press" and self.jam
        return f"{verb} {self.thing}", "The machine is jammed." if jammed else f"You {verb} {self.thing}."


def play(team, number, script="", *, agent="a", goal=None, **conditions):
    """An episode that has taken the scripted steps, and is not finished."""
    shed = Shed(number, **conditions)
    goal = f"prepare a {shed.kind} for sale" if goal is None else goal
    episode = team.agent(agent).episode(goal, f"You see bin 1, {shed.box}.", actions=shed.actions())
    for verb in script.split():
        episode.step(*shed.step(verb), actions=shed.actions())
    return episode


def teach(team, script=PLAIN, episodes=12, success=True, **options):
    for number in range(episodes):
        play(team, number, script, **options).finish(success)


def texts(records, kind):
    return [record.text for record in records if record.kind == kind]


def kinds_used(advice):
    return {entry.record.kind for entry in advice.entries}
