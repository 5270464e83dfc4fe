"""Phrases: a thing is fetched and worked on, where commands describe their things. Few goals ever come twice."""

from itertools import permutations

from benchmarks.speed.workloads import words
from memco import Opening, Step

HALL = "hall"
FIXTURES = {
    HALL: ["coat stand", "long oak bench"],
    "forge": ["anvil", "water butt"],
    "dye house": ["copper vat", "drying rack"],
    "loft": ["loom", "wool sack"],
    "mill": ["grinding stone", "hopper"],
    "yard": ["pump", "hand cart"],
}
COLOURS = ["grey", "pink", "teal", "brown", "white", "black", "green", "amber"]
TASKS = {
    "Fetch the {} from the {}. Have it beaten flat, then leave it in the {}.": ("forge", "anvil"),
    "Somebody left the {} in the {}. It needs dyeing, and belongs in the {}.": ("dye house", "copper vat"),
    "Look for the {} in the {}, and when it is ground to powder put it in the {}.": ("mill", "grinding stone"),
    "Your job is to wash the {} that lies in the {}. The {} is the place for it.": ("yard", "pump"),
}


def play(number, agent, rng):
    wording, (shop, tool) = rng.choice(list(TASKS.items()))
    thing, crate = f"{rng.choice(COLOURS)} {words.draw(rng, 1)[0]}", f"{rng.choice(COLOURS)} crate"
    here, kept = rng.sample([room for room in FIXTURES if room != HALL], 2)
    where = {thing: kept, crate: HALL}

    def things():
        return [*FIXTURES[here], *[name for name, room in where.items() if room in (here, "hands")]]

    def survey():
        return "\n".join([f"You stand in the {here}.", *[f"  a {name}" for name in things()]])

    def actions():
        exits = [room for room in FIXTURES if room != HALL] if here == HALL else [HALL]
        names = [*things(), here, *exits, "floor"]
        listed = [f"{verb} {name}" for verb in ("study", "tap", "peer at") for name in names]
        listed += [f"{'drop' if where.get(name) == 'hands' else 'lift'} {name}" for name in things()]
        listed += [f"lay {one} upon {other}" for one, other in permutations([*things(), "floor"], 2)]
        return ("survey", *[f"walk to {room}" for room in exits], *listed)

    def do(action, reply=None):
        steps.append(Step(action, reply or f"You {action}.", actions()))

    def walk(target):
        nonlocal here
        for room in dict.fromkeys([HALL, target] if here != target else []):
            here = room
            do(f"walk to {room}", f"You come to the {room}.")

    opening, steps = Opening(wording.format(thing, kept, crate), survey(), actions()), []
    walk(kept)
    do("survey", survey())
    where[thing] = "hands"
    do(f"lift {thing}")
    walk(shop)
    do(f"lay {thing} upon {tool}")
    walk(HALL)
    do(f"lay {thing} upon {crate}")
    return opening, steps
