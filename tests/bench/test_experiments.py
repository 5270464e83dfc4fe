"""Experiment files."""

import pytest

from memco.bench.cases import Case
from memco.bench.experiments import SHIPPED, load, single
from memco.errors import InputError

FILE = """
title = "Über λ"
seeds = [1, 2]
steps = 20
settings = {alpha = 0.1}
model.request = {top_k = 1}

[[case]]
name = "full"
group = "Ablations"
policy = "memory"

[[case]]
name = "λ 0.5"
group = "Ablations"
steps = 10
settings = {min_bound = 0.5}

[[case]]
name = "alone"
arm = "alone"
steps = [5, 6]
demonstrations = [1, 2]
model.request.chat_template_kwargs = {enable_thinking = false}
"""


@pytest.fixture
def read(tmp_path):
    def read(content=FILE, only=(), **given):
        (file := tmp_path / "mine.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(str(file), "alfworld", given, only)

    return read


def test_cases_depart_from_the_defaults_and_wait_for_a_model(read):
    shared = {
        "group": "Ablations",
        "seeds": (1, 2),
        "model": single("alfworld", {"model": {"request": {"top_k": 1}}}).cases[0].model,
    }
    assert read() == (
        "Über λ",
        [
            Case(name="full", steps=20, settings={"alpha": 0.1}, **shared),
            Case(name="λ 0.5", steps=10, settings={"alpha": 0.1, "min_bound": 0.5}, **shared),
        ],
        ["alone"],
    )


def test_options_replace_the_defaults_but_not_what_a_case_says(read):
    full, half, alone, *_ = read(policy="tiny", steps=7, seeds=[3], model={"request": {"temperature": None}}).cases
    assert [(case.policy, case.steps, case.seeds) for case in (full, half)] == [("memory", 7, (3,)), ("tiny", 10, (3,))]
    assert alone.model.request == {"top_k": 1, "temperature": None, "chat_template_kwargs": {"enable_thinking": False}}


def test_lists_are_swept(read):
    cases = read(only=["alone"], policy="tiny").cases
    assert [(case.steps, case.demonstrations) for case in cases] == [(5, 1), (5, 2), (6, 1), (6, 2)]


@pytest.mark.parametrize(
    ("only", "names"),
    [(["λ 0.5"], ["λ 0.5"]), (["Ablations", "full"], ["full", "λ 0.5"]), (["full", "alone"], ["full"])],
)
def test_cases_are_picked_by_name_or_group(read, only, names):
    assert [case.name for case in read(only=only).cases] == names


@pytest.mark.parametrize(
    ("only", "cause"),
    [("ful", r"no case or group 'ful'\. It has \['Ablations', 'full'"), ("alone", "without --policy MODEL")],
)
def test_a_pick_of_nothing_is_named(read, only, cause):
    with pytest.raises(InputError, match=cause):
        read(only=[only])


def test_a_file_from_windows_reads_the_same(read):
    assert read(FILE.replace("\n", "\r\n").encode("utf-8-sig")) == read()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "missing required field `case`"),
        ("case = []", "no case to run"),
        ("[case]\nname = 'a'", "Expected `array`"),
        ("[[case]]\nname = a", "line 2"),
        (FILE.encode("utf-16"), "Save it as UTF-8"),
        ("case = [{}]", "needs a `name`"),
        ("case = [{name = 'a'}, {name = 'a'}]", r"case 2 \('a'\).*no other in its group"),
        ("step = 3\ncase = [{name = 'a'}]", "or the defaults: .*unknown field `step`"),
        *[
            (f"[[case]]\nname = 'a'\n{line}", rf"case 1 \('a'\).*{cause}")
            for line, cause in [
                ("steps = 0", "steps"),
                ("steps = []", "steps"),
                ("steps = [1, '2']", "steps"),
                ("seeds = [1, 1]", "seed is given twice"),
                ("arm = 'first'", "'first'"),
                ("model.timout = 1", "timout"),
                ("settings.lambda = 1", "no setting 'lambda'"),
                ("settings.min_bound = 2", "min_bound must be between 0 and 1"),
                ("settings.facets = 'goal'", "facets"),
                ("settings.similarity = 'dot'", "similarity must be one of"),
                ("policy = 'tiny'\narm = 'alone'\nbaseline = 'icl'", "Give one of the two"),
            ]
        ],
    ],
)
def test_a_fault_is_named_with_its_file(read, content, cause):
    with pytest.raises(InputError, match=rf"mine\.toml.*{cause}"):
        read(content)


def test_a_table_by_benchmark_must_name_this_one(read):
    with pytest.raises(InputError, match="no steps for alfworld"):
        read('steps = { fever = 4 }\ncase = [{ name = "a" }]')


def test_a_shipped_file_goes_by_its_name_and_has_splits_for_each_benchmark():
    assert load("paper", "pddl", {}, ()).cases[0].splits == ("paper_merged",)
    assert load("paper", "chess", {}, ()).cases[0].splits == ("test_merged",)
    with pytest.raises(InputError, match=r"pape cannot be read .* one of \['games', 'limits', 'paper', "):
        load("pape", "alfworld", {}, ())


@pytest.mark.parametrize("name", sorted({"paper", *(path.stem for path in SHIPPED.glob("*.toml"))}))
def test_every_shipped_file_loads_with_and_without_a_model(name):
    whole = load(name, "alfworld", {"policy": "tiny"}, ())
    assert (bool(whole.title), whole.left_out) == (True, [])
    if all(case.needs_model for case in whole.cases):
        with pytest.raises(InputError, match="without --policy MODEL"):
            load(name, "alfworld", {}, ())
    else:
        part = load(name, "alfworld", {}, ())
        assert {case.name for case in part.cases} | set(part.left_out) == {case.name for case in whole.cases}
