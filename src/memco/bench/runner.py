"""The paper's protocol: one agent a domain gathers experience, memory is frozen, and the agents are tested."""

from collections.abc import Sequence

from memco import team
from memco.bench.dispatch import Dispatcher, Report
from memco.bench.evaluation import evaluate
from memco.bench.findings import Cell
from memco.bench.gathering import gather
from memco.bench.journal import Journal
from memco.bench.splits import Batch
from memco.bench.workers import Cluster, pool
from memco.extras import require


def run(batches: Sequence[Batch], journal: Journal, workers: int | Cluster, report: Report) -> list[Cell]:
    """Plays whatever the journal's folder does not hold yet, and returns a cell for each batch."""
    for case in (batch.case for batch in batches):
        if case.has_model:
            require("openai", f"The policy {case.policy!r}, taken to be a model's name,")
        if case.is_briefed or case.settings.get("similarity"):
            require("baselines", f"The case {case.name or case.arm_name!r}")
    with pool(workers, journal) as execute:
        dispatcher = Dispatcher(journal, execute, report)
        gather(batches, dispatcher)
        evaluate(batches, dispatcher)
    return [_cell(batch, journal) for batch in batches]


def _cell(batch: Batch, journal: Journal) -> Cell:
    case, settings = batch.case, batch.case.memory_settings()
    stores = [batch.store(seed) for seed in case.seeds] if case.is_advised else []
    records = []
    for store in stores:
        with team.open(journal.folder / store, frozen=True, settings=settings) as memory:
            records.append(len(memory.records()) if settings.use_global else 0)
    return Cell(
        benchmark=journal.benchmark,
        group=case.group,
        case=case.name or case.arm_name,
        split=batch.split.label,
        policy=case.policy,
        arm=case.arm_name,
        experience=batch.experience,
        lessons=len(batch.lessons(case.seeds[0])),
        steps=max((batch.steps(task) for _, task in batch.pairings), default=case.steps),
        sure_threshold=settings.sure_threshold,
        seeds=case.seeds,
        conditions=batch.conditions,
        pairings=tuple((agent, task.id) for agent, task in batch.pairings),
        is_ablation=bool(case.settings or case.mislabelled),
        source=batch.source,
        stores=tuple(stores),
        records=tuple(records),
        can_be_lost=batch.split.can_be_lost,
        full_score=batch.split.full_score,
        references=tuple(batch.references.items()),
    )
