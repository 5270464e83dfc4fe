"""Text commands: a demonstration that searches at random, in a generated room in ALFWorld's wording."""

from memco import Opening, Step
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS

SCENES = 8  # of each agent


def play(number, agent, rng):
    room = GeneratedRoom(ROOMS[agent % len(ROOMS)], agent * SCENES + rng.randrange(SCENES), number)
    game, demonstrator, _ = room.begin(0, 0)
    turn = game.reset()
    opening, steps = Opening(game.goal, turn.observation, turn.actions), []
    while not turn.won:
        turn = game.step(action := demonstrator.act(turn))
        steps.append(Step(action, turn.observation, turn.actions))
    return opening, steps
