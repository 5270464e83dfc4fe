"""Whole runs with a scripted model, on generated rooms."""

import os
import signal
import sys
import threading
import time
from itertools import count

import pytest
from bench.model.server import (
    HANG,
    KEY,
    LISTING,
    PROMPT_TOKENS,
    REPLY_TOKENS,
    Answer,
    last,
    obey,
    offered,
    refusal,
    size,
    within,
)
from bench.runs import BRIEF, OWN, play, stored
from recording import files, python

from memco import MemcoError
from memco.bench.baselines.options import BaselineOptions
from memco.bench.choices import Arm, BaselineName, Constraint, Source
from memco.bench.journal import findings
from memco.bench.model.options import ModelOptions
from memco.bench.results import summarise
from memco.bench.trials import Usage
from memco.errors import InputError, ModelError

ONCE = ModelOptions(retries=0)
SMALLEST = BaselineOptions(memskill_rounds=2, memskill_rollouts=1, memskill_tasks=1, memskill_episodes=1)
RUN_UNTIL_STOPPED = """
import signal, sys
from pathlib import Path
from bench.runs import play
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    play(Path(sys.argv[1]), workers=2, arm="alone")
except KeyboardInterrupt:
    print("stopped")
"""


def steps(outcome):
    return [step for trial in outcome.trials for step in trial.log]


def texts(request):
    return [message["content"] for message in request["messages"]]


def usage(calls):
    return Usage(calls, calls * PROMPT_TOKENS, calls * REPLY_TOKENS)


def test_a_model_alone_has_no_memory_and_its_tokens_are_the_servers(server, tmp_path):
    outcome = play(tmp_path, arm=Arm.ALONE)
    assert (outcome.cell.arm, outcome.cell.experience, outcome.cell.stores) == ("model alone", "none", ())
    assert {(step.advice, step.sure, step.asked) for step in steps(outcome)} == {("", False, True)}
    assert [trial.usage for trial in outcome.trials] == [usage(3)] * 4
    assert {work: cost.usage for work, cost in outcome.costs.items()} == {"play": usage(len(server.requests))}
    assert [message["role"] for message in server.requests[2]["messages"]] == [
        "system",
        *["user", "assistant"] * 5,
        "user",
    ]


def test_advice_is_all_that_an_arm_adds_and_the_models_action_stands(server, tmp_path):
    server.script = [Answer("inventory")]
    play(tmp_path / "alone", OWN, arm=Arm.ALONE)
    alone, server.requests = server.requests, []
    outcome = play(tmp_path / "advice", OWN, settings={"sure_threshold": 0})
    assert outcome.cell.arm == "model with advice"
    assert {(step.action, step.asked, step.followed) for step in steps(outcome)} == {("inventory", True, False)}
    assert any(step.sure and step.advice for step in steps(outcome))
    for bare, advised, step in zip(alone, server.requests, steps(outcome), strict=True):
        assert texts(advised) == [*texts(bare)[:-1], f"{last(bare)}\n\n{step.advice}".strip()]
        assert advised | {"messages": []} == bare | {"messages": []}


