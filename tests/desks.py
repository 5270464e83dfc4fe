"""Toy worlds of tools. A job is a generator: it yields each call or message with its result, as an expert would go."""

import json
import random
from typing import NamedTuple

from memco import ToolCall


def as_yaml(value, indent=""):
    if isinstance(value, dict):
        return "".join(
            f"{indent}{key}:\n{as_yaml(each, indent + '  ' * isinstance(each, dict))}"
            if each and isinstance(each, dict | list)
            else f"{indent}{key}: {json.dumps(each)}\n"
            for key, each in value.items()
        )
    items = [as_yaml(each, indent + "  ").lstrip() if isinstance(each, dict) else f"{each}\n" for each in value]
    return "".join(f"{indent}- {item}" for item in items)


def as_objects(value):
    if isinstance(value, dict):
        return f"Row({', '.join(f'{key}={as_objects(each)}' for key, each in value.items())})"
    return f"[{', '.join(map(as_objects, value))}]" if isinstance(value, list) else repr(value)


FORMATS = {"json": json.dumps, "yaml": as_yaml, "repr": repr, "objects": as_objects}
PLANTS = ["fern", "cactus", "orchid", "basil", "ivy", "tulip", "maple", "clover"]
TOWNS = ["Oslo", "Buenos Aires", "Lyon", "Kuala Lumpur", "Perth", "San Luis Obispo", "Accra", "Graz"]


class Job(NamedTuple):
    goal: str
    events: list
    """A user's message, or a call and its result."""


def call(tool, result, /, **arguments):
    return ToolCall(tool, arguments), result


def code(rng, prefix):
    return f"{prefix}-{rng.randrange(1000, 9999)}"


def library(rng, show):
    """A value from the user, then a field, then each item of a list."""
    address, member = f"u{rng.randrange(999)}@mail.example", rng.randrange(100, 999)
    loans = [{"barcode": code(rng, "B"), "days": rng.randrange(30)} for _ in range(rng.randint(1, 4))]
    goal = rng.choice(["Extend everything that {} has out.", "I am {}, extend my books", "Can {} keep them longer?"])
    events = [
        call("whois", show({"patron": {"number": member, "since": 2011}, "branch": "North"}), email=address),
        call("shelf", show({"count": len(loans), "loans": loans}), patron=member),
        *[call("prolong", show({"until": "2031-01-09", "fee": 0}), item=loan["barcode"]) for loan in loans],
    ]
    return Job(goal.format(address), events)


def parcels(rng, show):
    """What a result says decides the next call."""
    parcel, has_left = code(rng, "PX"), rng.random() < 0.5
    found = show({"parcel": parcel, "stage": "transit" if has_left else "depot", "grams": rng.randrange(900)})
    last = call("recall" if has_left else "void", show({"ok": True, "fee": 3}), ref=parcel)
    return Job(f"Stop parcel {parcel} please", [call("trace", found, ref=parcel), last])


def servers(rng, show):
    """The user's words decide the calls and their order, and name no tool."""
    host = f"db{rng.randrange(99)}.lan"
    wish, tools = rng.choice([("bounce", "zq ka mo"), ("retire", "zq mo ka"), ("inspect", "vu")])
    events = [call(tool, show({"exit": 0, "ms": rng.randrange(99)}), host=host) for tool in tools.split()]
    return Job(f"Would you {wish} the machine {host} tonight?", events)


def greenhouse(rng, show):
    """The user means one row of a list, by a word that is no argument."""
    beds = [{"bed": code(rng, "G"), "plant": plant} for plant in rng.sample(PLANTS, 4)]
    wanted = rng.choice(beds)
    events = [call("survey", show(beds)), call("irrigate", show({"litres": 2, "ok": True}), bed=wanted["bed"])]
    return Job(f"The {wanted['plant']} looks dry", events)


def freight(rng, show):
    """Values unfold over a conversation, and two of one form are told apart by the words before them."""
    start, end = rng.sample(TOWNS, 2)
    kilos, quote = rng.randrange(10, 999), code(rng, "Q")
    route = rng.choice([f"It goes from {start} to {end}.", f"Ship it to {end}, from {start}."])
    asked = call("quote", show({"quote": quote, "euros": 40}), origin=start, target=end, weight=kilos)
    booked = call("commit", show({"ok": True, "slot": 4}), quote=quote)
    return Job("Hello, I have a crate to send.", [route, f"It weighs {kilos} kg.", asked, "Fine, go ahead.", booked])


def archive(rng, show):
    """Pages are fetched while there is a cursor."""
    cursors = [code(rng, "c") for _ in range(rng.randint(0, 3))]
    pages = [show({"rows": 50, "next": cursor}) for cursor in [*cursors, None]]
    events = [call("scroll", page, cursor=cursor) for page, cursor in zip(pages[1:], cursors, strict=True)]
    return Job("Count the archive", [call("open", pages[0]), *events, call("total", show({"sum": 7, "ok": True}))])


def tickets(rng, show):
    """Results are prose."""
    ticket, topic = code(rng, "T"), " ".join(rng.sample(PLANTS, 2))
    opened = call("raise_issue", f"At 09:{rng.randrange(10, 60)} we opened ticket {ticket} for you.", title=topic)
    return Job(f"Report '{topic}' to the gardeners", [opened, call("escalate", "Passed on.", ticket=ticket)])


def printers(rng, show):
    """Only the row with a flag is wanted."""
    rows = [{"device": code(rng, "P"), "state": state} for state in rng.sample(["idle", "jammed", "busy", "off"], 4)]
    stuck = next(row["device"] for row in rows if row["state"] == "jammed")
    return Job("Printing is broken", [call("devices", show(rows)), call("unjam", "Cleared.", device=stuck)])


def invitations(rng, show):
    """Lists are passed on whole."""
    guests = [f"g{number}@mail.example" for number in rng.sample(range(99), rng.randint(1, 3))]
    seats = [code(rng, "S") for _ in guests]
    invited = call("invite", show({"seats": seats, "hall": 2}), guests=guests)
    return Job(f"Bring {' and '.join(guests)} along", [invited, call("hold", "Held.", seats=seats)])


def meters(rng, show):
    """Two calls for each item of a list in prose."""
    found = [code(rng, "M") for _ in range(rng.randint(1, 3))]
    each = [(call("gauge", show({"kwh": 3, "at": 9}), meter=one), call("bill", "Billed.", meter=one)) for one in found]
    listed = call("street", "Meters here:\n" + "".join(f"- {one} (since 2019)\n" for one in found))
    return Job("Do the round", [listed, *[step for steps in each for step in steps]])


JOBS = [library, parcels, servers, greenhouse, freight, archive, tickets, printers, invitations, meters]


def jobs(kind, count, show=json.dumps, seed=0):
    rng = random.Random(f"{kind.__name__} {seed}")
    return [kind(rng, show) for _ in range(count)]


def follow(episode, event):
    episode.observe(event) if isinstance(event, str) else episode.step(*event)


def begin(agent, goal, events, **options):
    episode = agent.episode(goal, **options)
    for event in events:
        follow(episode, event)
    return episode


def play(agent, job, **options):
    """The live episode after the job's events, and the advice before each."""
    episode, advice = agent.episode(job.goal, **options), []
    for event in job.events:
        advice.append(episode.advise())
        follow(episode, event)
    return episode, advice


def teach(agent, lessons, success=True):
    for job in lessons:
        begin(agent, *job).finish(success)


def after(agent, goal, *events, **options):
    """The advice after these events."""
    return begin(agent, goal, events, **options).advise()
