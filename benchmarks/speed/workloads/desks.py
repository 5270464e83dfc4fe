"""Tool calls: two to six, of 56 tools, with a refusal now and then. A request has up to 8 words of small talk."""

import json

from benchmarks.speed.workloads import words
from memco import Opening, Step, ToolCall

NOUNS = ["order", "ticket", "invoice", "parcel", "booking", "licence", "account", "shipment"]
VERBS = ["cancel", "renew", "approve", "archive", "escalate"]
PHRASES = ["Please {} {} {}.", "Could you {} my {}? It is {}.", "I need you to {} the {} numbered {} today."]
TOOLS = tuple(f"{verb}_{noun}" for verb in ("find", "check", *VERBS) for noun in NOUNS)


def play(number, agent, rng):
    noun, verb, code = rng.choice(NOUNS), rng.choice(VERBS), f"{rng.choice('KQZ')}{100_000 + number}"
    items = [f"item-{rng.randrange(10**6)}" for _ in range(rng.randrange(4))]
    found = {"id": code, "status": rng.choice(["open", "held"]), "items": items, "total": rng.randrange(500)}
    last = ToolCall(f"{verb}_{noun}", {"id": code})
    steps = [
        *[Step(last, f"Error: look the {noun} up first", error=True)] * (rng.random() < 0.2),
        Step(ToolCall(f"find_{noun}", {"id": code}), json.dumps(found)),
        *[Step(ToolCall(f"check_{noun}", {"item": item}), json.dumps({"item": item, "ok": True})) for item in items],
        Step(last, json.dumps({"id": code, "done": True})),
    ]
    goal = " ".join([rng.choice(PHRASES).format(verb, noun, code), *words.draw(rng, rng.randrange(9))])
    return Opening(goal, tools=TOOLS), steps
