"""Builds a baseline's stores from recorded episodes, and briefs an agent from them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from memco.bench.baselines.a_mem import AMem
from memco.bench.baselines.g_memory import GMemory
from memco.bench.baselines.memrl import MemRL
from memco.bench.baselines.memskill import MemSkill
from memco.bench.baselines.options import BaselineOptions
from memco.bench.baselines.protocol import Baseline, Kit, Read, Trajectory
from memco.bench.baselines.rendering import cut, subject
from memco.bench.baselines.retrieval import Retrieval
from memco.bench.baselines.training import train
from memco.bench.choices import BaselineName
from memco.bench.trials import Briefing
from memco.support.advice import count_tokens

_BETWEEN = "\n\n"
_ASKING: dict[BaselineName, Callable[[Kit], Baseline]] = {
    BaselineName.G_MEMORY: GMemory,
    BaselineName.A_MEM: AMem,
    BaselineName.MEMRL: MemRL,
}


@dataclass(frozen=True)
class Library:
    stores: Mapping[str, Baseline]
    pooled: Baseline
    briefing_tokens: int

    def read(self, agent: str, goal: str) -> Briefing:
        """Entries from the agent's store and the pooled one in turn, as their scores cannot be compared."""
        own = self.stores[agent].read(goal) if agent in self.stores else []
        entries = [entry for pair in zip_longest(own, self.pooled.read(goal)) for entry in pair if entry]
        kept = _fitting(entries, self.briefing_tokens)
        return Briefing(_BETWEEN.join(kept), len(kept))


def study(
    name: BaselineName, episodes: Sequence[tuple[str, Trajectory]], kit: Kit, options: BaselineOptions
) -> Library:
    """`episodes` are pairs of an agent's name and an episode, in order of time. ICL has no memory to build."""
    everything = [episode for _, episode in episodes]
    new_store = _maker(name, everything, kit, options)
    agents = dict.fromkeys(agent for agent, _ in episodes)
    # A lone agent's store would be a copy of the pooled one.
    stores = {agent: new_store() for agent in agents} if len(agents) > 1 else {}
    pooled = new_store()
    for agent, episode in episodes:
        pooled.write(episode)
        if stores:
            stores[agent].write(episode)
    return Library(stores, pooled, options.briefing_tokens)


def _fitting(entries: Iterable[str], tokens: int) -> list[str]:
    """Distinct whole entries, in order, passing over those that do not fit. Only the first is ever cut."""
    kept: dict[str, str] = {}
    for entry in entries:
        if not kept:
            kept[subject(entry)] = cut(entry, tokens)
        elif subject(entry) not in kept and count_tokens(_BETWEEN.join([*kept.values(), entry])) <= tokens:
            kept[subject(entry)] = entry
    return list(filter(None, kept.values()))


def _maker(
    name: BaselineName, episodes: Sequence[Trajectory], kit: Kit, options: BaselineOptions
) -> Callable[[], Baseline]:
    if name == BaselineName.MEMSKILL:
        return partial(MemSkill, kit.ask, train(episodes, _within_budget(kit, options.briefing_tokens), options))
    return Retrieval if name == BaselineName.RETRIEVAL else partial(_ASKING[name], kit)


def _within_budget(kit: Kit, tokens: int) -> Kit:
    """Practice gets no more in its prompt than a scored task does."""

    def practise(read: Read, count: int) -> list[Trajectory]:
        return kit.practise(lambda goal: _fitting(read(goal), tokens), count)

    return replace(kit, practise=practise)
