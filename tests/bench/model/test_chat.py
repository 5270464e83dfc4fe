"""Asking through the cache."""

import pytest
from bench.model.server import PROMPT_TOKENS, REPLY_TOKENS, Answer, last, within
from recording import sql

from memco.bench.choices import Constraint
from memco.bench.model.cache import Reply, ReplyCache
from memco.bench.model.chat import Chat
from memco.bench.model.menu import Menu
from memco.bench.model.options import ModelOptions
from memco.bench.trials import Usage
from memco.errors import ModelError, StoreError

HELLO = [{"role": "user", "content": "Hello."}]
LONG = "Begin. " + "word " * 2000 + "End."


@pytest.fixture
def chat(server, path):
    server.script = [Answer("look")]
    return lambda model="tiny", seed=0, **options: Chat(model, ModelOptions(retries=0, **options), path, seed)


def test_the_request_and_its_key_do_not_drift(chat, server, path):
    """Any change here makes users pay again for every reply they have."""
    chat().reply(HELLO)
    request = {"model": "tiny", "messages": HELLO, "temperature": 0, "max_completion_tokens": 2048}
    assert server.requests == [request]
    assert sql(path, "SELECT request FROM replies") == [("28ac9d3583d5913e81069943576f6d69",)]


def test_fields_can_be_added_changed_and_removed(chat, server):
    chat(request={"max_completion_tokens": None, "max_tokens": 9, "temperature": 0.5}).reply(HELLO)
    assert server.requests == [{"model": "tiny", "messages": HELLO, "temperature": 0.5, "max_tokens": 9}]


def test_a_cached_reply_counts_for_what_it_first_took(chat, server):
    first, second = chat(), chat()
    assert first.reply(HELLO) == second.reply(HELLO) == "look"
    assert first.usage == second.usage == Usage(1, PROMPT_TOKENS, REPLY_TOKENS)
    assert first.seconds == second.seconds > 0
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("one", "other", "requests"),
    [
        ({}, {"seed": 1, "timeout": 9}, 1),
        ({}, {"model": "large"}, 2),
        ({}, {"reply_tokens": 9}, 2),
        ({}, {"constrain": Constraint.GRAMMAR}, 2),
        ({"request": {"temperature": 0.7}}, {"request": {"temperature": 0.7}, "seed": 1}, 2),
        ({"request": {"temperature": None}}, {"request": {"temperature": None}, "seed": 1}, 2),
    ],
)
def test_only_what_could_change_a_reply_is_asked_again(chat, server, one, other, requests):
    for options in (one, other):
        chat(**options).reply(HELLO, Menu(["look"]))
    assert len(server.requests) == requests


def test_tokens_are_estimated_where_the_server_counts_none(chat, server):
    server.script = [Answer("<think>Let me see, and then see again.</think>look", usage=None)]
    (asked := chat()).ask(LONG)
    assert 2000 < asked.usage.prompt_tokens < 4000
    assert 8 < asked.usage.reply_tokens < 30


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>\nopen door 1?\n</think>\n\nlook", "look"),
        ("open door 1? No.\n</think>\nlook", "look"),
        ("<Reasoning>a</Reasoning><thought>b</thought> look", "look"),
        ("look\n<thinking>That should do.</thinking>", "look"),
        ("<think>I have run out of", ""),
        ("think: 1 < 2", "think: 1 < 2"),
    ],
)
def test_reasoning_is_dropped(chat, server, text, answer):
    server.script = [Answer(text)]
    assert chat().reply(HELLO) == answer


def test_a_grammar_escapes_its_actions(chat, server):
    chat(constrain=Constraint.GRAMMAR).reply(HELLO, Menu(['say "é"', "a\\b"]))
    assert server.requests[0]["grammar"] == 'root ::= "say \\"é\\"" | "a\\\\b"'


def test_a_long_prompt_loses_its_middle_and_replays(chat, server):
    server.script = [within(3000, lambda _: Answer("fine"))]
    assert (asked := chat()).ask(LONG) == "fine"
    prompt = last(server.requests[-1])
    assert (prompt[:6], prompt[-4:], asked.usage.calls) == ("Begin.", "End.", 1)
    server.close()
    assert chat().ask(LONG) == "fine"


def test_a_server_that_was_too_small_is_asked_again_once_it_has_more(chat, server):
    server.script = [within(10)]
    with pytest.raises(ModelError, match="context of tiny is too small"):
        chat().ask(LONG)
    server.script = [Answer("fine")]
    assert (chat().ask(LONG), last(server.requests[-1])) == ("fine", LONG)


def test_the_first_of_two_replies_stands(path):
    first, second = Reply("1", 1, 1, 0.5), Reply("2", 2, 2, 0.5)
    assert [ReplyCache(path).keep("same", reply) for reply in (first, second)] == [first, first]


def test_a_file_that_is_no_cache_is_named_and_left_alone(path):
    path.write_text("my notes " * 100)
    with pytest.raises(StoreError, match=r"team\.db cannot be used"):
        ReplyCache(path)
    assert path.read_text() == "my notes " * 100
