"""The reader at work in a scratch store."""

from msgspec.structs import replace

from memco.agent import Agent, begin, follow
from memco.conformance.faults import Fault, calling, shown
from memco.conformance.privacy import secret_in
from memco.conformance.sample import Sample, place
from memco.episodes import StoredEpisode
from memco.errors import InputError
from memco.team import Team

_AGENT = "checked"


def learns(sample: Sample) -> None:
    """Store the episodes, and take their steps again. A won one must then be advised on at some point."""
    with Team(":memory:") as team:
        try:
            agent = team.agent(_AGENT, reader=sample.reader)
        except InputError as error:
            raise Fault("The reader", "a shipped reader has its name", "Give it a name of its own") from error
        for number, episode in enumerate(sample.episodes):
            with calling(place(episode), "learning from it"):
                team.add(replace(episode, id=str(number), agent=_AGENT, reader=sample.reader.name))
        with calling("The store", "listing its records"):
            team.records(_AGENT)
            shared = team.records() + team.candidates()
        for record in shared:
            if secret := secret_in(record.text, sample):
                found = f"the global record {shown(record.text)} holds the private {shown(secret)}"
                raise Fault("The store", found, "Make it an entity of kind private(name), in goals as in actions")
        advised = [_is_advised(agent, episode) for episode in sample.episodes]
    if not any(advised) and any(episode.success and episode.steps for episode in sample.episodes):
        remedy = "Have goals() give a shape whose roles share their traits with the entities that actions name"
        raise Fault("The store", "after learning the won episodes, memory advises no action in any of them", remedy)


def _is_advised(agent: Agent, episode: StoredEpisode) -> bool:
    with calling(place(episode), "advising on it"):
        live = begin(agent, episode.opening)
        advised = [live.advise()]
        for event in episode.events:
            follow(live, event)
            advised.append(live.advise())
    return any(advice.action is not None for advice in advised)
