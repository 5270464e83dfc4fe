"""An episode, step by step."""

import json

from msgspec import Struct

from memco.episodes import Action, Event, Step
from memco.inspector import graphs
from memco.inspector.listing import Listing, clipped, page_of
from memco.inspector.view import View


class Moment(Struct, frozen=True):
    """A step, or with no action, news. `actions` has one on each line."""

    observation: str
    action: str | None = None
    actions: str | None = None
    error: bool = False
    reward: float | None = None


class Transcript(Struct, frozen=True):
    id: str
    agent: str
    at: str
    success: bool | None
    score: float | None
    reader: str | None
    goal: str
    tools: str | None
    graph: str | None
    opening: Moment
    events: Listing[Moment]


def transcript(view: View, id: str, start: int) -> Transcript:
    episode, pages = view.catalogue.entry(id)
    opening, shown = episode.opening, page_of(episode.events, start)
    return Transcript(
        id=episode.id,
        agent=episode.agent,
        at=episode.at.isoformat(),
        success=episode.success,
        score=episode.score,
        reader=episode.reader,
        goal=clipped(episode.goal),
        tools=_lines(opening.tools),
        graph=graphs.of_episode(view, episode.agent, pages),
        opening=Moment(clipped(opening.observation), actions=_lines(opening.actions)),
        events=Listing(list(map(_moment, shown.items)), start, shown.total),
    )


def written(action: Action) -> str:
    if isinstance(action, str):
        return clipped(action)
    arguments = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in action.arguments.items()]
    return clipped(f"{action.name}({', '.join(arguments)})")


def _moment(event: Event) -> Moment:
    if not isinstance(event, Step):
        return Moment(clipped(event.observation))
    return Moment(clipped(event.observation), written(event.action), _lines(event.actions), event.error, event.reward)


def _lines(items: tuple[str, ...] | None) -> str | None:
    return None if items is None else clipped("\n".join(items))
