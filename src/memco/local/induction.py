"""Turns an episode into votes. It looks at that episode alone, so votes add up the same in any order."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC
from itertools import chain

from memco.digests import digest
from memco.episodes import StoredEpisode, ToolCall
from memco.local import conditions, findings, routes
from memco.local.calls import induction as calls
from memco.local.calls.dealings import agent_digest, dealings
from memco.local.claims import Asked, Case, Claim, Dated, Duration, Route, Votes, Winner
from memco.local.conditions import Vote
from memco.local.errands.claims import heading
from memco.local.errands.induction import errands, goes_beyond
from memco.local.meanings import meanings, passed_by
from memco.local.mechanics import mechanics
from memco.local.outcomes import judge
from memco.local.pages import GENERAL, MEANINGS, goal_topic, scene_topic, task_topic, tool_topic
from memco.local.patterns import SIGHTING
from memco.local.precedents.claims import Wording, topic
from memco.local.precedents.distillation import distil
from memco.local.precedents.geography import geography
from memco.local.precedents.story import Story
from memco.local.trail import Trail
from memco.reading.forms import Atom, Reader
from memco.reading.tools import CallReading

Topics = dict[str, dict[Claim, Votes]]

_FOR, _AGAINST = Votes(1, 0), Votes(0, 1)


def induce(episode: StoredEpisode, reader: Reader) -> Topics:
    """The episode's votes in its agent's memory, by topic."""
    rules = list(dict.fromkeys(reader.study(episode)))
    grammar = reader.grammar()
    for rule in rules:
        grammar.learn(rule, 1)
    reading = grammar.read(episode.opening)
    if isinstance(reading, CallReading):
        counts, votes = calls.study(episode, reading)
        return _calls(episode, _counted(counts) | _voted(votes))
    trail = Trail(reading, episode.opening)
    for event in episode.events:
        trail.follow(event)
    if trail.story:
        return _precedent(trail.story, rules, won=episode.success)
    moments = trail.moments
    judge(moments, won=episode.success)

    looks = findings.first_looks(trail) if trail.state is None else []  # a world shown whole hides nothing
    sequels = [conditions.sequel_claim(moment.act, moment.previous) for moment in moments if not moment.failed]
    relations = chain(conditions.preconditions(moments), conditions.failures(moments), conditions.repairs(moments))
    general = _counted([*rules, *sequels, *findings.witnessed(trail, episode.agent), *mechanics(trail)])
    general |= _counted(findings.by_kind(looks)) | _voted(relations)
    general.update({claim: Votes(1, 0, 1) for claim in conditions.unexplained(moments) if general[claim].support})
    scene = _counted(findings.by_scene(looks, has_places=bool(trail.travel))) | _voted(conditions.reflections(moments))
    topics = {GENERAL: general, scene_topic(trail.scene): scene}
    for goal in trail.reading.goals()[:1] if episode.success is not None else ():
        topics.update(_outcome(episode, trail, goal, findings.by_goal(looks, goal)))
        if goes_beyond(trail, goal):
            topics[goal_topic(heading(episode.goal))] = _voted(errands(trail, episode, goal))
    return {topic: votes for topic, votes in topics.items() if votes}


def _calls(episode: StoredEpisode, votes: dict[Claim, Votes]) -> Topics:
    stamp, agent, won = _stamp(episode), agent_digest(episode.agent), episode.success
    dated = (Dated(stamp, agent, tool, (), bool(won), notes) for tool, notes in dealings(votes, won=won))
    return {GENERAL: votes} | {tool_topic(each.shape): _counted([each]) for each in dated}


def _stamp(episode: StoredEpisode) -> str:
    return f"{episode.at.astimezone(UTC).isoformat(timespec='microseconds')} {digest(episode.id, 4)}"


def _precedent(story: Story, rules: Iterable[Claim], *, won: bool | None) -> Topics:
    """A lost episode counts against its outline, and only a won one can be followed."""
    topics = {GENERAL: _counted(rules) | _voted(geography(story))}
    if won is not None and (precedent := distil(story)):
        topics[GENERAL] |= _voted([(precedent.outline, won)]) | _counted([Wording(precedent.goal)] * won)
        topics |= {topic(precedent.goal): _counted([precedent])} if won else {}
    return {name: votes for name, votes in topics.items() if votes}


def _outcome(episode: StoredEpisode, trail: Trail, goal: Atom, hints: Iterable[Claim]) -> Topics:
    acts = routes.essentials(trail, goal.args)
    won, length = bool(episode.success), len(episode.steps)
    route = Route(goal.template, routes.abstract(acts, trail, goal.args), won, 0 if won else length)
    agent = digest([episode.agent, goal.template], 4)
    dated = Dated(_stamp(episode), agent, goal.template, route.steps, won)
    claims = [route, dated, *[Winner(goal.template, agent)] * won, Duration(goal.template, length), *hints]
    # Any word of such a goal may also be a value in a call or a result, so its wording never counts as common.
    if not any(isinstance(step.action, ToolCall) for step in episode.steps):
        claims.append(Asked(goal.template, digest([sorted(role.traits) for role in goal.args])))
    done = tuple(act.text for act in acts if act.template != SIGHTING)
    cases = [Case(episode.goal, done)] if episode.success and done else []
    return {
        goal_topic(goal.template): _counted(claims),
        task_topic(trail.scene, episode.goal): _counted(cases),
        MEANINGS: _voted(chain(meanings(trail, episode.goal, acts, won=won), passed_by(trail))),
    }


def _counted(claims: Iterable[Claim]) -> dict[Claim, Votes]:
    return {claim: Votes(1, 0, times) for claim, times in Counter(claims).items()}


def _voted(votes: Iterable[Vote]) -> dict[Claim, Votes]:
    """One vote a claim. A contradiction wins."""
    cast: dict[Claim, Votes] = {}
    for claim, supports in votes:
        if not supports or claim not in cast:
            cast[claim] = _FOR if supports else _AGAINST
    return cast
