"""Play the same walks on our engine and the official one; report every difference and the ratio of their speeds.

    uv run --extra alfworld python benchmarks/engines.py --data DIR --games 60

It prints one JSON object, and exits with 1 if the engines differ.
"""

import argparse
import itertools
import json
import random
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from memco.bench.alfworld.data import SPLITS, GameFile, find_games, list_games
from memco.bench.alfworld.demonstrator import RandomSearcher
from memco.bench.alfworld.engine import REJECTED, Engine
from memco.bench.alfworld.official import OfficialEngine
from memco.bench.alfworld.task import Task, load
from memco.bench.alfworld.wording import PHRASINGS, Wording
from memco.bench.game import Game, Turn

# Official steps are dear, so of this many walks on our engine only the most varied one is compared.
CANDIDATES = 300
# The share of random moves that are commands from earlier turns, the other wording or nowhere.
INVALID = 0.15
# Random moves after the demonstration, which can undo a win.
AFTERMATH = 6

STRAY_COMMANDS = ("", "help", "LOOK", " look ", "go to moon 1", "put mug 1 in/on shelf 1", "move mug 1 to shelf 1")

Walk = list[tuple[str, Turn]]


def random_move(turn: Turn, walk: Walk, rng: random.Random) -> str:
    """Verbs are equally likely, or nearly every move would be `go to`."""
    if rng.random() < INVALID:
        return rng.choice(rng.choice(walk)[1].actions if walk and rng.random() < 0.5 else STRAY_COMMANDS)
    verb = rng.choice(sorted({action.split()[0] for action in turn.actions}))
    return rng.choice([action for action in turn.actions if action.split()[0] == verb])


def draw_walk(task: Task, wording: Wording, steps: int, rng: random.Random) -> Walk:
    """Wander, try the task, wander again."""
    engine, demonstrator = Engine(task, wording), RandomSearcher(task, rng)
    turn, walk, won = engine.reset(), [], False
    start = rng.randrange(steps - AFTERMATH)
    for step in range(steps):
        trying = start <= step < steps - AFTERMATH and not won
        action = demonstrator.act(turn) if trying else random_move(turn, walk, rng)
        turn = engine.step(action)
        won |= turn.won
        walk.append((action, turn))
    return walk


def shapes(walk: Walk) -> set[str]:
    """The sentences of a walk, without their names."""
    return {
        re.sub(r"(\w+ \d+)(,( and)?( a)? \w+ \d+)*", "_", sentence)
        for _, turn in walk
        for sentence in turn.observation.split(". ")
    }


def best_walk(task: Task, wording: Wording, steps: int, rng: random.Random, seen: Counter[str]) -> Walk:
    """A walk that wins, if any does, with the sentences least compared so far."""
    walk = max(
        (draw_walk(task, wording, steps, rng) for _ in range(CANDIDATES)),
        key=lambda walk: (any(turn.won for _, turn in walk), sum(sorted(1 / (1 + seen[s]) for s in shapes(walk)))),
    )
    seen.update(shapes(walk))
    return walk


def play(game: Game, walk: Walk) -> list[object]:
    return [game.goal, game.reset(), *(game.step(action) for action, _ in walk)]


def task_type(game: GameFile) -> str:
    return game.id.split("/")[1].split("-")[0]


def pick(games: list[GameFile], count: int, rng: random.Random) -> list[GameFile]:
    """Random games, taking the task types in turn."""
    by_type = defaultdict(list)
    for game in rng.sample(games, len(games)):
        by_type[task_type(game)].append(game)
    return [game for row in itertools.zip_longest(*by_type.values()) for game in row if game][:count]


def compare(games: list[GameFile], steps: int, rng: random.Random) -> dict[str, object]:
    seconds, verbs, wins, seen, differences = Counter(), Counter(), Counter(), Counter(), []
    OfficialEngine(games[0].path)  # Keeps the import out of the timing.
    for game, wording in itertools.product(games, PHRASINGS):
        walk = best_walk(load(game.path), wording, steps, rng, seen)
        start = time.process_time()
        ours = play(Engine(load(game.path), wording), walk)
        middle = time.process_time()
        official = play(OfficialEngine(game.path, wording), walk)
        seconds.update(ours=middle - start, official=time.process_time() - middle)
        verbs.update("rejected" if turn.observation == REJECTED else action.split()[0] for action, turn in walk)
        wins[f"{task_type(game)} {wording}"] += any(turn.won for _, turn in walk)
        if ours != official:
            at = next(index for index, turn in enumerate(ours) if turn != official[index])
            actions = [action for action, _ in walk[: max(at - 1, 0)]]
            differences.append({"game": game.id, "actions": actions, "ours": ours[at], "official": official[at]})
    return {
        "games": len(games),
        "steps": verbs.total(),
        "verbs": dict(verbs),
        "wins": dict(wins),
        "seconds": dict(seconds),
        "speed_ratio": round(seconds["official"] / seconds["ours"]),
        "differences": differences,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="the folder of the official games")
    parser.add_argument("--games", type=int, default=60, help="each is played in both wordings")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--match", default="", help="only games whose id matches this regular expression")
    args = parser.parse_args()
    root, rng = find_games(args.data), random.Random(args.seed)
    games = [game for split in SPLITS for game in list_games(root, split) if re.search(args.match, game.id)]
    if not games or args.games < 1 or args.steps <= AFTERMATH:
        parser.error(f"needs at least one matching game and more than {AFTERMATH} steps")
    report = compare(pick(games, args.games, rng), args.steps, rng)
    print(json.dumps(report, indent=2))
    return 1 if report["differences"] else 0


if __name__ == "__main__":
    sys.exit(main())
