"""G-Memory: condensed trajectories, a graph of similar tasks, and insights drawn from comparing them."""

import re
from dataclasses import dataclass
from random import Random

import numpy as np
from scipy.sparse.csgraph import connected_components

from memco.bench.baselines.embedding import Index
from memco.bench.baselines.insights import Insight, Insights
from memco.bench.baselines.protocol import Kit, Trajectory
from memco.bench.baselines.rendering import abridge, annotated, numbered, render
from memco.bench.baselines.replies import commands, items, numbers, prose

# The source's settings.
_LINKS, _LINKED = 10, 0.7  # a task is linked to those of its nearest that are this similar
_REVISE_EVERY, _REVISIONS = 5, 5  # episodes, and the comparisons made then
_COMPARED = (3, 1)  # successes and failures in a comparison
_EDITS = 4  # from one comparison
_MERGE_EVERY = 20  # episodes
_RATED, _TOP_RATING = 2, 10  # successes that the model rates for a read, and its scale
_VOTERS = (4, 2)  # the nearest successes and failures, whose support ranks the insights

_COMPARED_TOKENS = 800  # for each episode of a comparison; four must fit a small context
_SCALE = re.compile(rf"\b1\s*(?:to|-)\s*{_TOP_RATING}\b|(?:/|out of)\s*{_TOP_RATING}\b")  # quoted, and not a rating

_KEY_STEPS = """{episode}

List the key steps of the episode above, in order, leaving out those that did not advance the task. \
Write one short numbered line for each. Reply with the list only."""
_REASON = """{episode}

The episode above failed. In one or two sentences, give the main reason."""
_REVISE = """{episodes}

Current rules:
{rules}

Compare the episodes above. What leads to success, and what to failure? Improve the rules so that they help with \
other tasks of this kind. A rule is one general sentence. Reply with at most {edits} lines of these forms:
ADD: <new rule>"""
_REVISE_LISTED = """
AGREE <number of a rule that holds>
EDIT <number>: <better wording>
REMOVE <number of a rule that is wrong or repeats another>"""
_MERGE = """Rules:
{rules}

Merge the rules above into at most {count}. Keep every distinct point and add none. Reply only with lines of this form:
RULE: <merged rule>"""
_RATE = """{entry}

New task: {goal}

How much would the episode above help with the new task? Reply with one number from 1 (no help) to {top} (most help)."""


@dataclass
class Task:
    entry: str
    goal: str
    won: bool
    links: set[int]


class GMemory:
    def __init__(self, kit: Kit) -> None:
        self._ask, self._random = kit.ask, Random(kit.seed)
        self.tasks: list[Task] = []
        self.insights = Insights()
        self._goals = Index()

    def write(self, episode: Trajectory) -> None:
        self.insights.credit(self._insights_for(episode.goal), episode.won)
        self._add(episode)
        if len(self.tasks) % _REVISE_EVERY == 0:
            for _ in range(_REVISIONS):
                self._revise(self._random.choice(self.tasks).goal)
        if len(self.tasks) % _MERGE_EVERY == 0:
            for group in self.insights.grouped(first_neighbour_clusters([task.goal for task in self.tasks])):
                self._merge(group)

    def read(self, goal: str) -> list[str]:
        entries = [self.tasks[key].entry for key in self._successes_around(goal)]
        if len(entries) > 1:
            entries = [max(entries, key=lambda entry: self._rate(entry, goal))]
        return [*entries, *(f"Insight: {insight.text}" for insight in self._insights_for(goal))]

    def _add(self, episode: Trajectory) -> None:
        links = {key for key, _ in self._goals.nearest(episode.goal, _LINKS, at_least=_LINKED)}
        for key in links:
            self.tasks[key].links.add(len(self.tasks))
        self._goals.put(len(self.tasks), episode.goal)
        self.tasks.append(Task(self._condense(episode), episode.goal, episode.won, links))

    def _condense(self, episode: Trajectory) -> str:
        prompts = {"Key steps": _KEY_STEPS}
        if episode.won:
            episode = episode._replace(steps=tuple(step for step in episode.steps if step[2]))
        else:
            prompts = {"Why it failed": _REASON, **prompts}
        notes = {label: prose(self._ask(prompt.format(episode=render(episode)))) for label, prompt in prompts.items()}
        return annotated(notes, episode)

    def _revise(self, goal: str) -> None:
        keys = self._nearest(goal, *_COMPARED)
        listed = self.insights.about(set(keys))
        episodes = "\n\n".join(abridge(self.tasks[key].entry, _COMPARED_TOKENS) for key in keys)
        prompt = _REVISE.format(episodes=episodes, rules=numbered(each.text for each in listed), edits=_EDITS)
        reply = self._ask(prompt + _REVISE_LISTED * bool(listed))
        edits = commands(reply, plain=("add",), numbered=("agree", "edit", "remove"), listed=len(listed))
        self.insights.revise(edits[:_EDITS], listed, set(keys))

    def _merge(self, group: list[Insight]) -> None:
        if len(group) < 2:
            return
        count = (len(group) + 1) // 2
        reply = self._ask(_MERGE.format(rules=numbered(each.text for each in group), count=count))
        # Small models answer with a bare numbered list.
        merged = [each.text for each in commands(reply, plain=("rule",))] or items(reply)
        # A model that overshoots the count has still merged, and to drop its last rules would lose their points.
        if 0 < len(merged) < len(group):
            self.insights.merge(group, merged)

    def _rate(self, entry: str, goal: str) -> int:
        reply = self._ask(_RATE.format(entry=entry, goal=goal, top=_TOP_RATING))
        return next(iter(numbers(_SCALE.sub("", reply), _TOP_RATING)), 0)

    def _successes_around(self, goal: str) -> list[int]:
        """The nearest successes within a hop of the nearest task, and from further off if those are too few."""
        hop = {each for key, _ in self._goals.nearest(goal, 1) for each in (key, *self.tasks[key].links)}
        return sorted(self._nearest(goal, len(self.tasks), 0), key=lambda key: key not in hop)[:_RATED]

    def _insights_for(self, goal: str) -> list[Insight]:
        return self.insights.best(set(self._nearest(goal, *_VOTERS)))

    def _nearest(self, goal: str, successes: int, failures: int) -> list[int]:
        keys = [key for key, _ in self._goals.nearest(goal, len(self.tasks))]
        won, lost = [key for key in keys if self.tasks[key].won], [key for key in keys if not self.tasks[key].won]
        return won[:successes] + lost[:failures]


def first_neighbour_clusters(goals: list[str]) -> list[int]:
    """A label for each goal. Each distinct goal joins its nearest other, which needs no threshold or cluster count."""
    places = {goal: at for at, goal in enumerate(dict.fromkeys(goals))}
    index, edges = Index(), np.zeros((len(places), len(places)))
    for goal, at in places.items():
        index.put(at, goal)
    for goal, at in places.items():
        edges[at, [key for key, _ in index.nearest(goal, 2) if key != at][:1]] = 1
    _, labels = connected_components(edges, directed=False)
    return [int(labels[places[goal]]) for goal in goals]
