"""Plays recorded episodes to a team, as an agent does, with advice before each step."""

from contextlib import nullcontext

from benchmarks.speed.run import BEGIN, FINISH, STEP
from benchmarks.speed.workloads import READERS


def begin(team, episode):
    start, agent = episode.opening, team.agent(episode.agent, reader=READERS[episode.reader])
    known = {"actions": start.actions, "tools": start.tools, "id": episode.id, "at": episode.at}
    return agent.episode(start.goal, start.observation, **known)


def play(team, episode, clock=nullcontext):
    """The receipt, and the advice that was given."""
    with clock(BEGIN):
        live = begin(team, episode)
        given = [live.advise()]
    for step in episode.steps:
        with clock(STEP):
            live.step(step.action, step.observation, actions=step.actions, error=step.error)
            advice = live.advise()
        given.append(advice)
    with clock(FINISH):
        return live.finish(episode.success), given


def share_with_action(team, episodes, clock):
    """It shows that there was advice to time. What follows an episode's last step is left out."""
    acted = [advice.action is not None for each in episodes for advice in play(team, each, clock)[1][:-1]]
    clock.note("Advice with an action, %", 100 * sum(acted) / len(acted))


def best_attested(records):
    return max(records, key=lambda record: record.support).key
