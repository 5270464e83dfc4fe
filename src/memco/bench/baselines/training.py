"""Trains MemSkill: banks are built and played with, PPO improves the controller, and the designer the skills."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from memco.bench.baselines.controller import Choice, Controller
from memco.bench.baselines.embedding import WIDTH, Vector, embed
from memco.bench.baselines.memskill import STATE_WIDTH, MemSkill, Pick
from memco.bench.baselines.options import BaselineOptions
from memco.bench.baselines.protocol import Kit, Trajectory
from memco.bench.baselines.skills import FIRST_SKILLS, Case, Skill, redesign

_PICKED_IN_TRAINING, _PICKED_AFTER = 3, 5  # skills for a span, as in the source
_FIRST_EXPECTATION = 0.5  # of the success rate, so that even a first round of one rollout has an advantage


class _Rollout(NamedTuple):
    choices: list[Choice]
    reward: float
    lost: list[Case]


def train(episodes: Sequence[Trajectory], kit: Kit, options: BaselineOptions) -> Pick:
    controller, random = Controller(STATE_WIDTH, WIDTH, kit.seed), Random(kit.seed)
    skills: Sequence[Skill] = FIRST_SKILLS
    expected = _FIRST_EXPECTATION
    lost: list[Case] = []
    for _ in range(options.memskill_rounds if episodes else 0):
        skills = redesign(skills, lost, kit.ask)
        # The rollouts of a round share their episodes, so that their banks differ by the controller's choices alone.
        drawn = sorted(random.sample(range(len(episodes)), min(options.memskill_episodes, len(episodes))))
        rollouts = [
            _roll_out([episodes[at] for at in drawn], controller, skills, kit, options.memskill_tasks)
            for _ in range(options.memskill_rollouts)
        ]
        expected = fmean([expected, *(each.reward for each in rollouts)])
        controller.improve([(choice, each.reward - expected) for each in rollouts for choice in each.choices])
        lost = [case for each in rollouts for case in each.lost]
    return lambda state: [skills[at] for at in controller.best(state, _embedded(skills), _PICKED_AFTER)]


def _roll_out(
    episodes: Sequence[Trajectory], controller: Controller, skills: Sequence[Skill], kit: Kit, tasks: int
) -> _Rollout:
    choices: list[Choice] = []
    vectors = _embedded(skills)

    def pick(state: Vector) -> list[Skill]:
        choices.append(controller.sample(state, vectors, _PICKED_IN_TRAINING))
        # In a fixed order, so that draws of the same skills give one prompt, which is paid for once.
        return [skills[at] for at in sorted(choices[-1].picked)]

    bank = MemSkill(kit.ask, pick)
    for episode in episodes:
        bank.write(episode)
    played = kit.practise(bank.read, tasks)
    reward = fmean([each.won for each in played] or [0])
    return _Rollout(choices, reward, [Case(each, bank.read(each.goal), reward) for each in played if not each.won])


def _embedded(skills: Sequence[Skill]) -> Vector:
    return np.array([embed(skill.instruction) for skill in skills])
