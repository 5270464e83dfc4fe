"""Times memory through its Python interface: on ALFWorld at two sizes of store, and on very large inputs.

uv run python benchmarks/speed.py --data DIR
"""

import argparse
import random
import statistics
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import memco
from memco.bench.alfworld.data import find_games, list_games
from memco.bench.alfworld.lessons import OfficialGame
from memco.bench.teaching import watch

STEPS = 30
TIMED_WRITES = 300


class Clock:
    def __init__(self):
        self.times = defaultdict(list)

    @contextmanager
    def __call__(self, name):
        start = perf_counter()
        yield
        self.times[name].append(1000 * (perf_counter() - start))

    def report(self, title):
        print(f"\n{title:<44}{'calls':>7}{'median ms':>11}{'mean ms':>10}{'p99 ms':>10}")
        for name, times in self.times.items():
            median, mean, p99 = statistics.median(times), statistics.fmean(times), sorted(times)[int(0.99 * len(times))]
            print(f"  {name:<42}{len(times):>7}{median:>11.3f}{mean:>10.3f}{p99:>10.3f}")


def record(team, lesson, clock):
    episode, won = watch(lesson, team.agent(lesson.domain), 0, STEPS)
    with clock("finish"):
        episode.finish(won)


def play(team, task, clock):
    game = task.game(0)
    turn = game.reset()
    with clock("episode + first advice"):
        episode = team.agent(task.domain).episode(game.goal, turn.observation, actions=turn.actions)
        advice = episode.advise()
    for _ in range(STEPS):
        action = advice.action or random.choice(turn.actions)
        turn = game.step(action)
        if turn.won:
            break
        with clock("step + advise"):
            episode.step(action, turn.observation, actions=turn.actions)
            advice = episode.advise()


def alfworld(path, lessons, tasks):
    clock = Clock()
    with memco.open(path) as team:
        for number, lesson in enumerate(lessons):
            record(team, lesson, clock if len(lessons) - number <= TIMED_WRITES else Clock())
    for task in tasks[:: len(tasks) // 10]:
        game = task.game(0)
        turn = game.reset()
        with clock("open + first advice"), memco.open(path, frozen=True) as team:
            team.agent(task.domain).episode(game.goal, turn.observation, actions=turn.actions).advise()
    with memco.open(path, frozen=True) as team:
        for task in tasks:
            play(team, task, clock)
    clock.report(f"{len(lessons):,} episodes, {path.stat().st_size / 1e6:.1f} MB")


def large_episode(team, clock, name, *, steps=3, places=5, words=5):
    names = [f"shelf {number}" for number in range(places)]
    actions = [f"go to {place}" for place in names]
    with clock(name):
        episode = team.agent("large").episode(
            "put a mug in shelf.", f"You see a {', a '.join(names)}.", actions=actions
        )
        for number in range(steps):
            things = ", a ".join(f"pen {number + each}" for each in range(words // 3))
            episode.advise()
            episode.step(
                actions[number % places], f"On the {names[number % places]}, you see a {things}.", actions=actions
            )
        episode.finish(False)


def large_inputs(path):
    clock = Clock()
    with memco.open(path) as team:
        for size in (1, 10):
            large_episode(team, clock, f"{100 * size:,} steps", steps=100 * size)
            large_episode(team, clock, f"3 steps, {1000 * size:,} listed actions", places=1000 * size)
            large_episode(team, clock, f"3 steps, {size / 10:g} MB observations", words=24_000 * size)
    clock.report("Whole episodes, begun to finished")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the ALFWorld games")
    root = find_games(parser.parse_args().data)
    random.seed(0)
    train, *tests = (
        [OfficialGame(game.id, game.room, game.path, "new") for game in list_games(root, split)]
        for split in ("train", "valid_seen", "valid_unseen")
    )
    random.shuffle(train)
    with tempfile.TemporaryDirectory() as folder:
        for size in (400, len(train)):
            alfworld(Path(folder, f"{size}.db"), train[:size], tests[0] + tests[1])
        large_inputs(Path(folder, "400.db"))


if __name__ == "__main__":
    main()
