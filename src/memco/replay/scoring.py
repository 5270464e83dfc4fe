"""Scores memory and the baselines on the same calls."""

from uuid import uuid4

from memco.episodes import StoredEpisode, ToolCall
from memco.errors import InputError
from memco.replay import baselines
from memco.replay.failures import Judge, gist, naming, warned_of
from memco.replay.figures import Error, Figures, Share, Warnings
from memco.replay.moments import Made, advised, calls
from memco.team import Team
from memco.traces import Run


class Scorer:
    def __init__(self, runs: list[Run], folds: int, judge: Judge) -> None:
        self._judge, self._newcomer = judge, uuid4().hex
        if not (tools := {made.call.name for run in runs for made in calls(run.episode)}):
            raise InputError("The logs hold no tool call, so there is nothing to check.")
        self._tools = naming(tools)
        outcomes = {run.episode.success for run in runs}
        self._scored = None if None in outcomes and True not in outcomes else True
        self._errors: dict[tuple[str, str], Error] = {}
        self._figures = Figures(
            runs=len(runs),
            tasks=len({run.task for run in runs}),
            without_task=sum(run.task == run.episode.goal for run in runs),
            agents=len({run.episode.agent for run in runs}),
            folds=folds,
            scored_on="successful" if self._scored else "unlabelled",
        )

    def train(self, learned: list[StoredEpisode]) -> None:
        every = [made for episode in learned for made in calls(episode)]
        good = [made for episode in learned if episode.success is self._scored for made in calls(episode)]
        self._baselines = baselines.train(good or every, every)
        self._fallible = {made.call.name for made in every if self._judge.failed(made.step)}

    def play(self, team: Team, episode: StoredEpisode) -> None:
        figures, made, is_scored = self._figures, list(calls(episode)), episode.success is self._scored
        figures.replayed += 1
        figures.scored_runs += is_scored
        for name, counts in ((episode.agent, figures.memory), (self._newcomer, figures.new_agent)):
            before_calls, before_words = advised(team, name, episode)
            for (_, call, step), advice in zip(made, before_calls, strict=True):
                warned, failed = call.name in warned_of(advice, self._tools), self._judge.failed(step)
                counts.warnings.add(warned=warned, failed=failed)
                if is_scored:
                    counts.add(advice, call)
                if failed and counts is figures.memory:
                    self._note(call.name, gist(step.observation), warned)
            for advice in before_words if is_scored else ():
                counts.sure_without_call.add(advice.sure and isinstance(advice.action, ToolCall))
        self._play_baselines(made, is_scored)

    def result(self) -> Figures:
        self._figures.errors = sorted(self._errors.values(), key=lambda each: (-each.calls, each.tool, each.result))
        return self._figures

    def _play_baselines(self, made: list[Made], is_scored: bool) -> None:
        just_failed: set[str] = set()
        for moment, call, step in made:
            for name, baseline in self._baselines.items() if is_scored else ():
                self._figures.baselines.setdefault(name, Share()).add(baseline.guess(moment) == call.name)
            failed = self._judge.failed(step)
            for name, tools in (("failed_in_other_runs", self._fallible), ("failed_in_this_run", just_failed)):
                warnings = self._figures.warning_baselines.setdefault(name, Warnings())
                warnings.add(warned=call.name in tools, failed=failed)
            (just_failed.add if failed else just_failed.discard)(call.name)

    def _note(self, tool: str, result: str, warned: bool) -> None:
        error = self._errors.setdefault((tool, result), Error(tool, result))
        error.calls += 1
        error.warned += warned
