"""The API as a program in another language uses it."""

import gzip
import json
import re
import socket
from itertools import cycle

import msgspec
import pytest
import requests
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from recording import advice_along, demonstration, fill, messy, mixed, refund, sql
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance
from serving import served

import memco
from memco import checks
from memco.memory import LEARNER

LIMIT = 100_000
FINISHED = {"id": "one", "opening": {"goal": "ring the bell"}, "success": True}


def so_far(episode, events):
    return msgspec.to_builtins({"id": episode.id, "opening": episode.opening, "events": episode.events[:events]})


def advised(session, episode, events):
    return msgspec.json.decode(session.post("/v1/advice", json=so_far(episode, events)).content, type=memco.Advice)


def followed(server):
    with server.http() as session:
        return float(re.search(r"^memco_advice_events_total (.*)", session.get("/metrics").text, re.MULTILINE)[1])


@pytest.mark.parametrize("episode", [messy(demonstration(0)), refund(50)], ids=["commands", "calls"])
def test_any_worker_advises_as_the_file_does_and_follows_each_event_once(server, path, episode):
    expected = advice_along(fill(server.team, mixed(18)).agent(episode.agent), episode)
    assert any(advice.action for advice in expected)
    with (
        memco.open(path) as team,
        served(team) as other,
        server.http(episode.agent) as one,
        other.http(episode.agent) as two,
    ):
        sessions = cycle([one, two])
        assert [advised(next(sessions), episode, events) for events in range(len(expected))] == expected
        assert max(followed(server), followed(other)) == len(expected) - 1


def test_an_episode_that_is_sent_otherwise_than_before_is_followed_afresh(server):
    first, second = demonstration(0), messy(demonstration(0))
    expected = advice_along(fill(server.team, mixed(18)).agent(first.agent), second)
    with server.http(first.agent) as session:
        advised(session, first, 3)
        assert [advised(session, second, events) for events in (5, 5, 2)] == [expected[5], expected[5], expected[2]]
        broken = so_far(second, 3)
        broken["events"] += ({"type": "step"},)
        assert "events[3]" in session.post("/v1/advice", json=broken).json()["detail"]
        assert advised(session, second, 4) == expected[4]


def test_finishing_twice_stores_once(server):
    with server.http("a") as session:
        assert [session.post("/v1/episodes", json=FINISHED).json()["stored"] for _ in range(2)] == [True, False]
        assert session.post("/v1/episodes", json=FINISHED | {"success": False}).status_code == 409
    assert [(each.agent, each.goal) for each in server.team.episodes()] == [("a", "ring the bell")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cannot be read"),
        (b'{"id": "\xff"}', "cannot be read"),
        (json.dumps(FINISHED | {"sucess": True}).encode(), "unknown field `sucess`"),
        (json.dumps(FINISHED | {"reader": "tool"}).encode(), "no such reader"),
        (json.dumps(FINISHED | {"id": " "}).encode(), "blank"),
        (b'{"events": [{"type": "step", "action": {"arguments": {"a": ' + b"[" * 50_000, "cannot be read"),
        (
            json.dumps(FINISHED | {"events": [{"type": "news", "observation": ""}] * (checks.MAX_EVENTS + 1)}).encode(),
            "10,000",
        ),
    ],
    ids=range(7),
)
def test_bad_input_is_refused_with_its_cause(server, content, cause):
    with server.http("a") as session:
        answer = session.post("/v1/episodes", content=content)
    assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)


def test_too_long_an_episode_gets_no_advice(server):
    events = [{"type": "news", "observation": ""}] * (checks.MAX_EVENTS + 1)
    with server.http("a") as session:
        answer = session.post("/v1/advice", json={"id": "one", "opening": {"goal": "wait"}, "events": events})
    assert (answer.status_code, followed(server)) == (400, 0)


def padded(size):
    return json.dumps(FINISHED).encode().ljust(size)


@pytest.mark.parametrize("path_", ["/v1/episodes", "/mcp"])
def test_the_limit_holds_however_a_body_is_sent(team, path_):
    zipped = {"Content-Encoding": "gzip"}
    with served(team, max_body=LIMIT) as server, server.http("a") as session:

        def status(content, headers=None):
            return session.post(path_, content=content, headers=headers).status_code

        large = padded(LIMIT + 1)
        assert status(large) == status(iter([large[:9], large[9:]])) == 413
        assert status(gzip.compress(padded(500 * LIMIT)), zipped) == 413
        whole = gzip.compress(padded(LIMIT))
        assert status(whole[:-4], zipped) == status(whole * 2, zipped) == status(b"plain", zipped) == 400
        assert status(whole, {"Content-Encoding": "br"}) == 415
        assert list(team.episodes()) == []
        if path_ != "/mcp":
            assert status(padded(LIMIT)) == status(iter([whole[:9], whole[9:]]), zipped) == 200


@pytest.mark.parametrize(("has_token", "status"), [(True, b"413"), (False, b"401")])
def test_a_refusal_does_not_wait_for_the_body(server, has_token, status):
    token = server.token("a") if has_token else ""
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as connection:
        head = f"POST /v1/episodes HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {1 << 40}"
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert connection.recv(100).split()[1] == status


def test_a_store_that_fails_is_reported_without_its_path(server, path, caplog):
    with server.http("a") as session:
        sql(path, "DELETE FROM state")
        answers = [session.get("/health"), session.post("/v1/episodes", json=FINISHED)]
    assert [answer.status_code for answer in answers] == [503, 503]
    assert path.name.encode() not in server.sent
    assert path.name in caplog.text


def test_metrics_hold_nothing_that_a_client_chose(server):
    with server.http("zelda") as session, server.http() as admin:
        session.post("/v1/episodes", json=FINISHED)
        session.get("/zelda")
        session.request("PURGE", "/v1/records", params={"agent": "zelda"})
        text = admin.get("/metrics").text
    assert 'memco_requests_total{method="POST",route="/v1/episodes",status="200"} 1.0' in text
    assert "memco_episodes_stored_total 1.0" in text
    assert "zelda" not in text and "PURGE" not in text


@pytest.fixture
def schema(server):
    fill(server.team, mixed(9))
    return schemathesis.openapi.from_dict(server.app.openapi())


@pytest.mark.parametrize("agent", ["kitchen", None])
def test_schemathesis_finds_no_fault(server, schema, agent):
    headers, calls = {"Authorization": f"Bearer {server.token(agent)}"}, []
    fitting = {"learner": LEARNER, "agent": "kitchen", "reader": "text"}
    wanted = [not_a_server_error, status_code_conformance, response_schema_conformance]
    with requests.Session() as session:
        session.trust_env = False
        for operation in (each.ok() for each in schema.get_all_operations()):

            @settings(max_examples=8)
            @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]))
            def run(case):
                if isinstance(case.body, dict):  # or few would get past the first checks
                    case.body |= {name: right for name, right in fitting.items() if name in case.body}
                calls.append(case.call_and_validate(server.url, session, headers, checks=wanted).status_code)

            run()
    assert calls.count(200) > 20
