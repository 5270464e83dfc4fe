"""What an agent knew at each of its calls, and what advice it would have had."""

from collections.abc import Iterator
from typing import NamedTuple

from memco.agent import begin, follow
from memco.episodes import News, Step, StoredEpisode, ToolCall
from memco.reading.tools import ToolReader
from memco.support.advice import Advice
from memco.team import Team


class Moment(NamedTuple):
    """Before a call. `previous` is the last tool called, and `prompted` whether the user has spoken since."""

    latest: str
    everything: str
    """The user's latest message, and all of them."""
    previous: str
    prompted: bool
    offered: tuple[str, ...] | None


class Made(NamedTuple):
    moment: Moment
    call: ToolCall
    step: Step


def calls(episode: StoredEpisode) -> Iterator[Made]:
    now = Moment(episode.goal, episode.goal, "", True, episode.opening.tools)
    for event in episode.events:
        if isinstance(event, News):
            text = event.observation
            now = now._replace(latest=text, everything=f"{now.everything}\n{text}", prompted=True)
        elif isinstance(event.action, ToolCall):
            yield Made(now, event.action, event)
            now = now._replace(previous=event.action.name, prompted=False)


def advised(team: Team, name: str, episode: StoredEpisode) -> tuple[list[Advice], list[Advice]]:
    """The advice to an agent before each call, and before each reply in which the model made no call.

    Words that lead up to a call often announce it, so its advice is what was given before them.
    """
    agent = team.agent(name, reader=ToolReader() if episode.reader == ToolReader.name else None)
    live = begin(agent, episode.opening)
    before_calls: list[Advice] = []
    before_words: list[Advice] = []
    pending: Advice | None = None
    for event in episode.events:
        if isinstance(event, News):
            before_words += [pending] if pending else []
            pending = None
        elif isinstance(event.action, ToolCall):
            before_calls.append(pending or live.advise())
            pending = None
        else:
            pending = pending or live.advise()
        follow(live, event)
    return before_calls, before_words + ([pending] if pending else [])
