"""Small runs on generated rooms, which need no data."""

from dataclasses import replace

import memco
from memco.bench import runner
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.cases import Case
from memco.bench.game import Example, ExampleStep
from memco.bench.journal import Journal
from memco.bench.splits import Batch, Experience, Split

ROOMS = ("bathroom", "bedroom")
LESSONS = [GeneratedRoom(room, 0, number) for room in ROOMS for number in range(10)]
EXAMPLE = Example(
    "open a door.",
    "You see a door 1.",
    (ExampleStep("I need the door.", "go to door 1", "It is closed."), ExampleStep("", "open door 1", "It opens.")),
)
OWN = Split(
    "new",
    Experience("rooms", "generated", lambda _: LESSONS),
    [GeneratedRoom(room, 9, number) for room in ROOMS for number in (0, 1)],
    ROOMS,
    examples=lambda task, seed: [EXAMPLE],
)
BRIEF = replace(OWN, experience=Experience("few", "generated", lambda _: LESSONS[8:12]))


def outcomes(folder, batches, workers=1, report=lambda *_: None, cache=None):
    journal = Journal(folder, {}, cache)
    return journal.finish("", runner.run(batches, journal, workers, report))


def play(folder, split=BRIEF, workers=1, cache=None, **changes):
    """The outcome of one case with a model."""
    case = Case(**{"policy": "tiny", "seeds": (1,), "steps": 3, "train_steps": 30} | changes)
    case.check()
    return outcomes(folder, [Batch(case, split)], workers, cache=cache)[0]


def stored(folder, seed=1):
    [store] = folder.glob(f"*-{seed}.db")
    with memco.open(store, frozen=True) as team:
        return {episode.id: episode for episode in team.episodes()}
