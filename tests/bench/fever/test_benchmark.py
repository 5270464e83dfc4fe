"""`memco bench fever`."""

import json

import pytest
from bench.fever.sample import TEST, TRAIN, bench, figures, write_folder
from bench.model.server import Answer, last
from bench.runs import stored
from recording import command

from memco.bench.choices import BaselineName


@pytest.fixture
def data(tmp_path):
    return write_folder(tmp_path / "data")


def credulous(request):
    is_new = "Claim: " in last(request)
    return Answer("I shall look.\n`search[Blue Tin]`" if is_new else "Action 2: Finish[SUPPORTS]")


def test_the_papers_claims_are_played_without_a_model(shared_data):
    output = json.loads(bench(shared_data / "fever", "--demonstrations", 20, "--json").out)
    paper, merged = output["splits"]["paper"], output["splits"]["paper_merged"]
    assert (output["steps"], paper["episodes"], merged["episodes"], merged["crashes"]) == (12, 60, 120, 0)
    assert (paper["experience"], paper["references"]) == ("40 demos, label-blind", {"always SUPPORTS": 0.45})


def test_a_wrong_answer_counts_its_steps_and_is_charged_the_budget(data, server):
    server.script = [credulous]
    result = figures(data, "--policy", "tiny", "--arm", "alone")
    assert (result["success"], result["steps"], result["charged_steps"]) == (0.25, 2, (2 + 3 * 12) / 4)
    assert server.requests[1]["messages"][-2]["content"] == "Search[Blue Tin]"


def test_a_model_sees_a_train_claim_of_each_label_and_no_list(data, server):
    figures(data, "--policy", "tiny", "--arm", "alone", "--steps", 1)
    texts = [message["content"] for message in server.requests[0]["messages"]]
    assert {text for text in texts if text.startswith("Finish[")} == {f"Finish[{label}]" for *_, label in TRAIN}
    assert texts[-1].endswith("Claim: Zorbal is a film.") and "Available" not in "".join(texts)


def test_a_train_claim_is_never_its_own_example(data, server):
    server.script = [credulous]
    figures(data, "--policy", "tiny", "--experience", "own")
    prompts = [json.dumps(request["messages"], ensure_ascii=False) for request in server.requests]
    assert {max(prompt.count(f"Claim: {claim}") for prompt in prompts) for _, claim, _ in TRAIN} == {1}


def test_labels_reach_memory_only_as_won_or_lost(tmp_path):
    def seen(name, train):
        figures(write_folder(tmp_path / name, train), "--out", tmp_path / name / "run")
        episodes = stored(tmp_path / name / "run", 41)
        return {id: (each.opening, each.steps[:-1], each.steps[-1].action) for id, each in episodes.items()}

    true = seen("true", TRAIN)
    assert len(true) == len(TRAIN) and true == seen("false", [(topic, claim, "REFUTES") for topic, claim, _ in TRAIN])


def test_memory_searches_for_the_claims_subject_and_leaves_the_answer_open(shared_data, tmp_path):
    bench(shared_data / "fever", "--split", "dev", "--out", tmp_path)
    logs = [json.loads(line)["log"] for line in (tmp_path / "episodes.jsonl").read_bytes().splitlines()]
    assert sum(not log[0]["observation"].startswith("Could not") for log in logs) > len(logs) / 2
    told = [step for log in logs for step in log if step["advice"].endswith("Finish")]
    assert told and all(step["action"].startswith("Finish[") and not step["sure"] for step in told)


def test_random_play_fills_arguments_from_the_claim(data, tmp_path):
    bench(data, "--policy", "random", "--out", tmp_path / "run")
    trials = [json.loads(line) for line in (tmp_path / "run" / "episodes.jsonl").read_bytes().splitlines()]
    opened = [(step["action"][7:-1], trial["goal"]) for trial in trials for step in trial["log"][:-1]]
    assert opened and all(words in goal for words, goal in opened)


@pytest.mark.parametrize("options", [["--arm", "memory-first"], *(["--baseline", name] for name in BaselineName)])
def test_every_arm_and_baseline_plays(data, server, monkeypatch, options):
    server.script = [Answer("Finish[REFUTES]")]
    result = figures(data, "--policy", "tiny", "--demonstrations", 1, "--games", 2, *options)
    assert (result["episodes"], result["crashes"]) == (2, 0)


def test_the_papers_experiment_is_reported_beside_the_paper_and_a_constant_answer(data, tmp_path):
    shown = bench(data, "--experiment", "paper", "--case", "Step budget", "--out", tmp_path / "run").out
    assert "up to 4 steps" in shown and "always SUPPORTS wins 25.00%" in shown
    assert command("report", tmp_path / "run").status == 0
    report = (tmp_path / "run" / "report.md").read_text(encoding="utf-8")
    assert all(text in report for text in ("71.19", "always SUPPORTS wins 25.00%", "Δ charged steps"))


def test_dev_claims_are_held_out_of_experience(data):
    result = json.loads(bench(data, "--split", "dev", "--json").out)["splits"]["dev"]
    assert (result["episodes"], result["experience"]) == (2, "6 demos, label-blind")


def test_files_saved_on_windows_read_the_same(data):
    clean = figures(data)
    for path in data.iterdir():
        text = path.read_text(encoding="utf-8").replace("NOT ENOUGH INFO", "not_enough_info")
        path.write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
    assert figures(data) == clean


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ([("film", "A claim.", "TRUE")], "line 1: the label 'TRUE'"),
        ([*TEST, ("film", " ", "REFUTES")], "line 5: `claim`"),
        ([("film", None, "REFUTES")], "line 1: Expected `str`"),
        ([], "holds no claims"),
    ],
)
def test_a_bad_claim_is_named(tmp_path, test, cause):
    assert cause in bench(write_folder(tmp_path, test=test)).err


def test_a_test_claim_among_the_train_claims_is_refused(data):
    (data / "claims_paper_train_B.jsonl").write_bytes((data / "claims_paper_test.jsonl").read_bytes())
    assert "the id 200 is also in" in bench(data).err


def test_a_missing_file_is_named(data, tmp_path):
    (data / "pages.jsonl").unlink()
    assert "pages.jsonl cannot be read" in bench(data).err
    assert "claims_paper_test.jsonl" in bench(tmp_path).err
