import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memco.bench.choices import Constraint
from memco.bench.forms import at_random, spelled
from memco.bench.model.menu import Menu
from memco.bench.model.replies import Move, parse

OPEN = ("Search[{}]", "Finish[YES]")
FORMS = ("go {}", "go to {}", "move {} to {}")
MANY = [
    "wait",
    "go to hall",
    "move door to hall to box 1",
    *(f"move cup {n} to box {m}" for n in range(11) for m in range(11)),
]


def test_open_forms_make_a_grammar_and_a_pattern():
    menu = Menu.of(None, OPEN)
    assert menu.held(Constraint.GRAMMAR)["grammar"].startswith(
        'root ::= "Search[" slot "]" | "Finish[YES]"\nslot ::= ['
    )
    pattern = menu.held(Constraint.SCHEMA)["response_format"]["json_schema"]["schema"]["properties"]["action"][
        "pattern"
    ]
    replies = ["Search[a (b)]", "Finish[YES]", "Finish[NO]", "Search[]", "Search[a] Finish[YES]"]
    assert [reply for reply in replies if re.search(pattern, reply)] == replies[:2]


def test_a_long_list_is_told_as_its_names_and_leaves_room_for_the_advice():
    menu = Menu.of(MANY, FORMS, "go to the attic")
    assert (menu.actions, len(menu.names), menu.names[-1]) == (["wait", "go to the attic"], 23, "hall")
    assert menu.held(Constraint.GRAMMAR)["grammar"].endswith('"cup 9" | "hall"')


@pytest.mark.parametrize(("actions", "forms"), [(MANY, ()), (["0", "1"], FORMS)])
def test_a_list_stays_whole_if_it_is_short_or_has_no_forms(actions, forms):
    assert Menu.of(actions, forms, "fly") == Menu(actions)


@pytest.mark.parametrize(
    "reply", ["search[Dr. No: 2]", "Let me see.\n**Search[Dr. No: 2]**", "Act 1: SEARCH[Dr. No: 2]."]
)
def test_a_reply_of_a_known_form_is_the_action(reply):
    assert parse(reply, (), OPEN) == Move("Search[Dr. No: 2]")


@given(st.text().map("a {}".format), st.randoms())
def test_a_random_command_has_a_form(goal, rng):
    assert spelled(command := at_random(OPEN, goal, rng), OPEN) == command
