"""SmolLM2-135M-Instruct behind llama.cpp. `.ci/with-model` starts it, with a context of 2048 tokens."""

import os

import pytest
from bench.runs import BRIEF, play
from conftest import unavailable

from memco.bench.choices import Constraint
from memco.bench.game import Manual
from memco.bench.model.chat import Chat
from memco.bench.model.menu import Menu
from memco.bench.model.options import ModelOptions
from memco.bench.model.react import React
from memco.bench.trials import LoggedStep

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 2048


@pytest.fixture(autouse=True)
def endpoint(monkeypatch):
    if not (url := os.environ.get("MEMCO_TEST_MODEL_URL")):
        unavailable("needs a real server: .ci/with-model uv run pytest")
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.mark.parametrize("constraint", Constraint)
def test_a_game_is_played_and_replayed(tmp_path, monkeypatch, constraint):
    case = {"policy": MODEL, "games": 1, "model": ModelOptions(constrain=constraint, reply_tokens=32)}
    [trial] = play(tmp_path / "first", **case).trials
    assert (trial.crash, trial.steps) == (None, 3)
    assert any(step.advice for step in trial.log)
    assert trial.usage.prompt_tokens > 100 * trial.usage.calls
    assert 3 <= trial.usage.calls <= trial.usage.reply_tokens <= 32 * trial.usage.calls
    if constraint != Constraint.NONE:
        game = next(task for task in BRIEF.tasks if task.id == trial.task).game(trial.seed)
        turn = game.reset()
        for step in trial.log:
            assert step.action in turn.actions
            turn = game.step(step.action)
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert play(tmp_path / "again", cache=tmp_path / "first" / "replies.db", **case).trials == [trial]


def test_a_history_that_overflows_the_context_is_shortened(path):
    chat = Chat(MODEL, ModelOptions(constrain=Constraint.GRAMMAR), path, 0)
    log = [LoggedStep("", False, "look", "You see a wall. " * count) for count in (CONTEXT, CONTEXT, 1, 1)]
    assert (
        React(chat, Manual(), (), "", "leave.", "You see a door.").move(log, Menu(["open door"]), "").text
        == "open door"
    )
    assert (chat.usage.calls, chat.usage.prompt_tokens < 200) == (1, True)


def test_a_held_reply_is_not_cut_short_by_a_context_that_is_nearly_full(path):
    chat, action = Chat(MODEL, ModelOptions(constrain=Constraint.GRAMMAR), path, 0), "count 1 2 3 4 5 6 7 8 9"

    def reply(words):
        return chat.reply([{"role": "user", "content": "a" + " a" * words}], Menu([action]))

    assert reply(0) == action
    assert reply(CONTEXT - chat.usage.prompt_tokens - 5) is None
