"""A job on a node. It works on a store of its own, so one that is killed leaves nothing half done."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, NamedTuple

from memco import team
from memco.bench import jobs
from memco.bench.cluster.disks import require_local
from memco.bench.cluster.parcels import Parcel, unfit, unpack
from memco.bench.jobs import Done, Setup
from memco.bench.model import credentials
from memco.bench.model.cache import Replies
from memco.digests import digest
from memco.store import transfer


class Order(NamedTuple):
    """`setup` has every field of a `Setup` but the driver's store and cache."""

    work: Callable[..., Done]
    setup: dict[str, Any]
    arguments: tuple[Any, ...]
    endpoint: str


class Delivery(NamedTuple):
    done: Done
    learned: list[transfer.Learned]


def endpoint() -> str:
    """A digest, as the URL may hold a key."""
    return digest(credentials.base_url())


def do(parcel: Parcel, snapshot: bytes | None, replies: Replies) -> Delivery:
    order: Order = unpack(parcel)
    require_local(Path(gettempdir()), "Start the node with TMPDIR on a local disk.")
    with TemporaryDirectory(prefix="memco-") as folder:
        setup = Setup(**order.setup, store=Path(folder, "team.db"), cache=replies)
        if snapshot:
            setup.store.write_bytes(snapshot)
        if order.work is jobs.gather:
            return Delivery(order.work(setup, *order.arguments), _learned(setup.store))
        if setup.case.has_model and order.endpoint != endpoint():
            raise unfit("has another OPENAI_BASE_URL than the driver", "Set it, and the key, before `ray start`.")
        return Delivery(order.work(setup, *order.arguments), [])


def _learned(store: Path) -> list[transfer.Learned]:
    with team.open(store, frozen=True) as memory:
        return transfer.learned(memory._memory.ledger)
