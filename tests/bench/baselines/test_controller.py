from collections import Counter

import numpy as np
import pytest

from memco.bench.baselines.controller import Controller
from memco.bench.baselines.embedding import WIDTH
from memco.bench.baselines.memskill import STATE_WIDTH


def units(count, width):
    vectors = np.random.default_rng(width).normal(size=(count, width))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_the_gradient_is_that_of_the_objective():
    controller, skills = Controller(3, 4, 0), units(5, 4)
    controller.weights[2] *= 30
    choices = [controller.sample(state, skills, 3) for state in units(2, 3)]
    # Ratios inside the clip, and beyond it on both sides.
    experience = [
        (choice._replace(log_probability=choice.log_probability + shift), advantage)
        for choice, advantage in zip(choices, (1.0, -0.7), strict=True)
        for shift in (-0.5, 0.05, 0.5)
    ]
    for weights, gradient in zip(controller.weights, controller.objective(experience)[1], strict=True):
        for at in list(np.ndindex(weights.shape))[::7]:
            weights[at] += 1e-6
            above = controller.objective(experience)[0]
            weights[at] -= 2e-6
            below = controller.objective(experience)[0]
            weights[at] += 1e-6
            assert gradient[at] == pytest.approx((above - below) / 2e-6, abs=1e-7)


def test_a_ratio_beyond_the_clip_gains_no_more():
    controller = Controller(3, 4, 0)
    choice = controller.sample(units(1, 3)[0], units(5, 4), 3)
    same, beyond = (
        controller.objective([(choice._replace(log_probability=choice.log_probability - shift), 1.0)])[0]
        for shift in (0, 2)
    )
    assert beyond - same == pytest.approx(0.2)


def test_draws_come_as_often_as_their_probability_says():
    controller, state, skills = Controller(3, 4, 0), units(1, 3)[0], units(3, 4)
    controller.weights[2] *= 30
    draws = [controller.sample(state, skills, 2) for _ in range(1000)]
    for (_, log_probability), times in Counter((each.picked, each.log_probability) for each in draws).items():
        assert times / len(draws) == pytest.approx(np.exp(log_probability), abs=0.05)


def test_it_learns_which_skill_each_state_needs():
    controller, states, skills = Controller(STATE_WIDTH, WIDTH, 0), units(3, STATE_WIDTH), units(6, WIDTH)
    for _ in range(15):
        choices = [(need, controller.sample(state, skills, 3)) for need, state in enumerate(states) for _ in range(6)]
        controller.improve([(choice, (need in choice.picked) - 0.5) for need, choice in choices])
    assert [controller.best(state, skills, 1) for state in states] == [(0,), (1,), (2,)]
