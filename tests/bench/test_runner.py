"""The protocol, on generated rooms."""

import os
from dataclasses import dataclass, replace

import pytest
from recording import files

import memco
from memco.bench import runner
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.choices import Policy
from memco.bench.journal import Journal
from memco.bench.results import summarise

ROOMS = ("bathroom", "bedroom")
LESSONS = [GeneratedRoom(room, 0, number) for room in ROOMS for number in range(10)]
EXPERIENCE = runner.Experience("rooms", "generated", lambda _: LESSONS)
OWN = runner.Split("new", EXPERIENCE, [GeneratedRoom(room, 9, number) for room in ROOMS for number in (0, 1)], ROOMS)
SPLITS = [OWN, replace(OWN, merged=True)]
HOW = runner.Run(Policy.MEMORY, [1, 2], steps=20)


@dataclass(frozen=True)
class Broken(GeneratedRoom):
    error: Exception

    def game(self, seed):
        raise self.error


class Fatal(GeneratedRoom):
    """Ends the worker that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


def run(folder, splits=SPLITS, report=lambda *_: None, **changes):
    return runner.run(splits, replace(HOW, **changes), Journal(folder, {"steps": 20}), report)


def stored(folder, seed=1):
    with memco.open(runner.store_path(folder, EXPERIENCE, seed), frozen=True) as team:
        return {episode.id: episode for episode in team.episodes()}


@pytest.fixture(autouse=True)
def small_jobs(monkeypatch):
    monkeypatch.setattr(runner, "_CHUNK", 6)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    return folder, run(folder)


def test_the_protocol(reference):
    folder, trials = reference
    assert [(trial.seed, trial.agent, trial.task) for trial in trials["new"]] == [
        (seed, task.domain, task.id) for seed in HOW.seeds for task in OWN.tasks
    ]
    assert trials["new"] == [trial for trial in trials["new_merged"] if trial.agent == trial.domain]
    assert len((folder / "episodes.jsonl").read_bytes().splitlines()) == len(trials["new_merged"]) == 16
    assert all(trial.steps == len(trial.log) <= HOW.steps for trial in trials["new_merged"])
    assert [episode.agent for episode in stored(folder).values()] == [lesson.domain for lesson in LESSONS]
    assert stored(folder, 1) != stored(folder, 2)


def test_two_workers_give_what_one_does(reference, tmp_path):
    folder, trials = reference
    assert run(tmp_path, workers=2) == trials
    assert stored(tmp_path) == stored(folder)


@pytest.mark.parametrize("stage", ["Gathering", "Testing"])
def test_a_resumed_run_gives_what_a_whole_one_does(reference, tmp_path, stage):
    def interrupt(now, done, total):
        if (now, done) == (stage, 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, report=interrupt)
    log = tmp_path / "episodes.jsonl"
    log.write_bytes(log.read_bytes()[:-10])
    assert run(tmp_path) == reference[1]
    assert len(log.read_bytes().splitlines()) == 16
    before, jobs = files(tmp_path), []
    assert run(tmp_path, report=lambda *job: jobs.append(job)) == reference[1]
    assert (jobs, files(tmp_path)) == ([], before)


def test_a_folder_of_another_run_is_refused(reference):
    before = files(reference[0])
    with pytest.raises(memco.InputError, match="other options"):
        Journal(reference[0], {"steps": 21})
    assert files(reference[0]) == before


@pytest.mark.parametrize("name", ["episodes.jsonl", "team.db"])
def test_a_folder_of_someone_elses_files_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(memco.InputError, match="not from a run"):
        run(tmp_path)
    assert files(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("content", [b"nonsense\n", b'{"split": "\xff"}\n'])
def test_a_damaged_log_is_named(tmp_path, content):
    Journal(tmp_path, {"steps": 20})
    (tmp_path / "episodes.jsonl").write_bytes(content)
    with pytest.raises(memco.InputError, match=r"episodes\.jsonl is damaged"):
        run(tmp_path)


def test_a_crash_is_a_failure_that_used_every_step(reference, tmp_path):
    won = next(trial for trial in reference[1]["new"] if trial.won and trial.seed == 1)
    tasks = [Broken("bathroom", 0, 0, ValueError("boom")), *[task for task in OWN.tasks if task.id == won.task]]
    crashed, fine = trials = run(tmp_path, [replace(OWN, tasks=tasks)], seeds=[1])["new"]
    assert (crashed.won, crashed.crash, fine) == (False, "ValueError('boom')", won)
    result = summarise(trials, "")
    assert (result.episodes, result.crashes, result.success, result.steps) == (2, 1, 0.5, (20 + won.steps) / 2)


def test_a_broken_store_stops_the_run(tmp_path):
    split = replace(OWN, tasks=[Broken("bathroom", 0, 0, memco.StoreError("damaged"))])
    with pytest.raises(memco.StoreError):
        run(tmp_path, [split], policy=Policy.RANDOM)


def test_a_dead_worker_is_reported(tmp_path):
    with pytest.raises(memco.MemcoError, match="worker process died"):
        run(tmp_path, [replace(OWN, tasks=[Fatal("bathroom", 0, 0)])], policy=Policy.RANDOM, seeds=[1], workers=2)


def test_the_random_policy_learns_nothing_and_takes_no_advice(tmp_path):
    result = summarise(run(tmp_path, policy=Policy.RANDOM)["new"], "none")
    assert (result.episodes, result.advised, result.sure, result.advice_tokens) == (8, 0, 0, 0)
    assert list(result.seeds) == HOW.seeds
    assert not stored(tmp_path)
