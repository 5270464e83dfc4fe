"""The run's cache of replies, kept on the driver's node for the workers of all."""

from pathlib import Path
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from memco.bench.cluster.faults import fetch
from memco.bench.model.cache import Reply, ReplyCache


class SharedReplies:
    """Each reply is kept as it comes, so a job that is done again pays for none twice."""

    def __init__(self, path: Path) -> None:
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        # Keeping a reply twice changes nothing, so any call may be repeated.
        keeper: Any = ray.remote(ReplyCache)
        options = {"num_cpus": 0, "max_restarts": -1, "max_task_retries": -1, "scheduling_strategy": here}
        self._keeper = keeper.options(**options).remote(path.absolute())

    def get(self, request: str) -> Reply | None:
        reply: Reply | None = fetch(self._keeper.get.remote(request))
        return reply

    def keep(self, request: str, reply: Reply) -> Reply:
        standing: Reply = fetch(self._keeper.keep.remote(request, reply))
        return standing
