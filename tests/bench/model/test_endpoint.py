"""One request, through the real SDK, to a scripted server."""

import os
import socket
import time
import traceback

import openai
import pytest
from bench.model.server import AT_ONCE, DROP, HANG, KEY, PROMPT_TOKENS, REPLY_TOKENS, Answer, Raw, refusal

from memco.bench.model.endpoint import complete
from memco.bench.model.options import ModelOptions
from memco.errors import ModelError

REQUEST = {"model": "tiny", "messages": [{"role": "user", "content": "Hello."}], "max_completion_tokens": 50}
FINE = Answer("look")
VLLM = {"object": "error", "type": "BadRequestError", "param": None, "code": 400}
TOO_LONG = {
    "openai": refusal(
        400,
        "This model's maximum context length is 16385 tokens. However, your messages resulted in 33625 tokens.",
        code="context_length_exceeded",
    ),
    "openai, by its code alone": refusal(
        400, "Input tokens exceed the configured limit of 272000 tokens.", code="context_length_exceeded"
    ),
    "vllm": Raw(
        VLLM | {"message": "The decoder prompt (length 5951) is longer than the maximum model length of 4096."}, 400
    ),
    "vllm, with the reply": refusal(
        400,
        "'max_tokens' or 'max_completion_tokens' is too large: 2048. "
        "This model's maximum context length is 8192 tokens and your request has 7000 input tokens",
    ),
    "llama.cpp": refusal(
        400,
        "request (2100 tokens) exceeds the available context size (2048 tokens), try increasing it",
        type="exceed_context_size_error",
    ),
    "anthropic": refusal(400, "input length and `max_tokens` exceed context limit: 199759 + 8192 > 200000"),
    "a bare string": Raw({"error": "the prompt is greater than the context length"}, 400),
    "plain text": Raw(b"prompt is too long", 413),
}


def ask(request=REQUEST, **options):
    return complete(request, ModelOptions(**{"retries": 2} | options))


def failure(**options):
    """All that a traceback would show."""
    with pytest.raises(ModelError) as caught:
        ask(**options)
    return "".join(traceback.format_exception(caught.value.with_traceback(None)))


def test_no_test_inherits_a_key_or_an_endpoint():
    assert [name for name in os.environ if name.startswith("OPENAI_")] == []


def test_the_request_is_sent_as_it_is_with_the_key(server):
    server.script = [FINE]
    request = REQUEST | {"grammar": 'root ::= "look"', "chat_template_kwargs": {"enable_thinking": False}}
    assert ask(request)[:3] == ("look", PROMPT_TOKENS, REPLY_TOKENS)
    assert (server.requests, server.authorizations) == ([request], [f"Bearer {KEY}"])


def test_a_local_server_needs_no_key(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.script = [FINE]
    assert ask().text == "look"


def test_space_that_was_pasted_with_a_variable_is_dropped(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\r\n")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}\r")
    server.script = [FINE]
    assert (ask().text, server.authorizations) == ("look", [f"Bearer {KEY}"])


def test_a_rate_limit_is_waited_out_and_the_wait_is_not_the_models_time(server):
    server.script = [refusal(429, "Slow down.", (("Retry-After", "1"),)), FINE]
    started = time.monotonic()
    reply = ask()
    assert (reply.text, len(server.requests)) == ("look", 2)
    assert 0 < reply.seconds <= time.monotonic() - started - 1


@pytest.mark.parametrize(
    "fault",
    [refusal(500, "Oops."), Raw(b"<h1>Bad Gateway</h1>", 502, AT_ONCE), refusal(503, "Loading model"), DROP, Raw(b"")],
    ids=["500", "502", "503", "dropped", "blank"],
)
def test_a_passing_fault_is_retried(server, fault):
    server.script = [fault, FINE]
    assert (ask().text, len(server.requests)) == ("look", 2)


def test_a_time_out_is_retried_and_then_named(server):
    server.script = [HANG, FINE, HANG]
    assert ask(timeout=0.5).text == "look"
    assert "did not answer within 0.1 seconds. Raise --timeout" in failure(timeout=0.1, retries=0)


@pytest.mark.parametrize(
    ("fault", "requests", "words"),
    [
        (refusal(429, "No quota."), 3, "rate limit or quota. Wait, or lower --workers. It said: 429 No quota."),
        (refusal(500, "Context size has been exceeded."), 3, "keeps failing. Wait, or lower --workers."),
        (refusal(401, "Invalid API Key"), 1, "refused the key. Check OPENAI_API_KEY. It said: 401 Invalid API Key"),
        (refusal(403, "Forbidden"), 1, "refused the key"),
        (refusal(404, "The model `tiny` does not exist."), 1, "does not serve the model 'tiny'"),
        (Raw({"error": "model 'tiny' not found"}, 404), 1, "It said: 404 model 'tiny' not found"),
        (Raw({"detail": "No field grammar."}, 422), 1, "No field grammar."),
        (Raw(b"<html>\n<p>Blocked</p>" + b"x" * 9000, 400), 1, "It said: 400 <html> <p>Blocked</p>"),
        (refusal(400, "Unsupported value: 'temperature'"), 1, "--request. It said: 400 Unsupported value"),
    ],
)
def test_a_lasting_fault_is_named_in_the_servers_words(server, fault, requests, words):
    server.script = [fault]
    said = failure()
    assert words in said
    assert f"127.0.0.1:{server.server_port}" in said
    assert (len(server.requests), len(said) < 500) == (requests, True)


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>", b"\xff\xfe", b'{"choices": [', None, [], {}, {"choices": []}, {"choices": [{"text": "look"}]}],
)
def test_a_body_that_is_no_completion_is_retried_and_then_named(server, body):
    server.script = [Raw(body)]
    assert "does not answer with chat completions" in failure(retries=6)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (None, ""),
        ("", ""),
        ("look \ud83d", "look ?"),
        ([{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "look"}], "look"),
    ],
)
def test_odd_content_is_read(server, content, text):
    server.script = [Answer(content, usage=None)]
    assert ask()[:3] == (text, 0, 0)


