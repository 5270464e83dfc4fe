"""The protocol, on generated rooms."""

import os
from dataclasses import dataclass, replace

import pytest
from bench.runs import LESSONS, OWN, outcomes, stored
from hardships import room
from msgspec import structs
from recording import files

import memco
from memco.bench import dispatch
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.cases import Case
from memco.bench.choices import RANDOM
from memco.bench.journal import Journal, findings
from memco.bench.results import summarise
from memco.bench.splits import Batch

SPLITS = [OWN, replace(OWN, merged=True)]
HOW = Case(seeds=(1, 2), steps=20)


@dataclass(frozen=True)
class Broken(GeneratedRoom):
    error: Exception

    def game(self, seed):
        raise self.error


class Fatal(GeneratedRoom):
    """Ends the worker that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


def run(folder, splits=SPLITS, report=lambda *_: None, workers=1, **changes):
    batches = [Batch(structs.replace(HOW, **changes), split) for split in splits]
    return {outcome.cell.split: outcome.trials for outcome in outcomes(folder, batches, workers, report)}


@pytest.fixture(autouse=True)
def small_jobs(monkeypatch):
    monkeypatch.setattr(dispatch, "_CHUNK", 6)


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


def test_a_run_that_filled_the_disk_resumes(reference, tmp_path, monkeypatch):
    with room(0), pytest.raises(memco.InputError, match=r"run\.json cannot be written"):
        run(tmp_path)
    with room(100_000), pytest.raises(memco.StoreError, match="disk"):
        run(tmp_path)

    def cramped(journal, trials, costs, add=Journal.add):
        with room(1000):
            add(journal, trials, costs)

    with monkeypatch.context() as patch, pytest.raises(memco.InputError, match=r"episodes\.jsonl cannot be written"):
        patch.setattr(Journal, "add", cramped)
        run(tmp_path)
    assert run(tmp_path) == reference[1]


def test_a_folder_of_another_run_is_refused(reference):
    before = files(reference[0])
    with pytest.raises(memco.InputError, match="other options"):
        Journal(reference[0], {"wording": "old"})
    assert files(reference[0]) == before


@pytest.mark.parametrize("name", ["episodes.jsonl", "team.db"])
def test_a_folder_of_someone_elses_files_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(memco.InputError, match="not from a run"):
        run(tmp_path)
    assert files(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("content", [b"nonsense\n", b'{"split": "\xff"}\n'])
def test_a_damaged_log_is_named(tmp_path, content):
    Journal(tmp_path, {})
    (tmp_path / "episodes.jsonl").write_bytes(content)
    with pytest.raises(memco.InputError, match=r"episodes\.jsonl is damaged"):
        run(tmp_path)


def test_a_crash_is_a_failure_that_used_every_step(reference, tmp_path):
    won = next(trial for trial in reference[1]["new"] if trial.won and trial.seed == 1)
    tasks = [Broken("bathroom", 0, 0, ValueError("boom")), *[task for task in OWN.tasks if task.id == won.task]]
    crashed, fine = trials = run(tmp_path, [replace(OWN, tasks=tasks)], seeds=(1,))["new"]
    assert (crashed.won, crashed.crash, fine) == (False, "ValueError('boom')", won)
    result = summarise(trials, "")
    assert (result.episodes, result.crashes, result.success, result.steps) == (2, 1, 0.5, (20 + won.steps) / 2)


def test_a_broken_store_stops_the_run(tmp_path):
    split = replace(OWN, tasks=[Broken("bathroom", 0, 0, memco.StoreError("damaged"))])
    with pytest.raises(memco.StoreError):
        run(tmp_path, [split], policy=RANDOM)


def test_a_dead_worker_is_reported(tmp_path):
    with pytest.raises(memco.MemcoError, match="worker process died"):
        run(tmp_path, [replace(OWN, tasks=[Fatal("bathroom", 0, 0)])], policy=RANDOM, seeds=(1,), workers=2)


def test_the_random_policy_learns_nothing_and_takes_no_advice(tmp_path):
    result = summarise(run(tmp_path, policy=RANDOM)["new"], "none")
    assert (result.episodes, result.advised, result.sure, result.advice_tokens) == (8, 0, 0, 0)
    assert tuple(result.seeds) == HOW.seeds
    assert not list(tmp_path.glob("*.db"))


def test_ablations_share_one_snapshot_and_equal_cases_their_trials(tmp_path):
    settings = {"full": {}, "again": {}, "empty": {"use_local": False, "use_global": False}}
    cases = [Case(name=name, seeds=(1,), steps=5, settings=each) for name, each in settings.items()]
    full, again, empty = outcomes(tmp_path, [Batch(case, OWN) for case in cases])
    assert len(list(tmp_path.glob("*.db"))) == 1
    assert full.trials == again.trials != empty.trials
    assert len((tmp_path / "episodes.jsonl").read_bytes().splitlines()) == 2 * len(OWN.tasks)
    assert (full.costs["write"].count, full.costs["read"].count) == (len(LESSONS), len(OWN.tasks))


def test_mislabelled_episodes_have_the_other_outcome(reference, tmp_path):
    run(tmp_path, [OWN], seeds=(1,), games=1, mislabelled=1.0)
    assert [not each.success for each in stored(tmp_path).values()] == [
        each.success for each in stored(reference[0]).values()
    ]


def test_a_smaller_sample_of_games_is_part_of_a_larger_one():
    two, three = (set(Batch(Case(games=count), OWN).pairings) for count in (2, 3))
    assert (len(two), len(three), two < three) == (2, 3, True)


def test_runs_in_one_folder_add_up_and_the_latest_answer_stands(tmp_path):
    for steps, games in [(1, 1), (2, 1), (1, 2)]:
        run(tmp_path, [OWN], policy=RANDOM, seeds=(1,), steps=steps, games=games)
    assert [(each.cell.steps, len(each.trials)) for each in findings(tmp_path).outcomes] == [(1, 2), (2, 1)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cells.json", b"{}", "holds no finished run"),
        ("cells.json", b"[", r"cells\.json is damaged"),
        ("costs.jsonl", b"[\n", r"costs\.jsonl is damaged"),
        ("episodes.jsonl", b"", "lacks trials"),
    ],
)
def test_what_keeps_a_folder_from_being_reported_is_named(tmp_path, name, content, cause):
    run(tmp_path, [OWN], policy=RANDOM, steps=1)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(memco.InputError, match=cause):
        findings(tmp_path)
