"""The benchmarks' files, as users save them and as they get damaged."""

import json
import random
import re
from contextlib import suppress

import pytest
from bench.pddl.sample import DOMAIN, PROBLEM, loaded

from memco import InputError
from memco.bench import experiments
from memco.bench.alfworld import task
from memco.bench.alfworld.retellings import read_goals
from memco.bench.fever.claims import read_claims
from memco.bench.pddl.engine import Engine
from memco.bench.pddl.parsing import load

CLAIMS = [{"id": id, "claim": f"Zoë is {id}.", "label": "SUPPORTS", "ab_domain": "A"} for id in (7, 8)]
DEEP = "[" * 3000 + "]" * 3000


def claims(folder, text):
    (folder / "claims_paper_train.jsonl").write_text(json.dumps(CLAIMS[0] | {"id": 1}))
    (folder / "claims_paper_test.jsonl").write_text(text, encoding="utf-8")
    return [(claim.id, claim.text) for claim in read_claims(folder, None)[1]]


def experiment(folder, text):
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    return experiments.load(str(folder / "mine.toml"), "alfworld", {}, ())


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(CLAIMS),
        "\n" + json.dumps(CLAIMS, indent=2),
        "".join(f"\ufeff{json.dumps(each)}\r\n" for each in CLAIMS),
        "\n".join(json.dumps(each | {"id": float(each["id"])}) for each in CLAIMS),
    ],
    ids=["list", "indented list", "joined files", "floats"],
)
def test_lines_as_other_programs_write_them(tmp_path, text):
    assert claims(tmp_path, text) == [("7", "Zoë is 7."), ("8", "Zoë is 8.")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps([CLAIMS[0], {}]), "record 2: .*missing required field"),
        (f'{{"notes": {DEEP}}}', "line 1: it is nested too deeply"),
        (json.dumps(CLAIMS[0] | {"label": "x" * 10**6}), "line 1: the label 'x{79} is not"),
        (json.dumps(CLAIMS[0] | {"claim": "x" * 3 * 10**6}), "line 1: the claim has 3,000,000 characters"),
    ],
    ids=range(4),
)
def test_a_bad_record_is_named_briefly(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        claims(tmp_path, text)


def test_a_games_goals_may_be_on_several_lines_and_some_blank(tmp_path):
    (path := tmp_path / "goals.jsonl").write_text('{"game": "a", "goals": ["x", " "]}\n{"game": "a", "goals": ["y"]}')
    assert read_goals(path) == {"a": ["x", "y"]}
    path.write_text("")
    with pytest.raises(InputError, match="holds no goals"):
        read_goals(path)


def test_an_endlessly_nested_game(tmp_path):
    (path := tmp_path / "game.tw-pddl").write_text(f'{{"notes": {DEEP}}}')
    with pytest.raises(InputError, match="nested too deeply"):
        task.load(path)


def test_a_comment_of_pddl_may_be_in_any_encoding(tmp_path):
    clean = loaded(tmp_path)
    (tmp_path / "domain.pddl").write_bytes(f"; Jörg {'(' * 2000}\n{DOMAIN}".encode("latin-1"))
    assert load(tmp_path / "domain.pddl", tmp_path / "p1.pddl") == clean


@pytest.mark.parametrize("depth", [900, 200_000])
def test_endlessly_nested_pddl(tmp_path, depth):
    with pytest.raises(InputError, match="nested too deeply"):
        loaded(tmp_path, problem=PROBLEM.replace("(:goal", "(:goal" + "(and" * depth) + ")" * depth)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"steps = {DEEP}", "nested too deeply"),
        (f"steps = {'9' * 5000}", "digits"),
        ("a" + ".a" * 10**5 + " = 1", "more than 10,000 characters"),
        ("title = \u201cMine\u201d", "line 1.*curly quotes"),
        (f"steps = {[*range(1, 99)]}\nunreliable = {[*range(99)]}\ncase = [{{name = 'a'}}]", "at most 1,000 cases"),
    ],
    ids=range(5),
)
def test_an_experiment_past_a_limit(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"mine\.toml.*{cause}"):
        experiment(tmp_path, text)


def damaged(text, rng):
    """A word or a bracketed group is dropped, or takes the place of another."""
    pieces = re.findall(r'\([^()]*\)|"[^"]*"|[\w?:.-]+|\s+|.', text)
    pieces[rng.randrange(len(pieces))] = rng.choice(["", rng.choice(pieces)])
    return "".join(pieces)


def test_any_damage_gives_a_result_or_an_error_of_ours(tmp_path):
    rng, toml = random.Random(0), (experiments.SHIPPED / "limits.toml").read_text(encoding="utf-8")
    readers = [
        lambda: Engine(loaded(tmp_path, damaged(DOMAIN, rng), PROBLEM)).reset(),
        lambda: Engine(loaded(tmp_path, DOMAIN, damaged(PROBLEM, rng))).reset(),
        lambda: experiment(tmp_path, damaged(toml, rng)),
        lambda: claims(tmp_path, damaged(json.dumps(CLAIMS), rng)),
    ]
    for read in readers:
        results = []
        for _ in range(60):
            with suppress(InputError):
                results.append(read())
        assert 0 < len(results) < 60
