"""A baseline learns from the very episodes that MemCo stored, and then reads once for each task."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import cycle, islice

from memco import team
from memco.bench.baselines.library import study
from memco.bench.baselines.protocol import Kit, Read, Trajectory
from memco.bench.jobs import Done, Setup
from memco.bench.play import Assignment, Player
from memco.bench.trials import Briefing, Cost, Work
from memco.episodes import StoredEpisode
from memco.errors import InputError


def brief(setup: Setup, practice: Sequence[Assignment], assignments: Sequence[Assignment]) -> Done:
    """Nothing of the baseline is kept but the model's replies, from which it can be built again."""
    case, seed, chat = setup.case, setup.seed, setup.chat()
    assert case.baseline
    with team.open(setup.store, frozen=True) as memory:
        episodes = [(each.agent, _trajectory(each)) for each in sorted(memory.episodes(), key=lambda each: each.at)]
    player, drills, costs = Player(case, seed, chat), cycle(practice), list[Cost]()
    ask = cache(chat.ask)  # an agent's store and the pooled one often ask the same, and are charged for it once

    def practise(read: Read, count: int) -> list[Trajectory]:
        return [_drill(player, each, read(_goal(each, seed))) for each in islice(drills, count)]

    @contextmanager
    def charged(work: Work, count: int) -> Iterator[None]:
        usage, started = chat.usage, chat.clock()
        yield
        costs.append(Cost(setup.source, work, count, chat.clock() - started, chat.usage - usage))

    with charged("write", len(episodes)):
        library = study(case.baseline, episodes, Kit(ask, practise, seed), case.baselines)
    goals = {(each.agent, each.task.id): _goal(each, seed) for each in assignments}
    with charged("read", len(goals)):
        read = [((setup.source, seed, agent, task), library.read(agent, goal)) for (agent, task), goal in goals.items()]
    return Done(costs=costs, briefings=read)


def _goal(assignment: Assignment, seed: int) -> str:
    with suppress(InputError):  # a damaged game crashes again in its trial, where that is logged
        return assignment.task.game(seed).goal
    return ""


def _drill(player: Player, assignment: Assignment, entries: list[str]) -> Trajectory:
    trial = player.attempt(assignment._replace(briefing=Briefing("\n\n".join(entries), len(entries))))
    steps = tuple((step.action, step.observation, True) for step in trial.log if not step.is_thought)
    return Trajectory(trial.goal, trial.opening, steps, trial.won)


def _trajectory(episode: StoredEpisode) -> Trajectory:
    steps, offered = [], episode.opening.actions
    for step in episode.steps:
        steps.append((str(step.action), step.observation, offered is None or step.action in offered))
        offered = offered if step.actions is None else step.actions
    return Trajectory(episode.goal, episode.opening.observation, tuple(steps), bool(episode.success))
