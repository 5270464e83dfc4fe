"""`memco export --format markdown`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from recording import AGENTS, command, mixed, refund, save

import memco
from memco.cli import playbook
from memco.escapes import printable


def lessons(markdown):
    """The parsed content of each item of a list."""
    tokens = MarkdownIt().parse(markdown)
    return [tokens[at + 2].children for at, token in enumerate(tokens) if token.type == "list_item_open"]


def test_the_playbook_holds_every_global_lesson_once_and_nothing_private(path, tmp_path):
    save(path, [*mixed(36), *map(refund, range(100, 104))])
    status, out, _ = command("export", "--format", "markdown", "-s", path)
    with memco.open(path, frozen=True) as team:
        texts, listed = {each.text for each in team.records()}, [each[0].content for each in lessons(out)]
    assert sorted(listed) == sorted(texts.intersection(listed))
    # Only another account of an argument that is listed may be left out.
    assert {text.partition(" is ")[0] for text in texts} == {text.partition(" is ")[0] for text in listed}
    assert (status, "look_up" in out, "## What has worked" in out) == (0, True, True)
    assert not any(word in out for word in ("W7", "go ahead", *AGENTS[:-1]))
    assert command("export", "--format", "markdown", "-s", path, "-o", tmp_path / "book.md").out == ""
    assert (tmp_path / "book.md").read_text(encoding="utf-8") == out


def test_an_argument_has_one_line_for_each_source(path, team):
    for number in range(3):
        episode = team.agent("desk").episode(f'Reserve "Book {number}" for M{number}00')
        episode.step(memco.ToolCall("search"), f'{{"results": [{{"isbn": "97-{number}"}}]}}')
        episode.step(memco.ToolCall("hold", {"isbn": f"97-{number}", "member": f"M{number}00"}), '{"place": 1}')
        episode.finish(True)
    assert sum(each.text.startswith("isbn of") for each in team.records()) > 4
    texts = [each[0].content for each in lessons(command("export", "--format", "markdown", "-s", path).out)]
    assert [text for text in texts if " of hold is " in text] == [
        "isbn of hold is *[].isbn in the result of search",
        "member of hold is the first unused code like A in the user's words",
    ]


@given(
    st.lists(
        st.sampled_from(["`", "``", "\n# ", "<script>", "![a](b)", "\\", "\x1b[2J", "\u2028", "*", "a"]), min_size=1
    )
)
def test_stored_text_stays_text(pieces):
    record = memco.Record("key", "novel", "".join(pieces), 3, 1, 0.5, "global")
    ((text, votes),) = lessons("".join(playbook.lines([record])))
    assert (text.type, text.content, votes.content) == ("code_inline", printable(record.text), " (3 for, 1 against)")


@pytest.mark.usefixtures("team")
def test_an_empty_memory_says_so_and_an_agent_has_no_playbook(path):
    assert "Nothing has been admitted" in command("export", "--format", "markdown", "-s", path).out
    assert "global memory" in command("export", "--format", "markdown", "-s", path, "--agent", "desk").err
