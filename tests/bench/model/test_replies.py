import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memco.bench.model.replies import Move, parse

ACTIONS = ("go to desk 1", "go to desk 10", "look", "say: Hello")
FORMS = [
    "{}",
    "  {}.\r\n",
    "> {}",
    "- `{}`",
    '"{}"',
    "1. {}",
    "```\n{}\n```",
    "```text\n{}\n```",
    "```{}```",
    "Action: {}",
    "**Action 3:** {}",
    "Action:\n{}",
    "Thought: I should move.\nAction: {}\nObservation: Done.\nAction: wait",
    "Thought: I should move. Action: {}",
    "think: Hm.\n{}",
    "Sure, here it is!\n\n{}",
    "I will move.<action>{}</action>",
    '{{"thought": "Hm.", "action": "{}"}}',
    '```json\n{{\n  "action": "{}"\n}}\n```',
]
words = st.text("abcdefgh", min_size=1, max_size=6)
commands = st.builds("{} {} {}".format, words, words, st.integers(0, 99))
pieces = st.sampled_from([*ACTIONS, *'\n\r :>*`"\\{}', "Action", "think", '"action": "', "<action>", "\\ud83d", "```"])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("action", ACTIONS)
def test_decoration_is_forgiven(form, action):
    assert parse(form.format(action), ACTIONS) == Move(action)


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("Go  To Desk 1", Move("go to desk 1")),
        ("go to desk 2", Move("go to desk 2")),
        ("go to desk", Move("go to desk")),
        ("look\nAction: fly", Move("fly")),
        ("I am lost.\nHelp me.", Move("I am lost")),
        ("think: look", Move("look", is_thought=True)),
        ("> Thinking: first the desk.", Move("first the desk", is_thought=True)),
        ("Act 1: think: first the desk", Move("first the desk", is_thought=True)),
        *[(blank, None) for blank in ("", " \n", "...", "```\n```", "Action:", "think:", '{"action": ""}')],
    ],
)
def test_the_choice_is_never_mended(reply, move):
    assert parse(reply, ACTIONS) == move


@given(st.lists(commands, min_size=1), st.sampled_from(FORMS), st.sampled_from([str, str.upper]))
def test_any_available_action_is_found_in_any_form(actions, form, case):
    assert parse(form.format(case(actions[0])), actions) == Move(actions[0])


@given(st.lists(commands, min_size=1, unique=True))
def test_an_action_that_is_not_on_offer_stands(actions):
    assert parse(f"Action: {actions[0]}\n" + "\n".join(actions[1:]), actions[1:]) == Move(actions[0])


@given(st.lists(st.text(min_size=1), min_size=1), st.booleans())
def test_a_held_reply_gives_exactly_its_action(actions, escaped):
    for action in actions:
        assert parse(action, actions) == Move(action)
        assert parse(json.dumps({"action": action}, ensure_ascii=escaped), actions) == Move(action)


@given(st.lists(st.lists(pieces | st.text(max_size=3)).map("".join), min_size=10))
def test_any_reply_gives_one_line_that_can_be_logged_or_nothing(replies):
    for move in filter(None, (parse(reply, ACTIONS) for reply in replies)):
        assert move.text.encode().decode().splitlines() == [move.text]
