import shutil
from types import SimpleNamespace

import pytest
from fastapi import FastAPI, Header, HTTPException
from fastapi.testclient import TestClient
from inspector.memories import KITCHENS, MARKUP, save
from msgspec import to_builtins
from msgspec.structs import replace
from recording import OwnReader, advice_along, demonstration, lost, refund, sql

import memco
from memco.inspector import create_router
from memco.inspector.episodes import written
from memco.inspector.local import create_app
from memco.store import catalogue, codec

READS = ["team", "records", "record", "voters", "episodes", "episode", "graphs", "graph"]
POSTS = ["advice", "block", "unblock", "forget"]
ROUTES = [*[("GET", name) for name in READS], *[("POST", name) for name in POSTS]]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return save(tmp_path_factory.mktemp("inspector") / "team.db")


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path / "team.db")


def connect(team):
    return TestClient(create_app(team, "secret"), "http://127.0.0.1:8000", headers={"Authorization": "Bearer secret"})


@pytest.fixture
def client(team):
    with connect(team) as opened:
        yield opened


@pytest.fixture
def api(client):
    def checked(response):
        assert response.status_code == 200, response.text
        return response.json()

    return SimpleNamespace(
        get=lambda name, **values: checked(client.get(f"/api/{name}", params=values)),
        post=lambda name, **content: checked(client.post(f"/api/{name}", json=content)),
    )


def every(api, name, part=None, **values):
    """The items of all pages."""
    items = []
    while True:
        found = api.get(name, start=len(items), **values)
        listing = found[part] if part else found
        assert len(listing["items"]) <= 50
        items += listing["items"]
        if len(items) >= listing["total"]:
            return items


def keys(rows):
    return sorted(row["key"] for row in to_builtins(rows))


def test_the_pages_of_records_are_the_teams(api, team):
    assert len(team.records("kitchen")) > 100
    assert keys(every(api, "records", "records")) == keys(team.records())
    assert keys(every(api, "records", "records", standing="candidates")) == keys(team.candidates())
    assert keys(every(api, "records", "records", agent="kitchen", order="votes")) == keys(team.records("kitchen"))


def test_records_are_filtered_and_ordered(api, team):
    wanted = [
        each for each in team.records() if each.kind == "workflow" and "take" in each.text and "heat" in each.text
    ]
    assert wanted
    assert keys(every(api, "records", "records", kind="workflow", q="HEAT take")) == keys(wanted)
    bounds = [row["bound"] for row in every(api, "records", "records", order="bound")]
    assert bounds == sorted(bounds, reverse=True)


@pytest.mark.parametrize("agent", [None, "kitchen", "desk", "a", "binder", MARKUP])
def test_a_records_reason_and_episodes_are_those_that_explain_gives(api, team, agent):
    found = team.records(agent) if agent else team.records() + team.candidates()
    sorts = {(each.kind, bool(each.against), "(" in each.text): each for each in sorted(found, key=lambda r: r.support)}
    for key in (each.key for each in sorts.values()):
        why, which = team.explain(key, agent), {"key": key} | ({"agent": agent} if agent else {})
        shown = api.get("record", **which)
        assert (shown["admitted"], shown["reason"], shown["agent"]) == (why.admitted, why.reason, agent)
        for side, ids in (("for", why.supporting), ("against", why.contradicting)):
            assert sorted(each["id"] for each in every(api, "voters", side=side, **which)) == [*ids]


def test_a_packed_page_gives_the_votes_that_it_holds(path):
    for (blob,) in sql(path, "SELECT ballot FROM episodes WHERE seq > 55"):
        for raw in codec.unpack_ballot(blob).values():
            votes, packed = dict(codec.votes(raw)), catalogue._Packed(raw)
            assert {claim: packed[claim] for claim in votes} == votes


def test_episodes_are_listed_latest_first_and_filtered(api, team):
    def ids(**values):
        return [each["id"] for each in every(api, "episodes", **values)]

    assert ids() == [each.id for each in team.episodes()][::-1]
    assert len(ids(agent="kitchen")) == KITCHENS
    assert ids(agent="kitchen", outcome="lost") == ["kitchen-0"]
    assert len(ids(outcome="unknown")) == 3
    assert ids(q="REFUND w7002") == ["desk-2"]
    assert ids(q="%") == ids(q="%_") == [MARKUP]


