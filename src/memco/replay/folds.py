"""Splits runs by task, and replays each part against what the others taught."""

import re
from collections.abc import Iterable, Iterator

from memco.digests import digest
from memco.episodes import StoredEpisode
from memco.errors import InputError
from memco.replay.failures import Judge
from memco.replay.figures import Figures
from memco.replay.scoring import Scorer
from memco.settings import Settings
from memco.team import Team
from memco.traces import Run
from memco.traces.importing import batches
from memco.traces.runs import Progress, unwatched

FOLDS = 4
"""Each learns from three quarters of the tasks. Every further fold would learn most of the logs once more."""
MAX_REPLAYED = 500
"""Runs replayed in a fold. Neighbours take time for each pair of calls, and more would move a figure little."""
_DIGITS = 20  # to which a number in a task's name is padded: enough for any 64-bit id


def check(
    runs: Iterable[Run],
    *,
    error_pattern: str | None = None,
    settings: Settings | None = None,
    progress: Progress = unwatched,
) -> Figures:
    """No task is both learned from and replayed. A call failed if the log says so, or its result has the pattern."""
    judge = Judge(error_pattern)
    distinct = list({run.episode.id: run for run in runs}.values())
    folds = list(split(distinct))
    scorer = Scorer(distinct, len(folds), judge)
    done, total = 0, sum(len(learned) + len(held) for learned, held in folds)
    for learned, held in folds:
        with Team(":memory:", settings=settings) as team:
            for batch in batches(learned):
                done += len(team.add_all([run.episode for run in batch]))
                progress("Replaying", done, total)
            scorer.train([run.episode for run in learned])
            for episode in held:
                scorer.play(team, episode)
                progress("Replaying", done := done + 1, total)
    return scorer.result()


def split(runs: list[Run]) -> Iterator[tuple[list[Run], list[StoredEpisode]]]:
    """What each fold learns and replays. Tasks are dealt out in order, with numbers by their value."""
    tasks = sorted({run.task for run in runs}, key=lambda task: (_padded(task), task))
    if len(tasks) < 2:
        raise InputError(
            f"A check needs runs of two tasks or more, and the logs have {len(tasks)}. --task-field names a run's task."
        )
    fold = {task: place % FOLDS for place, task in enumerate(tasks)}
    for number in range(min(FOLDS, len(tasks))):
        held = sorted((run.episode for run in runs if fold[run.task] == number), key=lambda each: digest(each.id))
        yield [run for run in runs if fold[run.task] != number], held[:MAX_REPLAYED]


def _padded(task: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(_DIGITS), task)
