"""MemSkill's controller: a small network that picks skills for a span, and the PPO that trains it.

The network maps a state to a query, and a skill's logit is the query's product with the skill's embedding. So skills
can be added and reworded without a change to the network.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from memco.bench.baselines.embedding import Vector

_HIDDEN = 64  # small, as a study yields only tens of rewards
_FIRST_SCALE = 0.7  # a state is about two unit vectors, so this keeps tanh off its flat ends
_LAST_SCALE = 0.01  # an untrained controller picks almost uniformly

# PPO's and Adam's usual settings.
_CLIP = 0.2
_EPOCHS = 4
_ENTROPY = 0.01
_LEARNING_RATE = 3e-4
_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8


class Choice(NamedTuple):
    """Skills that were drawn in order without replacement, and the log probability of that when it was drawn."""

    state: Vector
    skills: Vector
    picked: tuple[int, ...]
    log_probability: float


class Controller:
    def __init__(self, state_width: int, skill_width: int, seed: int) -> None:
        self._random = np.random.default_rng(abs(seed))
        self.weights: list[Vector] = [
            self._random.normal(0, _FIRST_SCALE, (_HIDDEN, state_width)),
            np.zeros(_HIDDEN),
            self._random.normal(0, _LAST_SCALE, (skill_width, _HIDDEN)),
        ]
        self._means = [np.zeros_like(each) for each in self.weights]
        self._squares = [np.zeros_like(each) for each in self.weights]
        self._steps = 0

    def best(self, state: Vector, skills: Vector, count: int) -> tuple[int, ...]:
        return _top(self._forward(state, skills)[1], count)

    def sample(self, state: Vector, skills: Vector, count: int) -> Choice:
        _, logits = self._forward(state, skills)
        # The top of the logits with Gumbel noise is a draw without replacement from their softmax.
        picked = _top(logits + self._random.gumbel(size=len(logits)), count)
        return Choice(state, skills, picked, _log_probability(logits, picked)[0])

    def improve(self, experience: Sequence[tuple[Choice, float]]) -> None:
        """One PPO update from choices and their advantages."""
        for _ in range(_EPOCHS if experience else 0):
            self._ascend(self.objective(experience)[1])

    def objective(self, experience: Sequence[tuple[Choice, float]]) -> tuple[float, list[Vector]]:
        """The mean clipped objective with its entropy bonus, and its gradient by `weights`."""
        total, gradient = 0.0, [np.zeros_like(each) for each in self.weights]
        for choice, advantage in experience:
            hidden, logits = self._forward(choice.state, choice.skills)
            gain, by_logits = _clipped_gain(logits, choice, advantage)
            entropy, entropy_by_logits = _entropy(logits)
            total += gain + _ENTROPY * entropy
            by_query = (by_logits + _ENTROPY * entropy_by_logits) @ choice.skills
            by_inner = (by_query @ self.weights[2]) * (1 - hidden**2)
            gradient[0] += np.outer(by_inner, choice.state)
            gradient[1] += by_inner
            gradient[2] += np.outer(by_query, hidden)
        return total / len(experience), [each / len(experience) for each in gradient]

    def _forward(self, state: Vector, skills: Vector) -> tuple[Vector, Vector]:
        first, bias, last = self.weights
        hidden = np.tanh(first @ state + bias)
        return hidden, skills @ (last @ hidden)

    def _ascend(self, gradient: Sequence[Vector]) -> None:
        """A step of Adam."""
        self._steps += 1
        for weights, slope, mean, square in zip(self.weights, gradient, self._means, self._squares, strict=True):
            mean += (1 - _DECAY) * (slope - mean)
            square += (1 - _SQUARE_DECAY) * (slope**2 - square)
            spread = np.sqrt(square / (1 - _SQUARE_DECAY**self._steps)) + _EPSILON
            weights += _LEARNING_RATE * mean / (1 - _DECAY**self._steps) / spread


def _top(scores: Vector, count: int) -> tuple[int, ...]:
    return tuple(np.argsort(-scores, kind="stable")[:count].tolist())


def _clipped_gain(logits: Vector, choice: Choice, advantage: float) -> tuple[float, Vector]:
    log_probability, slope = _log_probability(logits, choice.picked)
    ratio = float(np.exp(log_probability - choice.log_probability))
    clipped = min(max(ratio, 1 - _CLIP), 1 + _CLIP)
    if clipped * advantage < ratio * advantage:
        return clipped * advantage, np.zeros_like(logits)
    return ratio * advantage, ratio * advantage * slope


def _log_probability(logits: Vector, picked: Sequence[int]) -> tuple[float, Vector]:
    """Of drawing `picked` in order, each from the softmax of those left, with its gradient by the logits."""
    total, slope, left = 0.0, np.zeros_like(logits), logits.copy()
    for each in picked:
        logs = log_softmax(left)
        total += float(logs[each])
        slope -= np.exp(logs)
        slope[each] += 1
        left[each] = -np.inf
    return total, slope


def _entropy(logits: Vector) -> tuple[float, Vector]:
    """Of the first draw, with its gradient by the logits."""
    logs = log_softmax(logits)
    entropy = -float(np.exp(logs) @ logs)
    return entropy, -np.exp(logs) * (logs + entropy)
