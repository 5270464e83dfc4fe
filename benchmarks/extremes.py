"""How the cost of one episode grows with its steps, its lists of actions and its texts: `extremes.py [PATTERN...]`.

Each shape is played at full size and at a quarter: in an empty store, in one that has learned its small version, and
again once the large episode is stored. Times are CPU seconds. `x` is the growth for each doubling, so 2 is linear.
"""

import json
import random
import re
import sys
from collections import Counter
from itertools import count, product
from time import process_time

import memco
from memco import Opening, Step, ToolCall
from memco.reading import CallReader, FactsReader, PhraseReader, ToolReader
from memco.reading.text import TextReader

STEPS, ACTIONS, CHARACTERS = 1000, 10_000, 1_000_000
SMALL = {STEPS: 12, ACTIONS: 24, CHARACTERS: 200}
LESSONS = 6
WORDS = ["".join(each) for each in product("bdgklmnprstv", "aeiou", "bdgklmnprstv", "aeiou", "lnr")]
random.Random(0).shuffle(WORDS)
GOAL = f"put a {WORDS[0]} on the {WORDS[1]}"


def fill(size, piece, joint=" "):
    pieces, length = [], 0
    while length < size:
        pieces.append(piece())
        length += len(pieces[-1]) + len(joint)
    return joint.join(pieces)


def numbered(rng, kinds=40, numbers=9):
    return f"{rng.choice(WORDS[:kinds])} {rng.randint(1, numbers)}"


def described(rng):
    return " ".join(rng.sample(WORDS[:60], rng.randint(1, 4)))


