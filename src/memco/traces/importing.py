"""Stores runs a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import msgspec

from memco.errors import ConflictError
from memco.team import Team
from memco.traces.runs import Problem, Report, Run

_BATCH = 500  # runs in a transaction: more saves little, and other writers wait for it
_BATCH_BYTES = 8 << 20  # bounds memory when runs are long


@dataclass
class Tally:
    """Counts only what is on disk, so it holds even if the import is interrupted."""

    added: Counter[bool | None] = field(default_factory=Counter)
    """By outcome."""
    known: int = 0
    blocked: int = 0


def store(team: Team, runs: Iterable[Run], tally: Tally, report: Report, blocked: list[str] | None = None) -> None:
    """`blocked` fills as the runs are read. Its keys go in first, so that no advice uses their records meanwhile."""
    for batch in chain(batches(runs), [[]]):
        while blocked:
            tally.blocked += team.block(blocked.pop(), must_exist=False)
        _store(team, batch, tally, report)


def _store(team: Team, batch: list[Run], tally: Tally, report: Report) -> None:
    try:
        receipts = team.add_all([run.episode for run in batch])
    except ConflictError as error:
        if len(batch) == 1:
            return report(Problem(batch[0].where, f"{error} Or, to replace it, `memco forget` the stored one first."))
        for run in batch:
            _store(team, [run], tally, report)
    else:
        tally.added.update(run.episode.success for run, receipt in zip(batch, receipts, strict=True) if receipt.stored)
        tally.known += sum(not receipt.stored for receipt in receipts)


def batches(runs: Iterable[Run]) -> Iterator[list[Run]]:
    batch: list[Run] = []
    size = 0
    for run in runs:
        batch.append(run)
        size += len(msgspec.json.encode(run.episode))
        if len(batch) == _BATCH or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