def test_memory_first_asks_only_when_it_is_not_sure(server, tmp_path):
    confidences = sorted({step.confidence for step in steps(play(tmp_path, OWN, policy="memory", steps=8))})
    settings = {"sure_threshold": confidences[len(confidences) // 2]}
    outcome = play(tmp_path, OWN, steps=8, arm=Arm.MEMORY_FIRST, settings=settings)
    assert outcome.cell.arm == "memory first"
    assert {(step.sure, step.asked) for step in steps(outcome)} == {(True, False), (False, True)}
    assert all(step.followed for step in steps(outcome) if step.sure)
    asked = [(trial.log[:at], step) for trial in outcome.trials for at, step in enumerate(trial.log) if step.asked]
    for request, (before, step) in zip(server.requests, asked, strict=True):
        assert texts(request)[8::2] == [each.action for each in before]
        assert last(request).endswith(step.advice)


def test_a_thought_costs_a_step_and_stays_in_the_history(server, tmp_path):
    server.script = [Answer("<think>Hm.</think>think: find it"), Answer("fly away"), obey]
    [trial] = play(tmp_path, games=1, arm=Arm.ALONE).trials
    thought, rejected, _ = trial.log
    assert (thought.action, thought.observation, thought.is_thought) == ("think: find it", "OK.", True)
    assert (rejected.action, rejected.observation, rejected.is_thought) == ("fly away", "Nothing happens.", False)
    assert texts(server.requests[2])[-4:-1] == ["think: find it", "OK.", "fly away"]


@pytest.mark.parametrize("blank", [None, "", "<think>On and on"])
def test_a_model_that_says_nothing_is_nudged_once_and_then_loses_its_turn(server, tmp_path, blank):
    server.script = [Answer(blank), Answer("look"), Answer(blank)]
    [trial] = play(tmp_path, games=1, steps=2, arm=Arm.ALONE).trials
    assert [(step.action, step.is_thought) for step in trial.log] == [("look", False), ("think: ", True)]
    assert ["reply was empty" in last(request) for request in server.requests] == [False, True, False, True]
    assert (trial.crash, trial.usage.calls) == (None, 4)


@pytest.mark.parametrize("constraint", [Constraint.GRAMMAR, Constraint.SCHEMA])
def test_held_replies_have_the_available_actions_and_no_list_or_thoughts(server, tmp_path, constraint):
    [trial] = play(tmp_path, games=1, model=ModelOptions(constrain=constraint)).trials
    game = next(task for task in BRIEF.tasks if task.id == trial.task).game(1)
    turn = game.reset()
    for request, step in zip(server.requests, trial.log, strict=True):
        assert step.action in offered(request) == list(turn.actions)
        assert not any(LISTING in text or "think" in text for text in texts(request))
        turn = game.step(step.action)


def test_a_long_history_loses_its_older_steps_and_replays(server, tmp_path):
    server.script = [Answer("inventory")]
    case = {"games": 1, "steps": 12, "arm": Arm.ALONE, "model": ONCE}
    whole = play(tmp_path / "whole", **case)
    first, limit = server.requests[0], size(server.requests[5])
    server.script, server.requests = [within(limit, lambda _: Answer("inventory"))], []
    assert play(tmp_path / "short", **case).trials == whole.trials
    assert len(server.requests) > 12
    final = texts(server.requests[-1])
    assert final[:7] == texts(first)[:7]
    assert whole.trials[0].goal in final[7]
    assert f"({11 - len(final[8::2])} steps are left out here.)" in final[7]
    server.close()
    assert play(tmp_path / "again", cache=tmp_path / "short" / "replies.db", **case).trials == whole.trials


def test_a_briefing_is_cut_when_nothing_else_is_left_to_cut(server, tmp_path):
    play(tmp_path, games=1, steps=1, arm=Arm.ALONE)
    server.script = [within(size(server.requests[0]) + 200)]
    [trial] = play(tmp_path, games=1, steps=1, baseline=BaselineName.RETRIEVAL).trials
    assert (trial.briefing.text[:40] in last(server.requests[-1]), len(trial.briefing.text) > 200) == (True, True)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (None, "cannot be reached"),
        (refusal(401, f"Incorrect API key provided: {KEY}"), "refused the key"),
        (refusal(404, "The model `tiny` does not exist."), "does not serve the model 'tiny'"),
        (within(10), "too small for the shortest prompt"),
    ],
)
@pytest.mark.parametrize("case", [{}, {"experience": Source.OWN}, {"baseline": BaselineName.MEMRL}], ids=str)
def test_a_model_that_cannot_be_asked_stops_the_run_and_scores_nothing(server, tmp_path, fault, words, case):
    server.script = [fault]
    if not fault:
        server.close()
    with pytest.raises(ModelError, match=words):
        play(tmp_path, model=ONCE, **case)
    assert (tmp_path / "episodes.jsonl").read_bytes() == b""
    assert not any(KEY.encode() in content for content in files(tmp_path).values())
    with pytest.raises(InputError, match="no finished run"):
        findings(tmp_path)


def test_a_url_that_cannot_be_read_is_not_scored_as_crashes(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:port/v1")
    with pytest.raises(ModelError, match="OPENAI_BASE_URL"):
        play(tmp_path, arm=Arm.ALONE)


@pytest.mark.parametrize(
    ("module", "case", "extra"), [("openai", {}, "openai"), ("bm25s", {"baseline": BaselineName.A_MEM}, "baselines")]
)
def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch, module, case, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MemcoError, match=rf'uv sync --extra {extra}.*pip install "\.\[{extra}\]"'):
        play(tmp_path, **case)
    assert not list(tmp_path.glob("*.db"))


