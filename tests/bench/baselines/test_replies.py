import pytest
from hypothesis import given
from hypothesis import strategies as st

from memco.bench.baselines.rendering import abridge, cut
from memco.bench.baselines.replies import commands, numbers
from memco.support.advice import count_tokens


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Sure!\n1. **ADD:** Look first.\nADD: Look first.", [("add", "Look first.", -1)]),
        ("add: 2 keys are needed", [("add", "2 keys are needed", -1)]),
        ('{\n"add": "Look",\n}', [("add", "Look", -1)]),
        ("ADD:\n\n- One\n- Two\n\nHope that helps", [("add", "One", -1), ("add", "Two", -1)]),
        ("ADD:\nOTHER: thing", []),
        ("- Edit rule #2: Wait.\nEDIT: 1", [("edit", "Wait.", 1), ("edit", "", 0)]),
        ("EDIT 0: a\nEDIT 3: b\nEDIT " + "9" * 5000, []),
        ("ADD: <new rule>\nADD: None\nAdd more salt\nEDIT <number>: x\nADD", []),
    ],
)
def test_commands_are_read_through_a_models_habits(reply, expected):
    assert commands(reply, ["add"], ["edit"], 2) == expected


def test_numbers_out_of_range_are_passed_over():
    assert numbers("3, 0, 12, 1 and 3 or " + "1" * 5000, 5) == [3, 1]


@given(st.text(), st.integers(1, 30))
def test_a_cut_is_a_start_that_fits(text, tokens):
    assert text.startswith(cut(text, tokens))
    assert count_tokens(cut(text, tokens)) <= tokens


def test_abridging_keeps_both_ends():
    assert abridge("\n".join(f"step {n}" for n in range(100)), 12) == "step 0\nstep 1\n...\nstep 99"
