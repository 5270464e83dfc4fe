"""One learner, with no change, learns worlds that have nothing in common."""

import pytest
from worlds import chores, retellings, rooms, wordings
from worlds.base import World

WORLDS = [
    each
    for module in (wordings, chores, rooms, retellings)
    for each in vars(module).values()
    if isinstance(each, type) and each not in (World, retellings.Household) and issubclass(each, World)
]
TASKS = 20
NEW_SITE = 9


def play(world, agent, choose, limit):
    episode = agent.episode(world.goal, world.intro, actions=world.actions())
    for _ in range(limit):
        if world.done or (action := choose(episode)) is None:
            break
        observation = world.step(action)
        signals = {"error": world.error, "reward": world.reward} if world.signals else {}
        episode.step(action, observation, actions=world.actions(), **signals)
    return episode


@pytest.mark.parametrize("kind", WORLDS, ids=lambda kind: kind.__name__)
def test_a_new_agent_in_a_new_site_wins_by_advice_alone(team, kind):
    for number in range(kind.demos):
        for site in range(kind.sites):
            world = kind(f"train {site} {number}", site)
            script = world.demonstrate()
            play(world, team.agent(f"agent {site}"), lambda _, script=script: next(script), 99).finish(world.won)

    tasks = [kind(f"test {number}", NEW_SITE + number % 4) for number in range(TASKS)]
    for world in tasks:
        play(world, team.agent("new"), lambda episode: episode.advise().action, kind.limit)
    assert sum(world.won for world in tasks) >= 0.9 * TASKS
