"""Every route, with no token, a revoked one and another agent's."""

import pytest
from fastapi.routing import iter_route_contexts
from recording import demonstration, fill, knowledge, mixed
from serving import http

from memco.memory import LEARNER

OPEN = {"/health", "/docs", "/docs/static", "/openapi.json", "/ui/", "/ui/static/{name}"}
VICTIM = demonstration(0)
OPENING = {"goal": "tidy up"}
STORED = {"id": "new", "agent": VICTIM.agent, "at": "2027-01-01T00:00:00Z", "success": True, "opening": OPENING}
NAMED = {"params": {"agent": VICTIM.agent}}
BLOCK = {"params": {"key": "workflow-000000000000", "must_exist": False}}
SYNC = {"learner": LEARNER, "agent": VICTIM.agent, "reader": "text", "goal": "", "pages": []}
INTRUSIONS = {
    "POST /v1/advice": {"json": {"id": "new", "agent": VICTIM.agent, "opening": OPENING}},
    "POST /v1/episodes": {"json": STORED},
    "POST /v1/batches": {
        "json": {"episodes": [STORED | {"agent": "spy", "id": "own", "events": []}, STORED | {"events": []}]}
    },
    "GET /v1/episodes": NAMED,
    "DELETE /v1/episodes": NAMED,
    "GET /v1/records": NAMED,
    "GET /v1/explain": {"params": {"agent": VICTIM.agent, "key": "case-0"}},
    "PUT /v1/blocks": BLOCK,
    "DELETE /v1/blocks": BLOCK,
    "POST /v1/sync": {"json": SYNC},
    "GET /metrics": {},
}
"""What asks for another agent's memory, or for an admin's rights."""
UNUSED = "GET /docs/oauth2-redirect"  # a fixed page that comes with the OpenAPI page
NAMES_NO_AGENT = {"GET /v1/candidates", "GET /v1/blocks", "GET /v1/identity", "POST /v1/votes", "POST /mcp", UNUSED}
"""What these give and take is tested in test_secrets.py, test_client.py and test_mcp_over_http.py."""


def closed_routes(server):
    routes = [route for route in iter_route_contexts(server.app.routes) if route.path not in OPEN]
    return sorted({f"{method} {route.path}" for route in routes for method in route.methods} - {"HEAD /mcp"})


def statuses(session, routes):
    return {route: session.request(*route.split(), **INTRUSIONS.get(route, {})).status_code for route in routes}


@pytest.mark.parametrize("sort", ["none", "unknown", "revoked", "revoked admin"])
def test_every_route_refuses_a_bad_token(server, sort):
    token = {"none": None, "unknown": "memco_unknown"}.get(sort)
    if sort.startswith("revoked"):
        token = server.team.tokens.issue("gone", admin="admin" in sort, agent=None if "admin" in sort else VICTIM.agent)
    with http(server.url, token) as session:
        if sort.startswith("revoked"):
            assert session.get("/v1/identity").status_code == 200
            server.team.tokens.revoke("gone")
        routes = [*closed_routes(server), "GET /no/such/route", "POST /health"]
        assert {"GET /ui/api/team", "POST /mcp", *INTRUSIONS} <= set(routes)
        assert statuses(session, routes) == dict.fromkeys(routes, 401)
        assert session.get("/ui/static/%2e%2e/api/team").status_code == 404
    assert list(server.team.episodes()) == []


def test_every_route_refuses_another_agents_token(server):
    before = knowledge(fill(server.team, mixed(9)))
    routes = [route for route in closed_routes(server) if route not in NAMES_NO_AGENT]
    assert [route for route in routes if route not in INTRUSIONS and " /ui/api/" not in route] == []
    with server.http("spy") as session:
        assert statuses(session, routes) == dict.fromkeys(routes, 403)
        assert session.delete("/v1/episodes", params={"episode": VICTIM.id}).json() == {"count": 0}
        assert session.get("/v1/episodes").json()["episodes"] == []
    assert (list(server.team.episodes()), server.team.blocked()) == (list(mixed(9)), [])
    assert knowledge(server.team) == before


def test_an_admin_may_do_all_of_that(server):
    with server.http() as session:
        answered = statuses(session, [route for route in INTRUSIONS if "batches" not in route])
    assert {route for route, status in answered.items() if status != 200} == {"GET /v1/explain"}  # no such key


def test_the_open_pages_need_no_token_and_no_other_host(server):
    with http(server.url) as session:
        assert session.get("/health").json() == {"status": "ok"}
        page = session.get("/docs").text
        assert "//" not in page
        assert session.get("/docs/static/swagger-ui-bundle.js").status_code == 200
        assert "/v1/advice" in session.get("/openapi.json").json()["paths"]


def test_the_pages_work_in_a_browser(server, tab):
    fill(server.team, mixed(9))
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(f"{server.url}/docs")
    tab.get_by_text("/v1/advice").last.click()
    tab.get_by_text("Send the episode so far").wait_for()
    tab.goto(f"{server.url}/ui")
    tab.locator("input[type=password]").fill(server.token())
    tab.keyboard.press("Enter")
    tab.get_by_text(server.team.records()[0].text).first.wait_for()
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
