"""Peers"""

import logging
import os
import warnings
from itertools import cycle, islice
from uuid import uuid4

import numpy as np
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import FakeListChatModel
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

from benchmarks.speed import workloads
from benchmarks.speed.run import ADD, SEARCH
from memco.bench.baselines.embedding import WIDTH, embed

MEM0, LANGGRAPH = "mem0", "LangGraph"
TEAM = "team"
FOUND = 5  # results a search
ADDS = 20
SEARCHED = 100_000  # episodes that the timed searches of a store go through in all, within these counts of searches:
FEWEST, MOST = 3, 40
# Both peers compare a query with every vector, so what the vectors are does not matter. The stores are filled with
# the texts of so many episodes, over and over, and with their vectors and a little noise.
ORIGINALS, NOISE = 100, 0.01
BATCH = 1000


class MiniLM(Embeddings):
    """Without the cache of `embed`. Vectors that are `ready` stand in while a store is filled."""

    ready = None

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        return self.ready.pop() if self.ready else embed.__wrapped__(text).tolist()


def measure(run):
    episodes = workloads.episodes("text", run.episodes, workloads.UNSEEN)
    queries = [f"{each.goal} {each.steps[len(each.steps) // 2].observation}" for each in episodes]
    for size in run.sizes:
        for name, peer in {MEM0: Mem0, LANGGRAPH: LangGraph}.items():
            store, clock = peer(run.work / "peers" / f"{name}-{size}", size), run.clock(name, size)
            store.search(episodes[0].goal)
            for query in queries[: min(max(SEARCHED // size, FEWEST), MOST)]:
                with clock(SEARCH):
                    assert len(store.search(query)) == min(FOUND, size)
            for text in map(as_text, episodes[:ADDS]):
                with clock(ADD):
                    store.add(text)
            store.close()


def as_text(episode):
    return "\n".join([episode.goal, *[f"{step.action}: {step.observation}" for step in episode.steps]])


def filling(count):
    """Batches of texts, each with its vector."""
    texts, rng = cycle(map(as_text, workloads.episodes("text", ORIGINALS))), np.random.default_rng(count)
    for start in range(0, count, BATCH):
        batch = islice(texts, min(BATCH, count - start))
        yield [(text, (embed(text) + rng.normal(0, NOISE, WIDTH)).tolist()) for text in batch]


class Mem0:
    """With `infer=False` it calls no model. It runs without its optional keyword and entity search, which add time."""

    def __init__(self, folder, size):
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))
        logging.getLogger("mem0").setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", "Local mode is not recommended")
        from mem0 import Memory

        folder.mkdir(parents=True, exist_ok=True)
        qdrant = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": WIDTH}
        config = {
            "vector_store": {"provider": "qdrant", "config": qdrant},
            "embedder": {"provider": "langchain", "config": {"model": MiniLM()}},
            "llm": {"provider": "langchain", "config": {"model": FakeListChatModel(responses=[])}},
            "history_db_path": str(folder / "history.db"),
        }
        self._memory, self._added = Memory.from_config(config), []
        vectors = self._memory.vector_store
        for batch in filling(size - vectors.client.count(vectors.collection_name).count):
            payloads = [{"agent_id": TEAM, "role": "user", "data": text, "text_lemmatized": text} for text, _ in batch]
            vectors.insert([vector for _, vector in batch], payloads, [str(uuid4()) for _ in batch])

    def search(self, query):
        return self._memory.search(query, top_k=FOUND, filters={"agent_id": TEAM})["results"]

    def add(self, text):
        self._added += self._memory.add(text, agent_id=TEAM, infer=False)["results"]

    def close(self):
        for each in self._added:
            self._memory.vector_store.delete(each["id"])
        self._memory.vector_store.client.close()


class LangGraph:
    """Its `InMemoryStore`, which writes nothing to disk, and so is filled in each run."""

    def __init__(self, _, size):
        self._store = InMemoryStore(index={"dims": WIDTH, "embed": (model := MiniLM()), "fields": ["text"]})
        for batch in filling(size):
            model.ready = [vector for _, vector in reversed(batch)]
            # A batch embeds each text once, so each must differ.
            values = [{"text": f"{text} {at}"} for at, (text, _) in enumerate(batch)]
            self._store.batch([PutOp((TEAM,), uuid4().hex, value) for value in values])

    def search(self, query):
        return self._store.search((TEAM,), query=query, limit=FOUND)

    def add(self, text):
        self._store.put((TEAM,), uuid4().hex, {"text": text})

    def close(self):
        del self._store
