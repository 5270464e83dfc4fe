"""Files as users save them, and as they get damaged."""

import json
import random
import re
import tracemalloc
from io import StringIO

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from logs import EVENTS, anthropic, chat, model_spans, otlp, read, responses, write
from recording import refund

from memco import InputError, checks
from memco.traces import Logs, documents, sources, values

RUNS = [{"messages": chat(f"Refund é {n}"), "cost": 0.1, "big": 10**30} for n in range(3)]
LINES = [json.dumps(run, ensure_ascii=False) for run in RUNS]


@pytest.mark.parametrize("name", ["log.json", "log.jsonl", "log.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "\n".join(LINES),
        "\ufeff\r\n" + "\r\n\r\n".join(LINES) + "\r\n",
        "\n\ufeff".join(LINES),
        json.dumps(RUNS),
        json.dumps(RUNS, sort_keys=True, indent=2),
        "[\n" + ",\n".join(LINES) + "\n]",
        "[" + ",\n".join(LINES) + "]",
        "[" + "\n,".join(LINES) + "]",
        "\n".join(json.dumps(run, indent=1) for run in RUNS),
        json.dumps({"count": 3, "runs": RUNS, "next": None}),
        json.dumps({"data": RUNS}, indent=2),
    ],
    ids=range(11),
)
def test_layout_and_name_change_no_id(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    episodes, problems = read(tmp_path / name)
    clean, _ = read(write(tmp_path / "clean.jsonl", RUNS))
    assert ([(each.id, each.goal) for each in episodes], problems) == ([(each.id, each.goal) for each in clean], [])


@pytest.mark.parametrize("name", ["log.json", "log.jsonl"])
def test_what_python_and_javascript_write_is_read(tmp_path, name):
    (tmp_path / name).write_text(json.dumps([{"cost": float("nan"), "messages": chat('NaN "cut" \ud83d')}]))
    (episode,), _ = read(tmp_path / name)
    assert episode.goal == 'NaN "cut" ?'


@given(st.lists(st.sampled_from(['"', "\\", "NaN", "-Infinity", "é", " "])), st.integers(1, 9))
def test_nan_is_told_from_text_wherever_a_chunk_ends(pieces, size):
    text = "".join(pieces)
    file = documents._Standard(StringIO(json.dumps([text, float("nan"), text, float("-inf")])))
    assert json.loads(b"".join(iter(lambda: file.read(size), b""))) == [text, None, text, None]


@given(st.lists(st.sampled_from(["\ud83d", "\ude00", "\U0001f600", "\\", "ud83d", "é", " "])), st.integers(1, 20))
def test_a_document_takes_half_an_emoji_as_a_line_does(pieces, size):
    file = documents._Standard(StringIO(text := json.dumps(["".join(pieces)])))
    assert json.loads(b"".join(iter(lambda: file.read(size), b""))) == values.parse(text)


@pytest.mark.parametrize("name", ["log.json", "log.jsonl"])
def test_a_number_too_large_for_a_float_is_null(tmp_path, name):
    (tmp_path / name).write_text(LINES[0].replace("0.1", "1e999"))
    assert len(read(tmp_path / name)[0]) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[" * 10**6, "nested too deeply"), ("[1e99999999999999999999]", "out of range"), ("0.5", "must be an object")],
    ids=range(3),
)
def test_a_document_that_holds_no_record(tmp_path, text, cause):
    (tmp_path / "log.json").write_text(text)
    assert cause in read(tmp_path / "log.json")[1][0]


@pytest.mark.parametrize("stray", ['{"loss": 1}', "Started logging"])
def test_a_file_of_other_data_is_given_up_on_but_a_log_never(tmp_path, monkeypatch, stray):
    monkeypatch.setattr(sources, "MAX_STRAYS", 5)
    (path := tmp_path / "log.jsonl").write_text("\n".join([stray] * 20))
    *faults, last = read(path)[1]
    assert len(faults) == 5 and "read no further" in last
    path.write_text("\n".join([*[stray] * 5, LINES[0], *[stray] * 20, LINES[1]]))
    assert list(map(len, read(path))) == [2, 25]


def test_names_as_tables_and_people_write_them(tmp_path):
    runs = [RUNS[0] | {"agent": "desk", "task_id": 7}, RUNS[1] | {"agent": " desk ", "task_id": 7.0}]
    found = Logs([write(tmp_path / "log.jsonl", runs)]).runs(pytest.fail)
    assert [(run.episode.agent, run.task) for run in found] == [("desk", "7")] * 2


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[0][:50].encode(), "not JSON .*column"),
        (b"Started logging", "not JSON"),
        (LINES[0].encode("latin-1"), "not UTF-8"),
        (b"7", "must be an object"),
        (b'{"prompt": "hi"}', "no messages.*fields prompt"),
        (b'{"messages": "{", "success": 0.5}', "neither success nor failure"),
        (b'{"messages": [7]}', "list of objects"),
        (b'{"messages": []}', "no message of the user"),
        (b'{"messages": [{"role": "robot"}]}', "unknown role 'robot'"),
        (b'{"messages": [{"role": "assistant", "tool_calls": [{}]}]}', "no name"),
        (b'{"choices": [{"message": {"content": "Hi"}}]}', "without its request"),
        (b"[" * 5000 + b"]" * 5000, "nested too deeply"),
        (json.dumps(chat("x" * (checks.MAX_TEXT + 1))).encode(), "the limit is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_reported_and_the_rest_kept(tmp_path, place, line, cause):
    lines = [each.encode() for each in LINES]
    (tmp_path / "log.jsonl").write_bytes(b"\n".join([*lines[:place], line, *lines[place:]]))
    episodes, (problem,) = read(tmp_path / "log.jsonl")
    assert [each.events for each in episodes] == [EVENTS] * 3
    assert re.search(f"log.jsonl, line {place + 1}: .*{cause}", problem)


def test_an_endless_number_does_not_crash_the_parser(tmp_path):
    (tmp_path / "log.json").write_text(json.dumps(RUNS).replace("0.1", "9" * 100_000))
    assert len(read(tmp_path / "log.json")[0]) == 3


def test_a_line_past_the_limit_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE", 2000)
    episodes, (problem,) = read(write(tmp_path / "log.jsonl", [chat("x" * 200_000), chat()]))
    assert (len(episodes), "line 1: The line is longer than 2,000" in problem) == (1, True)


def test_a_document_is_kept_up_to_where_it_is_cut(tmp_path):
    (tmp_path / "log.json").write_text(json.dumps([RUNS[0], None, *RUNS[1:]])[:-40])
    episodes, problems = read(tmp_path / "log.json")
    assert len(episodes) == 2
    assert re.search("record 2: .*not null.*record 4: It is not JSON", " ".join(problems))


def test_a_folder_is_searched_for_logs_and_a_bad_file_spoils_no_other(tmp_path):
    for name in ("deep/er/a.JSONL", ".hidden/b.jsonl", "notes.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write(tmp_path / name, [chat(name)])
    (tmp_path / "wide.json").write_text(LINES[0], encoding="utf-16")
    (tmp_path / "empty.json").touch()
    episodes, (problem,) = read(tmp_path)
    assert [each.goal for each in episodes] == ["deep/er/a.JSONL"]
    assert "wide.json: It is not UTF-8" in problem
    with pytest.raises(InputError, match="cannot be read"):
        Logs([tmp_path / "missing"])


@pytest.mark.parametrize(
    "make",
    [
        lambda count: [{"n": n, "messages": chat()} for n in range(count)],
        lambda count: otlp([each for n in range(count // 4) for each in model_spans(trace=n + 1)]),
    ],
)
def test_memory_does_not_grow_with_a_document(tmp_path, make):
    peaks = []
    for count in (120, 600):
        (tmp_path / "log.json").write_text(json.dumps(make(count)))
        tracemalloc.start()
        assert sum(1 for _ in Logs([tmp_path / "log.json"]).runs(pytest.fail)) >= count // 4
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


JUNK = [None, True, -1, 1e308, 10**30, "", "x", "[{", "\0", "\ud800", [], [[]], [None], [{}], {}, {"type": []}]
SAMPLES = [
    {"messages": chat(), "tools": [{"function": {"name": "find"}}], "success": 1, "agent": "a", "timestamp": 1},
    {
        "request": {"input": responses()[:5], "previous_response_id": None},
        "response": {"id": "r", "output": responses()},
    },
    {"request": {"messages": anthropic()}, "response": {"choices": [{"message": chat()[2]}]}},
    {"session_id": 1, "message": chat()[2]},
    otlp(model_spans(encode=lambda value: value)[:2]),
    json.loads(msgspec.json.encode(refund(1))),
]


def mutated(value, rng):
    if not isinstance(value, list | dict) or not value or rng.random() < 0.12:
        return rng.choice(JUNK + SAMPLES[:1])
    chosen = rng.choice(range(len(value)) if isinstance(value, list) else list(value))
    copy = value.copy()
    copy[chosen] = mutated(value[chosen], rng)
    if rng.random() < 0.1:
        del copy[chosen]
    return copy


@settings(max_examples=20)
@given(st.integers())
def test_no_damage_to_a_record_harms_its_neighbour(tmp_path_factory, seed):
    rng, folder = random.Random(seed), tmp_path_factory.mktemp("fuzz")
    records = [mutated(mutated(sample, rng), rng) for sample in SAMPLES * 4] + [{"messages": chat("whole")}]
    (folder / "log.json").write_text(json.dumps(records))
    for path in (write(folder / "log.jsonl", records), folder / "log.json"):
        episodes, _ = read(path)
        assert [each.events for each in episodes if each.goal == "whole"] == [EVENTS]
        assert episodes == list(map(checks.episode, episodes))
