"""The replay's protocol, and its arithmetic."""

import json
from types import SimpleNamespace

import pytest
from logs import chat, write
from msgspec.structs import replace
from recording import command, files, refund

import memco
from memco import Advice, News, Step, ToolCall
from memco.replay import check, folds
from memco.replay.figures import Error, Share
from memco.traces import Logs, Run

FIND, PAY = ToolCall("find", {"order": 1}), ToolCall("pay", {"order": 1, "amount": 2})
EVENTS = (Step("I will find it.", ""), Step(FIND, "ok"), Step("Pay?", ""), News("Yes."), Step(PAY, "Error: 7 is late"))


def run(number, task=None, success=True):
    return Run(replace(refund(number), events=EVENTS, success=success), str(number if task is None else task), "")


def counts(share):
    return share.count, share.of


def test_tasks_are_dealt_out_whole():
    runs = [run(number, f"task {number % 12}") for number in range(36)]
    tasks = {each.episode.id: each.task for each in runs}
    parts = [
        ({each.task for each in learned}, {tasks[each.id] for each in held}) for learned, held in folds.split(runs)
    ]
    assert parts[2][1] == {"task 2", "task 6", "task 10"}
    assert all(learned == set(tasks.values()) - held for learned, held in parts)


def test_nothing_is_learned_from_the_task_that_is_replayed():
    def own_tool(number):
        episode = replace(refund(number), events=(Step(ToolCall(f"tool{number % 4}"), "ok"),))
        return Run(replace(episode, opening=memco.Opening("Do it")), str(number % 4), "")

    figures = check(map(own_tool, range(40)))
    assert [counts(each) for each in (figures.memory.next_tool, *figures.baselines.values())] == [(0, 40)] * 4


def test_a_regular_agent_is_foreseen():
    figures = check(Run(refund(number), str(number), "") for number in range(24))
    assert figures.memory.next_tool.rate > 0.5
    assert figures.new_agent.next_tool.rate > 0.5
    assert counts(figures.baselines["five_neighbours"]) == (72, 72)


def test_every_figure_of_scripted_advice(monkeypatch):
    warning = SimpleNamespace(record=SimpleNamespace(kind="failure", text="pay failed before find"))
    script = [
        Advice(action=FIND, sure=True, entries=(warning,)),
        Advice(action=PAY),  # after the words that announce the call, and so never asked for
        Advice(action=PAY, sure=True),
        None,
        Advice(action=ToolCall("pay", {"order": 9}), entries=(warning,)),
    ]
    monkeypatch.setattr(memco.Episode, "advise", lambda self: script[len(self._events)])
    figures = check([run(0), run(0), run(1), run(2, success=False), run(3, success=None)], error_pattern="^Error")
    own = figures.memory
    assert (figures.runs, figures.scored_runs, own) == (4, 2, figures.new_agent)
    assert list(map(counts, [own.next_tool, own.whole_call, own.advised])) == [(4, 4), (2, 4), (4, 4)]
    assert list(map(counts, [own.sure, own.sure_call, own.sure_without_call])) == [(2, 4), (2, 2), (2, 2)]
    assert list(map(counts, [own.arguments_given, own.arguments_right])) == [(4, 6), (2, 4)]
    assert list(map(counts, [own.warnings.precision, own.warnings.recall, own.warnings.in_vain])) == [
        (4, 4),
        (4, 4),
        (0, 4),
    ]
    assert figures.errors == [Error("pay", "Error: _ is late", 4, 4)]
    assert check([run(0), run(1)]).memory.warnings.precision == Share(0, 2, 0.0)


def test_the_pattern_changes_no_advice():
    runs = list(map(run, range(12)))
    plain, judged = check(runs).memory, check(runs, error_pattern="Error|ok").memory
    assert replace(plain, warnings=judged.warnings) == judged
    assert plain.warnings.precision.of == judged.warnings.precision.of


def test_unlabelled_runs_stand_in_and_a_large_fold_is_sampled(monkeypatch):
    monkeypatch.setattr(folds, "MAX_REPLAYED", 2)
    figures = check(run(number, success=None) for number in range(12))
    assert (figures.scored_on, figures.runs, figures.replayed, figures.memory.next_tool.of) == ("unlabelled", 12, 8, 16)


def test_the_command_prints_tables_or_json_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "log.jsonl", [{"messages": chat(), "t": n, "success": True} for n in range(8)])
    arguments = ("check", "log.jsonl", "--task-field", "t", "--error-pattern", "done")
    status, out, err = command(*arguments)
    assert (status, err, list(files(tmp_path))) == (0, "", ["log.jsonl"])
    assert all(part in out for part in ("8 runs of 8 tasks", "100.0% (24/24)", "refund: done", "not gains in live"))
    assert json.loads(command(*arguments, "--json").out)["baselines"]["previous_tool"] == {
        "count": 24,
        "of": 24,
        "rate": 1,
    }
    assert "stood in for it in 2" in command("check", write(tmp_path / "a.jsonl", [chat("a"), chat("b")])).out
    assert "two tasks or more" in command("check", "log.jsonl").err
    assert "not a regular expression" in command(*arguments[:-1], "(").err
    assert "no tool call" in command("check", write(tmp_path / "b.jsonl", [chat("a")[:2], chat("b")[:2]])).err


def test_the_baselines_on_tau_bench(shared_data, monkeypatch):
    monkeypatch.setattr(memco.Team, "add_all", lambda self, episodes: episodes)  # the baselines need no memory
    runs = Logs([shared_data / "traces/tau-bench-airline-gpt-4o.json"]).runs(pytest.fail)
    assert [round(each.rate, 3) for each in check(runs).baselines.values()] == [0.473, 0.565, 0.689]
