"""The live source, against a MediaWiki API on loopback."""

import gzip
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from bench.fever.sample import bench, figures, write_folder

from memco.bench.fever import mediawiki
from memco.bench.fever.engine import Engine
from memco.bench.fever.mediawiki import Api
from memco.bench.fever.wikipedia import Wikipedia
from memco.bench.game import Outage

CONTACT = "me@example.invalid"
FILM = "Zorbal is a film by J. R. Quell. Dr. Voss wrote it.\n\n\n== Plot ==\nA tin is lost! It is found."
PAGES = {
    "Zorbal (film)": {"ns": 0, "extract": FILM},
    "Zorbal": {"ns": 0, "extract": "Zorbal may refer to:", "pageprops": {"disambiguation": ""}},
    "Talk:Zorbal": {"ns": 1, "extract": "Chatter."},
}
REDIRECTS = {"Zorbal & Co": "Zorbal (film)"}
LAGGED = {"error": {"code": "maxlag", "info": "Waiting for db1: 7 seconds lagged"}}


def answer(fields):
    if "srsearch" in fields:
        titles = ["Zorbal", "Zorbal (film)"] if "zorbal" in fields["srsearch"] else []
        return {"query": {"searchinfo": {}, "search": [{"ns": 0, "title": title} for title in titles]}}
    title = REDIRECTS.get(fields["titles"], fields["titles"]) if "redirects" in fields else fields["titles"]
    return {
        "batchcomplete": True,
        "query": {"pages": [{"title": title} | PAGES.get(title, {"ns": 0, "missing": True})]},
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki, fields = self.server, dict(parse_qsl(urlsplit(self.path).query))
        wiki.requests.append(fields | {"agent": self.headers["User-Agent"], "is_alone": wiki.busy.acquire(False)})
        time.sleep(wiki.delay)
        status, body, headers = wiki.script.pop(0) if wiki.script else (200, answer(fields), {})
        wiki.busy.release()
        self.send_response(status)
        for header in {"Content-Encoding": "gzip", **headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(gzip.compress(json.dumps(body).encode()))

    def log_message(self, *_):
        pass


@pytest.fixture
def wiki(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script, server.waits, server.delay = [], [], [], 0
        server.url, server.busy = f"http://127.0.0.1:{server.server_port}/w/api.php", threading.Semaphore()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(mediawiki, "sleep", server.waits.append)
        monkeypatch.setattr(mediawiki, "user_cache_path", lambda _: tmp_path / "cache")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def live(wiki):
    return Wikipedia(Api(wiki.url, CONTACT))


def test_a_redirect_is_followed_and_the_page_comes_in_sentences(wiki):
    sentences = ["Zorbal is a film by J. R. Quell.", "Dr. Voss wrote it.", "A tin is lost!", "It is found."]
    assert live(wiki).page("Zorbal & Co") == ("Zorbal (film)", sentences)
    [request] = wiki.requests
    assert request["maxlag"] == "5" and request["agent"].startswith("MemCo-bot/") and CONTACT in request["agent"]
    assert wiki.waits[0] >= 60 / 200


def test_a_disambiguation_page_offers_its_meanings_and_a_missing_one_nothing(wiki):
    game = Engine("A claim.", "REFUTES", live(wiki))
    assert game.step("Search[Zorbal]").observation == "Could not find [Zorbal]. Similar: [Zorbal (film)]."
    assert game.step("Search[Nobody]").observation == "Could not find [Nobody]. Similar: none."
    assert live(wiki).page("Talk:Zorbal") is None


def test_an_agents_words_are_never_the_apis_syntax(wiki):
    assert live(wiki).page("Zorbal (film)|Other") is live(wiki).page("a" * 300) is None
    assert live(wiki).similar("?!") == wiki.requests == []
    live(wiki).similar('insource:/a/ OR -"b" ' + "c" * 400)
    assert wiki.requests[0]["srsearch"].startswith("insource a or b c") and len(wiki.requests[0]["srsearch"]) <= 300


def test_workers_ask_one_at_a_time_and_nothing_twice(wiki):
    wiki.delay = 0.02
    with ThreadPoolExecutor(4) as workers:
        pages = list(workers.map(live(wiki).page, ["Zorbal (film)", "Zorbal (film)", "A", "B"] * 2))
    assert [request["is_alone"] for request in wiki.requests] == [True] * 3 and pages[:4] == pages[4:]


def test_it_waits_as_long_as_it_is_told_and_then_longer_each_time(wiki):
    date = formatdate(time.time() + 100, usegmt=True)
    wiki.script = [(200, LAGGED, {"Retry-After": "7"}), (429, "", {"Retry-After": date}), (503, "", {})]
    assert live(wiki).page("Zorbal (film)")
    assert wiki.waits[:3] == [7, pytest.approx(100, abs=20), 20]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(200, LAGGED, {})] * 5, "busy .*maxlag"),
        ([(429, "", {"Retry-After": "3600"})], "status 429"),
        ([(403, "", {})], "status 403"),
        ([(200, "<html>", {})], "does not answer as a MediaWiki API"),
        ([(200, {"error": {"code": "readapidenied"}}, {})], "readapidenied"),
        ([(200, {"warnings": {"query": {"warnings": "Unrecognized value: extracts"}}}, {})], "TextExtracts"),
    ],
)
def test_a_failure_is_named_and_not_kept(wiki, script, cause):
    wiki.script = list(script)
    with pytest.raises(Outage, match=cause):
        live(wiki).page("Zorbal (film)")
    assert len(wiki.requests) == len(script) and live(wiki).page("Zorbal (film)")


def test_a_run_stops_when_the_wiki_does_and_resumes_with_nothing_lost(wiki, tmp_path):
    data, options = write_folder(tmp_path / "data"), ["--wikipedia", wiki.url, "--contact", CONTACT]
    (data / "pages.jsonl").unlink()
    options += ["--policy", "random", "--seeds", "1,2,3", "--out", tmp_path / "run"]
    wiki.script = [(403, "", {})]
    assert "status 403" in bench(data, *options).err
    assert figures(data, *options)["crashes"] == 0 and len(wiki.requests) > 1


@pytest.mark.parametrize("contact", ["", "me", "me@example.invalid\r\nX: y"])
def test_nothing_is_sent_without_a_contact(wiki, tmp_path, contact):
    assert "Give --contact" in bench(write_folder(tmp_path), "--wikipedia", wiki.url, "--contact", contact).err
    assert wiki.requests == []