@pytest.mark.parametrize("experience", Source)
def test_a_stopped_run_resumes_without_asking_twice_and_replays_with_no_server(server, tmp_path, experience):
    case = {"experience": experience, "train_steps": 3, "model": ONCE}
    whole = play(tmp_path / "whole", **case)
    asked, server.requests = server.requests, []
    server.script = [*[obey] * 7, refusal(500, "Down."), obey]
    with pytest.raises(ModelError):
        play(tmp_path / "stopped", **case)
    del server.requests[7]
    resumed = play(tmp_path / "stopped", **case)
    assert server.requests == asked
    server.close()
    replayed = play(tmp_path / "replayed", cache=tmp_path / "whole" / "replies.db", **case)
    assert whole.trials == resumed.trials == replayed.trials
    assert whole.costs["play"] == replayed.costs["play"]
    assert stored(tmp_path / "whole") == stored(tmp_path / "stopped") == stored(tmp_path / "replayed")


def test_own_experience_is_what_the_model_did_without_its_thoughts(server, tmp_path):
    server.script = [lambda request: Answer("inventory" if "think: plan" in texts(request) else "think: plan")]
    outcome = play(tmp_path, games=1, experience=Source.OWN, train_steps=4)
    assert outcome.cell.experience == "4 own episodes"
    episodes = stored(tmp_path).values()
    assert sorted(episode.agent for episode in episodes) == ["bathroom", "bathroom", "bedroom", "bedroom"]
    assert {(each.success, *(step.action for step in each.steps)) for each in episodes} == {(False, *["inventory"] * 3)}


@pytest.mark.parametrize("baseline", BaselineName)
def test_a_baseline_runs_replays_and_accounts_for_every_call(server, tmp_path, baseline):
    numbers = count()

    def answer(request):
        return obey(request) if len(request["messages"]) > 1 else Answer(f"INSERT: Look around {next(numbers)} times.")

    server.script = [answer]
    case = {"games": 2, "steps": 2, "baseline": baseline, "baselines": SMALLEST, "model": ONCE}
    outcome = play(tmp_path / "first", **case)
    assert (outcome.cell.arm, outcome.cell.stores) == (f"model with {baseline}", ())
    assert not any(step.advice for step in steps(outcome))
    assert summarise(outcome.trials, "").crashes == 0
    has_memory, costs = baseline != BaselineName.ICL, outcome.costs
    assert {work: cost.count for work, cost in costs.items()} == {"play": 2} | (
        {"write": 4, "read": 2} if has_memory else {}
    )
    assert any(trial.briefing.text for trial in outcome.trials) == has_memory
    for trial, request in zip(outcome.trials, server.requests[-4::2], strict=True):
        assert trial.briefing.text in last(request)
    assert costs["play"].usage == usage(4)
    if has_memory:
        assert (costs["write"].usage.calls > 0) == (baseline != BaselineName.RETRIEVAL)
        assert costs["write"].seconds > 0
    # A prompt that comes up twice is charged twice, and sent once.
    total = sum((cost.usage for cost in costs.values()), Usage())
    assert total == usage(total.calls)
    assert total.calls >= len(server.requests)
    server.close()
    again = play(tmp_path / "again", cache=tmp_path / "first" / "replies.db", **case)
    assert again.trials == outcome.trials
    assert [cost.usage for cost in again.costs.values()] == [cost.usage for cost in costs.values()]


def test_workers_ask_at_once_and_give_what_one_does(server, tmp_path):
    one = play(tmp_path / "one", experience=Source.OWN, train_steps=3)
    both = threading.Barrier(2, timeout=60)

    def together(request):
        both.wait()
        return obey(request)

    server.script = [together, together, obey]
    assert play(tmp_path / "two", workers=2, experience=Source.OWN, train_steps=3).trials == one.trials
    assert not both.broken
    assert stored(tmp_path / "two") == stored(tmp_path / "one")


def test_a_fault_in_one_worker_stops_the_others(server, tmp_path):
    server.script = [HANG, refusal(401, f"Bad key {KEY}"), HANG]
    started = time.monotonic()
    with pytest.raises(ModelError, match="refused the key") as caught:
        play(tmp_path, workers=2, arm=Arm.ALONE, model=ModelOptions(retries=0, timeout=60))
    assert time.monotonic() - started < 60
    assert KEY not in f"{caught.value} {caught.value.__cause__}"


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(("how", "said"), [("SIGINT", "stopped\n"), ("SIGKILL", "")])
def test_workers_end_promptly_with_the_run(server, tmp_path, capfd, how, said):
    waiting = threading.Semaphore(0)
    server.script = [lambda _: waiting.release() or HANG]
    with python(RUN_UNTIL_STOPPED, tmp_path) as process:
        assert all(waiting.acquire(timeout=60) for _ in range(2))
        process.send_signal(getattr(signal, how))
        # The workers hold the pipe too, so it closes only when all are gone.
        assert process.communicate(timeout=10)[0] == said
    assert len(server.requests) == 2
    assert how == "SIGKILL" or capfd.readouterr().err == ""