def test_either_database_is_searched_and_read(target):
    with memco.open(target) as team, connect(team) as client:
        team.add_all([refund(0), lost(refund(1)), replace(refund(2), success=None, opening=memco.Opening("50%\0 off"))])
        for query, ids in (
            ("", "210"),
            ("outcome=won", "0"),
            ("outcome=unknown", "2"),
            ("q=%25", "2"),
            ("q=w7001", "1"),
        ):
            found = client.get(f"/api/episodes?agent=desk&{query}").json()["items"]
            assert "".join(each["id"][-1] for each in found) == ids
        assert client.get("/api/team").json()["agents"] == [["desk", 3]]
        assert client.get("/api/episode?id=desk-2").json()["goal"] == "50%\0 off"
        shown = client.get("/api/voters", params={"key": team.records()[0].key}).json()
        assert len(shown["items"]) == shown["total"] > 0
        assert client.get("/api/graph?agent=desk&id=general/tools").json()["arrows"]
        for call in ("graph?agent=desk&id=%00", "episode?id=%00", "records?agent=%00"):
            assert client.get(f"/api/{call}").status_code == 422


def test_a_long_episode_comes_in_pages_with_its_texts_cut_short(api, team):
    events = (memco.News("x" * 30_000), *refund(0).events * 30)
    team.add(replace(refund(0), id="long", events=events))
    shown = every(api, "episode", "events", id="long")
    assert len(shown) == len(events)
    assert shown[0]["observation"].endswith("x… (20,000 more characters)")
    assert (shown[1]["action"], shown[1]["error"], shown[3]["action"]) == ('refund(order="W7000")', True, None)


@pytest.mark.parametrize(
    ("agent", "card", "line"),
    [
        ("kitchen", "go to countertop 1", ""),
        ("delver", "place", "lever"),
        ("desk", "refund", "order of refund is"),
        ("a", "(board <A> <B>)", "makes (aboard <A>)"),
        ("binder", "press room", "glue pot"),
    ],
)
def test_every_kind_of_memory_has_a_graph(api, team, agent, card, line):
    listed = [each["id"] for each in every(api, "graphs", agent=agent)]
    graphs = [api.get("graph", agent=agent, id=id) for id in listed]
    cards = [each for graph in graphs for column in graph["columns"] for each in column]
    assert any(card in each["title"] and line in said["text"] for each in cards for said in each["lines"])
    assert any(graph["arrows"] for graph in graphs)
    assert {api.get("episode", id=each.id)["graph"] for each in team.episodes(agent)} == set(listed)
    assert api.get("graphs", agent=agent, q="unheard-of")["total"] == 0


@pytest.mark.parametrize("agent", ["kitchen", "desk", "a", "binder"])
def test_advice_is_what_the_agent_would_get_and_stores_nothing(api, team, agent):
    before, episode = list(team.episodes()), next(team.episodes(agent))
    handle = team.agent(agent, reader=memco.reading.FactsReader() if episode.reader else None)
    first, _, third = advice_along(handle, replace(episode, events=episode.events[:3]))
    assert first.text
    typed = api.post("advice", agent=agent, opening=to_builtins(episode.opening))
    later = api.post("advice", agent=agent, point={"episode": episode.id, "after": 2})
    for shown, advice in ((typed, first), (later, third)):
        assert (shown["text"], shown["confidence"]) == (advice.text, advice.confidence)
        assert shown["action"] == written(advice.action)
    assert list(team.episodes()) == before


def test_a_new_agent_is_advised_from_global_memory_alone(api):
    entries = api.post("advice", point={"episode": "kitchen-1"})["entries"]
    assert {each["record"]["scope"] for each in entries} == {"global"}


def test_a_reader_that_only_the_agent_has_is_named(client, team):
    team.add(replace(demonstration(0), id="own", reader=OwnReader.name))
    assert client.get("/api/episode?id=own").status_code == 200
    assert OwnReader.name in client.post("/api/advice", json={"point": {"episode": "own"}}).json()["detail"]


