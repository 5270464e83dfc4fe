"""The next tool as `memco check` scores it, apart for the tasks on which the learner's constants were chosen.

uv run python benchmarks/halves.py --traces DIR

DIR holds agentdojo/ and tau-bench-airline-gpt-4o.json. The first and third folds have the tasks with even numbers.
"""

import argparse
from pathlib import Path

from msgspec.structs import replace

import memco
from memco.replay.failures import Judge
from memco.replay.folds import split
from memco.replay.scoring import Scorer
from memco.traces import Fields, Logs

TASKS = {"tau-bench-airline-gpt-4o.json": "task_id", "agentdojo": "suite_name,user_task_id"}


def score(runs, folds, *, labelled=True):
    scorer = Scorer(runs, len(folds), Judge(None))
    for learned, held in folds:
        with memco.open(":memory:") as team:
            team.add_all(run.episode if labelled else replace(run.episode, success=None) for run in learned)
            scorer.train([run.episode for run in learned])
            for episode in held:
                scorer.play(team, episode)
    figures = scorer.result()
    return {"memory": figures.memory.next_tool, **figures.baselines}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=Path, required=True)
    root = parser.parse_args().traces
    for name, task in TASKS.items():
        runs = list(Logs([root / name], Fields(task_field=task)).runs(print))
        folds = list(split(runs))
        for half, chosen in [("even", folds[::2]), ("odd", folds[1::2])]:
            print(
                name, half, *[f"{method} {share.rate:.1%}" for method, share in score(runs, chosen).items()], sep=", "
            )
            print(name, half, f"with no outcomes {score(runs, chosen, labelled=False)['memory'].rate:.1%}", sep=", ")


if __name__ == "__main__":
    main()
