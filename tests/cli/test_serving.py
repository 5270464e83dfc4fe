import json
import re
import socket
from contextlib import suppress

import pytest
from recording import command
from serving import command_server, http
from shed import play, teach

import memco


def issue(path, name, *options):
    return command("token", "issue", name, "--store", path, *options)


def port(url):
    return int(url.rpartition(":")[2])


def test_tokens_are_issued_listed_and_revoked(path):
    assert "--admin" in issue(path, "one").err and not path.exists()
    secret = issue(path, "one", "--agent", "cook").out.strip()
    assert "already named" in issue(path, "one", "--admin").err
    assert re.search(r"one +cook", command("token", "list", "--store", path).out)
    assert secret.encode() not in path.read_bytes()
    assert secret not in command("token", "revoke", secret, "--store", path).err
    assert command("token", "revoke", "one", "--store", path).status == 0
    assert [bool(each["revoked"]) for each in json.loads(command("token", "list", "--store", path, "--json").out)] == [
        True
    ]


@pytest.mark.parametrize(("options", "cause"), [(["--host", ""], "blank"), (["--store", ":memory:"], "Give a path")])
def test_what_cannot_be_served_is_refused(path, options, cause):
    assert cause in command("serve", "--store", path, *options).err


def test_a_port_in_use_is_named(path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot be used" in command("serve", "--store", path, "--port", taken.getsockname()[1]).err


def test_a_server_is_on_loopback_bounds_headers_and_stops_cleanly(path):
    with command_server(path) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        with socket.create_connection(("127.0.0.1", port(url)), timeout=60) as connection:
            with suppress(ConnectionError):
                connection.sendall(b"GET /health HTTP/1.1\r\nLong: " + b"x" * (2 << 20))
            assert b"400" in connection.recv(100)
        process.terminate()
        assert (process.wait(60), process.stdout.read()) == (0, "")


def test_workers_share_a_store_and_metrics_and_end_with_a_killed_server(path):
    token = issue(path, "admin", "--admin").out.strip()
    with command_server(path, "--workers", "2") as (process, url):
        for _ in range(6):
            with memco.open(url, token=token) as team:
                teach(team, episodes=2)
                advice = play(team, 0).advise()
        assert advice.action == "open box 1"
        with http(url, token) as session:
            assert "memco_episodes_stored_total 12.0" in session.get("/metrics").text
        process.kill()
        assert token not in process.stdout.read()  # which ends only when every worker has
