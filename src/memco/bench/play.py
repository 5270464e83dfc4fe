"""Plays trials: memory, a model, both or neither choose the actions."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from msgspec.structs import replace

from memco.agent import Agent, Episode
from memco.bench import forms
from memco.bench.cases import Case
from memco.bench.choices import Arm
from memco.bench.game import Example, Game, Manual, Outage, Turn
from memco.bench.model.chat import Chat
from memco.bench.model.menu import Menu
from memco.bench.model.react import AFTER_THOUGHT, THINK, React
from memco.bench.model.replies import Move
from memco.bench.splits import Task
from memco.bench.trials import Briefing, LoggedStep, Trial, Usage
from memco.errors import ModelError, StoreError
from memco.support.advice import Advice


class Assignment(NamedTuple):
    agent: str
    task: Task
    steps: int
    examples: Sequence[Example] = ()
    manual: Manual = Manual()
    briefing: Briefing = Briefing()


class Stopwatch:
    def __init__(self) -> None:
        self.seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        started = perf_counter()
        yield
        self.seconds += perf_counter() - started


class Player:
    """Plays a case's trials for one seed. `chat` is its model, if it has one."""

    def __init__(self, case: Case, seed: int, chat: Chat | None) -> None:
        self._case, self._seed, self._chat = case, seed, chat
        self.reading = Stopwatch()
        """The time spent in memory."""

    def attempt(self, assignment: Assignment, memory: Agent | None = None) -> Trial:
        """The caller fills in the trial's split and conditions."""
        agent, task, steps, examples, manual, briefing = assignment
        trial = Trial("", self._seed, agent, task.id, task.domain, "", False, steps, (), briefing=briefing)
        rng, log, chat = random.Random(f"{self._seed} {agent} {task.id}"), list[LoggedStep](), self._chat
        spent = chat.usage if chat else Usage()
        try:
            game = task.game(self._seed)
            turn = game.reset()
            trial = replace(trial, goal=game.goal, opening=turn.observation)
            with self.reading.running():
                episode = memory.episode(game.goal, turn.observation, actions=turn.actions) if memory else None
            model = React(chat, manual, examples, briefing.text, game.goal, turn.observation) if chat else None
            scores = [turn.score]
            while not turn.is_over and len(log) < steps:
                turn = self._step(game, manual, turn, episode, model, rng, log)
                scores.append(turn.score)
            taken = len(log) if turn.won or turn.lost else steps
            trial = replace(trial, won=turn.won, steps=taken, forfeited=0 if turn.won else steps - taken)
            trial = replace(trial, score=turn.score, best_score=max((s for s in scores if s is not None), default=None))
        except (StoreError, ModelError, Outage):
            raise  # says nothing about the task, and would spoil every other one
        except Exception as error:
            trial = replace(trial, crash=repr(error))
        return replace(trial, log=tuple(log), usage=chat.usage - spent if chat else spent)

    def _step(
        self,
        game: Game,
        manual: Manual,
        turn: Turn,
        episode: Episode | None,
        model: React | None,
        rng: random.Random,
        log: list[LoggedStep],
    ) -> Turn:
        """A thought costs a step, and reaches neither the game nor memory."""
        with self.reading.running():
            advice = episode.advise() if episode else Advice()
        asked = model is not None and not (advice.sure and self._case.arm == Arm.MEMORY_FIRST)
        if model and asked:
            move = model.move(log, Menu.of(turn.actions, manual.forms, advice.action), advice.text)
        else:
            move = Move(
                advice.action if isinstance(advice.action, str) else guess(game, turn, manual, rng, advice.text)
            )
        if move.is_thought:
            action, observation = THINK + move.text, AFTER_THOUGHT
        else:
            turn = game.step(move.text)
            action, observation = move.text, turn.observation
            with self.reading.running():
                if episode:
                    episode.step(action, observation, actions=turn.actions, reward=turn.reward)
        said = (advice.confidence, _records_shown(advice), action == advice.action, asked, move.is_thought)
        log.append(LoggedStep(advice.text, advice.sure, action, observation, *said))
        return turn


def guess(game: Game, turn: Turn, manual: Manual, rng: random.Random, advice: str = "") -> str:
    """An action at random. Advice that leaves an argument open still names the command, in its last line."""
    if turn.actions:
        return rng.choice(turn.actions)
    advised = forms.named_in(advice.rpartition("\n")[2], manual.forms)
    return forms.at_random(advised or manual.forms or [forms.SLOT], game.goal, rng)


def _records_shown(advice: Advice) -> int:
    """Records that say the same thing share a line, and the last line is the action."""
    return len(advice.text.splitlines()) - bool(advice.text and advice.action)