def test_blocks_are_listed_even_when_local_or_forgotten(api, team):
    shared, local = team.records()[0].key, next(each.key for each in team.records("kitchen") if each.kind == "case")
    gone = next(each.key for each in team.records("library") if "whois" in each.text)
    assert api.get("record", key=shared)["admitted"]
    for key in (shared, local, gone):
        assert api.post("block", id=key) == {"changed": True}
    assert not api.get("record", key=shared)["admitted"]
    team.forget(agent="library")
    assert keys(every(api, "records", "records", standing="blocked")) == team.blocked() == sorted([shared, local, gone])
    api.post("unblock", id=gone)
    assert gone not in team.blocked()


def test_listings_follow_what_another_process_stores_and_forgets(api, path):
    def support():
        return api.get("records", q="After look_up, call refund")["records"]["items"][0]["support"]

    assert support() == 4
    with memco.open(path) as other:
        other.add(refund(9))
    assert support() == 5
    assert api.post("forget", id="desk-9") == {"changed": True}
    assert support() == 4


def test_a_frozen_team_is_not_changed(path, team):
    with memco.open(path, frozen=True) as frozen, connect(frozen) as client:
        for call, id in (("forget", "desk-0"), ("block", team.records()[0].key)):
            assert "frozen" in client.post(f"/api/{call}", json={"id": id}).json()["detail"]
    assert (len(list(team.episodes("desk"))), team.blocked()) == (4, [])


@pytest.mark.parametrize("token", ["", "Bearer", "Bearer secre", "Bearer secrets", "Bearer sécret".encode()])
def test_every_call_needs_the_secret(client, token):
    for method, name in ROUTES:
        assert client.request(method, f"/api/{name}", headers={"Authorization": token}).status_code == 401


def test_other_hosts_and_origins_and_changes_by_get_are_refused(client, team):
    def forget(**headers):
        return client.post("/api/forget", json={"id": "desk-0"}, headers=headers).status_code

    assert forget(Host="elsewhere.invalid:8000") == 400
    assert {forget(Origin=each) for each in ("http://elsewhere.invalid", "http://127.0.0.1:8001", "null")} == {403}
    assert {client.get(f"/api/{name}?id=desk-0").status_code for name in POSTS} == {405}
    assert next(team.episodes("desk")).id == "desk-0"
    assert forget(Host="localhost:9000", Origin="http://localhost:9000") == 200


def test_replies_carry_a_strict_policy_and_only_the_pages_files_are_served(client):
    for address in ("/", "/static/base.js", "/api/team", "/api/episode?id=none"):
        headers = client.get(address).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"
    assert {client.get(each).status_code for each in ("/static/__init__.py", "/static/..%2Fview.py", "/docs")} == {404}


@pytest.mark.parametrize(
    ("call", "content", "status"),
    [
        ("record?key=none", None, 400),
        ("graph?agent=desk&id=none", None, 400),
        ("episodes?start=-1", None, 422),
        (f"episodes?start={10**30}", None, 422),
        ("episodes?q=%00", None, 422),
        ("advice", b"{}", 400),
        ("advice", b'{"opening": {"goal": "\xff"}}', 400),
        ("block", b'{"id": "workflow-000000000000"}', 400),
        pytest.param("advice", b" " * 2_000_001, 413, id="long"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, call, content, status):
    response = client.request("POST" if content else "GET", f"/api/{call}", content=content)
    assert response.status_code == status
    assert response.json()["detail"]


def test_the_router_mounts_under_a_prefix_behind_any_dependency(team):
    def admin(authorization: str = Header("")):
        if authorization != "Bearer admin":
            raise HTTPException(403)

    app = FastAPI()
    app.include_router(create_router(team, admin), prefix="/ui")
    with TestClient(app) as client:
        assert client.get("/ui").url.path == "/ui/"
        assert {client.request(method, f"/ui/api/{name}").status_code for method, name in ROUTES} == {403}
        assert client.get("/ui/api/team", headers={"Authorization": "Bearer admin"}).json()["agents"]
    assert app.openapi()["paths"] == {}
