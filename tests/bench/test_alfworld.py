"""`memco bench alfworld` on the official games."""

import json
import tempfile
from functools import cache

import pytest
from bench.model.server import KEY, Answer, obey, refusal
from recording import command, files

from memco.bench.alfworld import benchmark, data

# Episodes, the least share won and the most steps on average.
TARGETS = {
    "valid_unseen": (134, 0.99, 8.5),
    "valid_seen": (140, 0.99, 7.5),
    "paper_unseen": (70, 0.99, 9.5),
    "nonsense": (134, 0.98, 9),
    "trace": (140, 0.95, 30),
    "empty": (134, 0, 30),
}
MODEL = ["--policy", "tiny", "--games", 1, "--steps", 3, "--demonstrations", 1]
_games = cache(data.list_games)


@pytest.fixture
def bench(shared_data, monkeypatch):
    monkeypatch.setattr(benchmark, "list_games", _games)
    return lambda *options: command("bench", "alfworld", "--data", shared_data, "--workers", 1, "--seeds", 41, *options)


def test_memory_meets_its_targets(bench):
    status, out, err = bench("--json", "--policy", "memory", *[f"--split={name}" for name in TARGETS])
    assert (status, err) == (0, "")
    splits = json.loads(out)["splits"]
    assert list(splits) == list(TARGETS)
    for name, (episodes, success, steps) in TARGETS.items():
        assert (splits[name]["episodes"], splits[name]["crashes"]) == (episodes, 0), name
        assert splits[name]["success"] >= success, name
        assert splits[name]["steps"] <= steps, name
    assert splits["empty"]["advised"] == splits["empty"]["sure"] == 0


def test_a_kept_run_resumes_and_its_table_fits_80_columns(bench, tmp_path):
    options = ["--demonstrations", 2, "--steps", 2, "--out", tmp_path, "--split", "paper_unseen_merged"]
    result = json.loads(bench(*options, "--json").out)["splits"]["paper_unseen_merged"]
    log = (tmp_path / "episodes.jsonl").read_bytes()
    assert result["episodes"] == len(log.splitlines()) == 4 * TARGETS["paper_unseen"][0]
    lines = bench(*options).out.splitlines()
    assert max(map(len, lines)) <= 80
    row = ["paper_unseen_merged", str(result["episodes"]), f"{result['success']:.2%}", f"{result['steps']:.2f}"]
    assert lines[-1].split()[:4] == row
    assert lines[-1].rstrip().endswith(result["experience"])
    assert "other options" in bench(*options, "--wording", "old").err
    assert (tmp_path / "episodes.jsonl").read_bytes() == log


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--split test", "no split 'test'"),
        ("--seeds 1-3", "--seeds takes whole numbers"),
        ("--steps 0", "--steps"),
        ("--policy oracle --games 1 --demonstrations 0", "Set OPENAI_API_KEY"),
        ("--arm alone", "needs a model"),
        ("--policy m --arm alone --baseline icl", "Give one of the two"),
        ("--policy m --request [1]", "--request takes a JSON object"),
        ("--policy m --timeout 0", "timeout"),
        ("--case full", "Give --experiment too"),
        ("--experiment missing.toml", "missing.toml cannot be read"),
        ("--data missing", "missing is not a folder"),
        ("--split trace --trace missing.jsonl", "missing.jsonl cannot be read"),
    ],
)
def test_a_bad_option_is_named(bench, options, cause):
    status, out, err = bench(*options.split())
    assert (bool(status), out) == (True, "")
    assert cause in err


def test_a_trace_cannot_teach_the_games_that_test_it(bench, shared_data, tmp_path):
    game = _games(data.find_games(shared_data), "valid_seen")[0]
    (trace := tmp_path / "trace.jsonl").write_text(json.dumps({"game": game.id, "steps": []}))
    assert f"line 1: {game.id!r} is no train or valid_unseen game" in bench("--split", "trace", "--trace", trace).err


@pytest.mark.parametrize(("content", "cause"), [("\n", "holds no episodes"), ('\n{"game": "a"}', "line 2")])
def test_a_faulty_trace_is_named(bench, tmp_path, content, cause):
    (trace := tmp_path / "trace.jsonl").write_text(content)
    assert cause in bench("--split", "trace", "--trace", trace).err


def test_an_experiment_runs_the_chosen_cases_and_names_those_that_want_a_model(bench, tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        'splits = ["paper_unseen"]\ncase = [{name = "curve", steps = [1, 2]}, {name = "bare", arm = "alone"}]'
    )
    options = ["--experiment", file, "--games", 2, "--demonstrations", 1]
    cases = json.loads(bench(*options, "--case", "curve", "--json").out)["cases"]
    assert [(case["case"], case["steps"], case["result"]["episodes"]) for case in cases] == [
        ("curve", 1, 2),
        ("curve", 2, 2),
    ]
    assert "Left out, as they need a model for their policy: bare." in bench(*options).out


def test_a_model_is_shown_a_train_game_and_its_run_replays(bench, server, tmp_path):
    options = [*MODEL, "--cache", tmp_path / "replies.db", "--request", '{"temperature": null, "top_k": 1}', "--json"]
    status, out, err = bench(*options)
    assert (status, err) == (0, "")
    result = json.loads(out)
    assert (result["policy"], result["arm"]) == ("tiny", "model with advice")
    assert result["splits"]["paper_unseen"]["calls"] == len(server.requests) == 3
    first = server.requests[0]
    assert ("temperature" in first, first["top_k"]) == (False, 1)
    example, task = (message["content"] for message in first["messages"] if "Your task is to" in message["content"])
    assert example not in task
    assert first["messages"][2]["content"].startswith("think: ")
    server.close()
    assert bench(*options).out == out


def test_a_stopped_run_prints_no_score_or_key_and_keeps_the_replies_it_paid_for(bench, server, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    server.script = [Answer(f"look {KEY}"), refusal(401, f"Incorrect API key provided: {KEY}")]
    status, out, err = bench(*MODEL)
    [folder] = tmp_path.iterdir()
    assert (status, out) == (1, "")
    assert f"give the same command with --out {folder}" in err
    assert "refused the key" in err
    server.script = [obey]
    status, out, _ = bench(*MODEL, "--out", folder)
    assert (status, len(server.requests)) == (0, 4)
    assert not any(KEY.encode() in content for content in [(out + err).encode(), *files(folder).values()])