@pytest.mark.parametrize("name", TOO_LONG)
def test_a_prompt_that_is_too_long_is_told_from_other_refusals(server, name):
    server.script = [TOO_LONG[name]]
    assert (ask().text, len(server.requests)) == (None, 1)


@pytest.mark.parametrize(
    ("more", "text"),
    [({"grammar": "-"}, None), ({"response_format": {}}, None), ({"grammar": "-", "max_tokens": 7}, "go"), ({}, "go")],
)
def test_a_held_reply_that_the_context_cut_short_means_too_long_a_prompt(server, more, text):
    server.script = [Answer("go", "length")]
    assert ask(REQUEST | more).text == text


def test_an_endpoint_that_is_down_is_named(server):
    server.close()
    assert f"http://127.0.0.1:{server.server_port} cannot be reached" in failure(retries=0)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({}, "Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL"),
        ({"OPENAI_API_KEY": " ", "OPENAI_BASE_URL": ""}, "Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL"),
        ({"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": ""}, "must be a URL"),
        ({"OPENAI_BASE_URL": KEY}, "must be a URL"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:port/v1"}, "Check OPENAI_BASE_URL"),
        ({"OPENAI_API_KEY": f"{KEY}\N{HORIZONTAL ELLIPSIS}"}, "Copy it again"),
        ({"OPENAI_API_KEY": f"{KEY}\n{KEY}"}, "Copy it again"),
    ],
)
def test_nothing_is_sent_anywhere_without_usable_variables(monkeypatch, variables, words):
    attempts = []

    def record(*arguments, **_):
        attempts.append(arguments)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", record)
    monkeypatch.setattr(socket.socket, "connect", record)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    said = failure(retries=0)
    assert (words in said, KEY in said, attempts) == (True, False, [])


def test_any_error_from_beneath_the_sdk_stops_the_run_without_the_key(server, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError(f"Bearer {KEY}")

    monkeypatch.setattr(openai.OpenAI, "request", fail)
    assert "No request can be made (RuntimeError: Bearer [key])" in (said := failure())
    assert KEY not in said


@pytest.mark.parametrize("status", [200, 400, 401, 404, 429, 500])
@pytest.mark.parametrize("echo", [KEY, f"{KEY[:14]}****{KEY[-4:]}.", "." * 280 + KEY], ids=["whole", "starred", "cut"])
def test_a_key_that_the_server_echoes_is_hidden(server, status, echo):
    server.script = [refusal(status, f"Bad: {echo}")]
    assert KEY[:8] not in failure(retries=0)


@pytest.mark.parametrize("url", ["me:{key}@{host}/v1", "{key}@{host}/v1", "{host}/{key}/v1", "{host}/v1?a=1&key={key}"])
def test_a_key_in_the_url_is_hidden(server, monkeypatch, url):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://" + url.format(key=KEY, host=f"127.0.0.1:{server.server_port}"))
    server.script = [lambda _: refusal(404, f"Cannot POST {KEY} as {server.authorizations[-1]}")]
    said = failure()
    assert ("Cannot POST [key]" in said, KEY in said) == (True, False)
    assert "Basic" not in said or "Basic [key]" in said
    server.close()
    assert KEY not in failure(retries=0)


def test_a_key_in_a_reply_is_hidden(server):
    server.script = [Answer(f"say {KEY}")]
    assert ask().text == "say [key]"


@pytest.mark.parametrize("key", ["x", "e", "1", "none"])
def test_a_stand_in_for_a_key_garbles_no_message(server, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    server.script = [refusal(401, "Expected 1 x-api-key, got none.")]
    assert "It said: 401 Expected 1 x-api-key, got none." in failure()


def test_a_stand_in_for_a_key_garbles_no_reply(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    server.script = [Answer("take anything")]
    assert ask().text == "take anything"
