"""The page, and the calls that it makes. Only the calls touch the store, and each must be authorised."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from msgspec import Struct

from memco.inspector import episodes, graphs, records, trial
from memco.inspector.guard import GuardedRoute, body, reply
from memco.inspector.listing import PAGE, Listing
from memco.inspector.view import View
from memco.store.catalogue import Outcome
from memco.team import Team

_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_NO_NUL = r"^[^\x00]*$"  # which no name has, and PostgreSQL would not take
_SEARCH = 200  # characters; each word of a search is a clause of its query

Name = Annotated[str, Query(pattern=_NO_NUL, min_length=1)]
AnyAgent = Annotated[str | None, Query(pattern=_NO_NUL, min_length=1)]
Search = Annotated[str, Query(pattern=_NO_NUL, max_length=_SEARCH)]
Start = Annotated[int, Query(ge=0, lt=2**31)]


class Target(Struct, frozen=True, forbid_unknown_fields=True):
    """A record's key, or an episode's id."""

    id: str


def create_router(team: Team, auth: Callable[..., Any]) -> APIRouter:
    """`auth` is a FastAPI dependency that refuses, with 401 or 403, all but those who may read and change everything.

    The page asks for a token, and sends it as `Authorization: Bearer TOKEN`.
    """
    api, view = APIRouter(route_class=GuardedRoute), View(team)
    _add_reads(api, view)
    _add_posts(api, view)
    router = _page()
    router.include_router(api, prefix="/api", dependencies=[Depends(auth)], include_in_schema=False)
    return router


def _page() -> APIRouter:
    router = APIRouter(route_class=GuardedRoute, include_in_schema=False)
    found = [*files("memco.web").iterdir(), *files("memco.inspector").joinpath("static").iterdir()]
    assets = {
        file.name: (file.read_bytes(), media) for file in found if (media := _MEDIA.get(PurePath(file.name).suffix))
    }

    @router.get("/static/{name}")
    async def static(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        content, media = assets[name]
        return Response(content, media_type=media)

    @router.get("/")
    async def index() -> Response:
        return await static("index.html")

    return router


def _add_reads(api: APIRouter, view: View) -> None:
    @api.get("/team")
    def team() -> Response:
        about = {"frozen": view.memory.frozen, "minBound": view.team.settings.min_bound}
        return reply(about | {"agents": view.catalogue.agents(), "readers": sorted(view.memory.readers)})

    @api.get("/records")
    def list_records(
        standing: records.Standing = "admitted",
        agent: AnyAgent = None,
        kind: str = "",
        q: Search = "",
        order: records.Order = "kind",
        start: Start = 0,
    ) -> Response:
        return reply(records.listing(view, standing, agent, kind, q.split(), order, start))

    @api.get("/record")
    def explain(key: Name, agent: AnyAgent = None) -> Response:
        return reply(records.case(view, key, agent))

    @api.get("/voters")
    def voters(key: Name, agent: AnyAgent = None, side: records.Side = "for", start: Start = 0) -> Response:
        return reply(records.voters(view, key, agent, side, start))

    @api.get("/episodes")
    def search(agent: AnyAgent = None, outcome: Outcome | None = None, q: Search = "", start: Start = 0) -> Response:
        found, total = view.catalogue.search(agent, outcome, q.split(), start, PAGE)
        return reply(Listing(found, start, total))

    @api.get("/episode")
    def transcript(id: Name, start: Start = 0) -> Response:
        return reply(episodes.transcript(view, id, start))

    @api.get("/graphs")
    def list_graphs(agent: Name, q: Search = "", start: Start = 0) -> Response:
        return reply(graphs.listing(view, agent, q.split(), start))

    @api.get("/graph")
    def picture(agent: Name, id: Name) -> Response:
        return reply(graphs.picture(view, agent, id))


def _add_posts(api: APIRouter, view: View) -> None:
    @api.post("/advice")
    def advise(question: Annotated[trial.Question, Depends(body(trial.Question))]) -> Response:
        return reply(trial.advise(view, question))

    @api.post("/block")
    def block(record: Annotated[Target, Depends(body(Target))]) -> Response:
        return reply({"changed": view.team.block(record.id)})

    @api.post("/unblock")
    def unblock(record: Annotated[Target, Depends(body(Target))]) -> Response:
        return reply({"changed": view.team.unblock(record.id)})

    @api.post("/forget")
    def forget(episode: Annotated[Target, Depends(body(Target))]) -> Response:
        return reply({"changed": bool(view.team.forget(episode=episode.id))})
