"""A run's outcome, agent and task."""

import pytest
from logs import chat, only, read, write

from memco import InputError
from memco.traces import Fields, Logs


@pytest.mark.parametrize(
    ("value", "when", "success"),
    [
        *[(value, None, True) for value in (True, 1, 1.0, "1", "True", " passed")],
        *[(value, None, False) for value in (False, 0, "0.0", "false", "FAILED")],
        ("", None, None),
        ("Resolved", "resolved", True),
        ("escalated", "resolved", False),
        (0.8, "0.8", True),
        ("3", "4", False),
        (False, "false", True),
    ],
)
def test_outcomes(tmp_path, value, when, success):
    record = {"messages": chat(), "a.b": [{"won": value}]}
    assert only(tmp_path, record, success_field="a.b.0.won", success_when=when).success is success


@pytest.mark.parametrize("value", [0.5, 5, "escalated", {"passed": True}, []])
def test_an_unclear_outcome_is_not_guessed(tmp_path, value):
    episodes, (problem,) = read(write(tmp_path / "log.jsonl", [{"messages": chat(), "success": value}]))
    assert (episodes, "--success-when" in problem) == ([], True)


def test_an_apis_success_is_not_the_runs(tmp_path):
    record = {"request": {"messages": chat()[:-1]}, "response": chat()[-1], "success": True}
    assert only(tmp_path, record).success is None


def test_a_run_may_lack_its_outcome_but_not_its_agent(tmp_path):
    records = [{"messages": chat(), "meta": meta} for meta in ({"by": 7}, {"won": True}, {"by": "b", "won": False})]
    episodes, (problem,) = read(write(tmp_path / "log.jsonl", records), success_field="meta.won", agent_field="meta.by")
    assert [(each.agent, each.success) for each in episodes] == [("7", None), ("b", False)]
    assert "line 2: The run has no agent at 'meta.by'" in problem


@pytest.mark.parametrize("option", ["success_field", "agent_field", "task_field"])
def test_a_mistyped_field_is_refused_at_once(tmp_path, option):
    with pytest.raises(InputError, match=r"'wno'.*messages, won"):
        Logs([write(tmp_path / "log.jsonl", [{"messages": chat(), "won": True}])], Fields(**{option: "wno"}))


def test_tasks(tmp_path):
    path = write(tmp_path / "log.jsonl", [{"messages": chat("Hi"), "task_id": 0, "a": "x", "b": 2}, chat("Hi")])
    for field, tasks in [(None, ["0", "Hi"]), ("a, b", ["x/2", "Hi"])]:
        assert [run.task for run in Logs([path], Fields(task_field=field)).runs(pytest.fail)] == tasks