def nested(size):
    return '{"a": [' * (size // 9) + "1" + "]}" * (size // 9)


TEXTS = {
    "prose": lambda n, r: fill(n, lambda: " ".join(r.choices(WORDS[:3000], k=12)).capitalize() + "."),
    "names": lambda n, r: "You see " + fill(n, lambda: f"a {numbered(r, 500, 999)}", ", ") + ".",
    "token": lambda n, r: "a" * n,
    "repeats": lambda n, r: fill(n, lambda: f"a {WORDS[0]} 1"),
    "marks": lambda n, r: "".join(r.choices("([{'\"-:.,! \n", k=n)),
    "blanks": lambda n, r: "not (" + " " * n + "a",
    "json": lambda n, r: json.dumps([{"id": f"A-{r.randrange(10**6)}", "is": r.choice(WORDS)} for _ in range(n // 35)]),
    "nested": lambda n, r: nested(n),
    "facts": lambda n, r: fill(n, lambda: f"({r.choice(WORDS[:5])} {r.choice(WORDS)} {r.choice(WORDS)})"),
    "unspaced": lambda n, r: "".join([chr(r.randrange(0x4E00, 0x5200)) for _ in range(n // 3)]),
}
COMMANDS = {
    "numbered": lambda r, n: f"take {numbered(r, 40, 30)} from {numbered(r)}",
    "places": lambda r, n: f"go to {numbered(r, 40, n)}",
    "described": lambda r, n: f"{r.choice(['move', 'pour', 'tie'])} {described(r)} to {described(r)}",
    "templates": lambda r, n: f"{r.choice(WORDS)} {numbered(r)} {r.choice(WORDS)}",
    "sentences": lambda r, n: " ".join(r.choices(WORDS[:300], k=r.randint(3, 12))),
    "unspaced": lambda r, n: "".join([chr(0x4E00 + r.randrange(99)) for _ in range(r.randint(4, 12))]),
    "facts": lambda r, n: f"({r.choice(WORDS[:5])} {r.choice(WORDS)} {r.choice(WORDS)})",
}


def chore(intro="", extra=(), tell=lambda text: text, goal=GOAL):
    """Fetch a thing, among other actions and with other words in each reply."""
    thing, shelf, box = f"{WORDS[0]} 1", f"{WORDS[1]} 1", f"{WORDS[2]} 1"
    walks = (f"go to {shelf}", f"go to {box}", *extra)
    steps = [
        (walks[1], f"On the {box}, you see a {thing}.", (*walks, f"take {thing} from {box}")),
        (f"take {thing} from {box}", f"You take the {thing}.", walks),
        (walks[0], f"You are at the {shelf}.", (*walks, f"move {thing} to {shelf}")),
        (f"move {thing} to {shelf}", f"You move the {thing}.", walks),
    ]
    opening = Opening(goal, tell(f"You see a {shelf}, a {box}. {intro}"), walks)
    return opening, [Step(action, tell(reply), actions) for action, reply, actions in steps]


def long_reply(text):
    return lambda n, rng: chore(tell=lambda reply: f"{text(n, rng)}" if n > SMALL[CHARACTERS] else reply)


def long_goal(text):
    return lambda n, rng: chore(goal=text(n, rng))


def long_action(text):
    def shape(n, rng):
        opening, steps = chore()
        return opening, [Step(f"say({text(n, rng)})", "Nobody answers."), *steps]

    return shape


def long_list(command, *, shown):
    def shape(n, rng):
        extra = [command(rng, n) for _ in range(n)]
        return chore(", ".join([action.partition(" ")[2] or action[2:] for action in extra]) * shown, extra)

    return shape


def wander(n, rng, *, listed=True):
    """Ever new places, with things in them."""
    opening, steps = chore()
    places, walk = [numbered(rng, 40, n) for _ in range(n)], []
    for at in range(n - len(steps)):
        thing, place = numbered(rng, 200, n), places[at - at % 2]
        offers = (*[f"go to {each}" for each in places[at + 1 : at + 9]], f"take {thing} from {place}")
        act = walk[-1].actions[-1] if at % 2 else f"go to {place}"
        walk.append(Step(act, f"At the {place}, you see a {thing}.", offers + opening.actions[: 2 * (at > n - 6)]))
    opening = Opening(opening.goal, opening.observation, (*opening.actions, f"go to {places[0]}"))
    if listed:
        return opening, walk + steps
    return Opening(opening.goal, opening.observation), [Step(step.action, step.observation) for step in walk + steps]


def maze(n, rng):
    """The same long corridor every time, so that its map is known. What is sought lies in some of its rooms."""
    rooms = [f"{WORDS[50 + at % 40]} {at + 1}" for at in range(n)]
    exits = [tuple(f"go to {rooms[to]}" for to in (at - 1, at + 1) if 0 <= to < n) for at in range(n)]
    things = [f"{WORDS[0 if rng.random() < 0.1 else 3]} {at + 1}" for at in range(n)]
    things[-1] = f"{WORDS[0]} {n}"
    walk = [
        Step(f"go to {room}", f"This is the {room}. You see a {thing}.", (*ways, f"take {thing}"))
        for room, thing, ways in zip(rooms, things, exits, strict=True)
    ]
    opening = Opening(f"fetch a {WORDS[0]}", f"{n} rooms lie ahead, first the {rooms[1]}.", (*exits[0], f"count {n}"))
    return opening, [*walk[1:], Step(f"take {things[-1]}", "Taken.", exits[-1])]


def loop(n, rng):
    opening, steps = chore()
    return opening, [steps[0], *[rng.choice(steps[:3]) for _ in range(n - 5)], *steps]


def flail(n, rng):
    """Nothing works, and no two commands are alike."""
    opening, steps = chore()
    return opening, [*[Step(COMMANDS["templates"](rng, n), "Nothing happens.") for _ in range(n - 4)], *steps]


def calls(n, rng, *, tools=5, fails=0.0):
    """Each call takes a value from the result before it."""
    ids, steps = [f"A-{rng.randrange(10**6)}" for _ in range(n + 1)], []
    for at in range(n):
        result = "No such order here." if rng.random() < fails else json.dumps({"next": ids[at + 1], "state": "open"})
        steps.append(Step(ToolCall(WORDS[at % tools], {"id": ids[at]}), result))
    return Opening(f"Follow order {ids[0]} please"), steps


def chat(n, rng):
    opening, steps = calls(n // 2, rng)
    said = [memco.News(f"Now do {step.action.arguments['id']} for {rng.choice(WORDS).title()}.") for step in steps]
    return opening, [event for pair in zip(said, steps, strict=True) for event in pair]


def long_result(text):
    def shape(n, rng):
        opening, steps = calls(4, rng)
        return opening, [Step(step.action, text(n, rng)) if at % 2 else step for at, step in enumerate(steps)]

    return shape


def long_call(arguments):
    def shape(n, rng):
        opening, steps = calls(3, rng)
        values = arguments(n, rng)
        return opening, [Step(steps[0].action, json.dumps(values)), Step(ToolCall("save", values), "ok"), *steps]

    return shape


def many_tools(n, rng):
    opening, steps = calls(4, rng)
    return Opening(opening.goal, tools=tuple(WORDS[: n + 5])), steps


def wide_call(n, rng):
    return {f"k{number}": f"A-{number}" for number in range(n // 22)}


def roads(steps, towns, rng, *, is_star=False):
    """A walk on a map that is shown whole."""
    names = [f"t{number}" for number in rng.sample(range(10**5), towns)]
    ways = {town: [names[(at + hop) % towns] for hop in (1, 2)] for at, town in enumerate(names)}
    if is_star:
        ways = dict.fromkeys(names, names[:1]) | {names[0]: names[1:]}
    world = " ".join([f"(road {town} {other})" for town in names for other in ways[town]])
    path = names[:1]
    while len(path) <= steps:
        path.append(rng.choice(ways[path[-1]]))
    sights = [(f"(at {town}) {world}", tuple([f"(go {town} {other})" for other in ways[town]])) for town in path]
    return Opening(f"(at {path[-1]})", *sights[0]), [
        Step(f"(go {path[at]} {path[at + 1]})", *sights[at + 1]) for at in range(steps)
    ]


def shapes():
    for name, reader in {
        "text": TextReader(),
        "phrases": PhraseReader(),
        "facts": FactsReader(),
        "calls": CallReader(),
    }.items():
        yield f"{name} steps wander", reader, STEPS, wander
        yield f"{name} steps unlisted", reader, STEPS, lambda n, rng: wander(n, rng, listed=False)
        yield f"{name} steps maze", reader, STEPS, maze
        yield f"{name} steps loop", reader, STEPS, loop
        yield f"{name} steps flail", reader, STEPS, flail
        for (kind, command), shown in product(COMMANDS.items(), (False, True)):
            yield f"{name} list {kind}{' shown' * shown}", reader, ACTIONS, long_list(command, shown=shown)
        for (kind, text), place in product(TEXTS.items(), (long_reply, long_goal, long_action)):
            yield f"{name} {place.__name__[5:]} {kind}", reader, CHARACTERS, place(text)
    yield "facts steps roads", FactsReader(), STEPS, lambda n, rng: roads(n, 20, rng)
    yield "facts steps long road", FactsReader(), STEPS, lambda n, rng: roads(n, 100, rng)
    yield "facts list roads", FactsReader(), ACTIONS, lambda n, rng: roads(3, n, rng, is_star=True)
    yield "facts reply roads", FactsReader(), CHARACTERS, lambda n, rng: roads(3, n // 42 + 3, rng)
    tools = ToolReader()
    yield "tools steps chain", tools, STEPS, calls
    yield "tools steps distinct", tools, STEPS, lambda n, rng: calls(n, rng, tools=n)
    yield "tools steps failing", tools, STEPS, lambda n, rng: calls(n, rng, fails=0.5)
    yield "tools steps chat", tools, STEPS, chat
    yield "tools list tools", tools, ACTIONS, many_tools
    for kind, text in TEXTS.items():
        yield f"tools reply {kind}", tools, CHARACTERS, long_result(text)
        yield (
            f"tools goal {kind}",
            tools,
            CHARACTERS,
            lambda n, rng, text=text: (Opening(text(n, rng)), calls(4, rng)[1]),
        )
        yield (
            f"tools action {kind}",
            tools,
            CHARACTERS,
            long_call(lambda n, rng, text=text: {"body": text(n // 2, rng)}),
        )
    yield "tools action items", tools, CHARACTERS, long_call(lambda n, rng: {"ids": [f"A-{k}" for k in range(n // 12)]})
    yield "tools action keys", tools, CHARACTERS, long_call(wide_call)


def play(agent, opening, events, spent, *, explore=False):
    def timed(part, call, *args, **options):
        start = process_time()
        result = call(*args, **options)
        spent[part] += process_time() - start
        return result

    episode = timed(
        "step", agent.episode, opening.goal, opening.observation, actions=opening.actions, tools=opening.tools
    )
    for event in events:
        timed("step", episode.advise)
        if explore:
            timed("explore", episode.explore)
        if isinstance(event, Step):
            timed("step", episode.step, event.action, event.observation, actions=event.actions)
        else:
            timed("step", episode.observe, event.observation)
    timed("finish", episode.finish, True)


def measure(reader, small, shape, size, lessons=LESSONS):
    """`empty` is a large episode in an empty store, `again` a second one, and `after` a small one that follows."""
    empty, spent, again, after = Counter(), Counter(), Counter(), Counter()
    rngs = map(random.Random, count(size))
    with memco.open(":memory:") as team:
        play(team.agent("a", reader=reader), *shape(size, next(rngs)), empty)
    with memco.open(":memory:") as team:
        agent = team.agent("a", reader=reader)
        for _ in range(lessons):
            play(agent, *shape(small, next(rngs)), Counter())
        play(agent, *shape(size, next(rngs)), spent, explore=True)
        play(agent, *shape(size, next(rngs)), again)
        play(agent, *shape(small, next(rngs)), after)
    return {"empty": empty.total(), **spent, "again": again.total(), "after": after.total()}


def main(patterns):
    for name, reader, size, shape in shapes():
        if any(re.search(pattern, name) for pattern in patterns):
            quarter, whole = (measure(reader, SMALL[size], shape, size // share) for share in (4, 1))
            cells = [f"{part} {whole[part]:6.2f} x{(whole[part] / quarter[part]) ** 0.5:.1f}" for part in whole]
            print(f"{name:30}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [""])
