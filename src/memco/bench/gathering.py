"""Fills each snapshot's store, from demonstrations or from the model's own games."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from memco import team
from memco.bench import jobs
from memco.bench.choices import Source
from memco.bench.dispatch import Dispatcher, assign, chunks
from memco.bench.jobs import Setup
from memco.bench.journal import Journal
from memco.bench.splits import Batch, Lesson
from memco.bench.teaching import Replay, episode_id
from memco.bench.trials import Trial

_TRAIN = "train"


class _Course(NamedTuple):
    """Lessons that a store still lacks, each with its number."""

    batch: Batch
    setup: Setup
    lessons: list[tuple[int, Lesson]]


def gather(batches: Sequence[Batch], dispatcher: Dispatcher) -> None:
    stores = {batch.store(seed): (batch, seed) for batch in batches if batch.case.learns for seed in batch.case.seeds}
    courses = [_course(batch, seed, dispatcher) for batch, seed in stores.values()]
    watched = [course for course in courses if course.setup.case.experience == Source.DEMONSTRATIONS]
    practised = [course for course in courses if course.setup.case.experience == Source.EXPLORATION]
    pieces = [(course.setup, _in_turn(course)) for course in practised if course.lessons]
    pieces += [(course.setup, chunk) for course in watched for chunk in chunks(course.lessons)]
    dispatcher.do([partial(jobs.gather, *piece) for piece in pieces], "Gathering")
    rounds = list(zip_longest(*[_rounds(course) for course in courses if course.setup.case.experience == Source.OWN]))
    for count, together in enumerate(rounds, 1):
        _play_round([course for course in together if course and course.lessons], dispatcher)
        dispatcher.report("Playing train games", count, len(rounds))


def _course(batch: Batch, seed: int, dispatcher: Dispatcher) -> _Course:
    setup = dispatcher.setup(batch, seed)._replace(
        case=batch.case.teacher(), source=batch.snapshot, split=_TRAIN, conditions=f"{_TRAIN} {batch.snapshot}"
    )
    with team.open(setup.store) as memory:
        stored = {episode.id for episode in memory.episodes()}
    return _Course(batch, setup, [each for each in enumerate(batch.lessons(seed)) if episode_id(*each) not in stored])


def _in_turn(course: _Course) -> list[tuple[int, Lesson]]:
    """Each practice game draws on all before it, so one worker plays them all, with the agents taking turns."""
    return [each for together in _rounds(course) for each in together.lessons]


def _rounds(course: _Course) -> list[_Course]:
    """Each agent's first lesson, then each one's second, and so on."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, lesson in enumerate(course.batch.lessons(course.setup.seed)):
        numbers[lesson.domain].append(number)
    turns = zip_longest(*numbers.values())
    return [course._replace(lessons=[each for each in course.lessons if each[0] in turn]) for turn in turns]


def _play_round(courses: Sequence[_Course], dispatcher: Dispatcher) -> None:
    """All play with memory as the last round left it, and only then store, so no race decides what an agent knows."""
    journal = dispatcher.journal
    games = [
        partial(jobs.play, setup, [assign(batch, setup.seed, lesson.domain, lesson)._replace(steps=setup.case.steps)])
        for batch, setup, lessons in courses
        for _, lesson in lessons
        if not _trial(journal, setup, lesson)
    ]
    dispatcher.do(games)
    dispatcher.do([partial(jobs.gather, course.setup, _as_played(course, journal)) for course in courses])


def _as_played(course: _Course, journal: Journal) -> list[tuple[int, Lesson]]:
    return [
        (number, Replay(each.id, each.domain, each, tuple(step.action for step in trial.log if not step.is_thought)))
        for number, each in course.lessons
        if (trial := _trial(journal, course.setup, each))
    ]


def _trial(journal: Journal, setup: Setup, lesson: Lesson) -> Trial | None:
    return journal.trial(setup.conditions, setup.seed, lesson.domain, lesson.id)
