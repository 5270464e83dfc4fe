"""Sentence embeddings from all-MiniLM-L6-v2, and the index that every baseline searches."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from memco.errors import MemcoError

Vector = NDArray[np.float64]

WIDTH = 384  # of the model's vectors
_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # pinned, so runs replay and a cached copy needs no network
_MAX_TOKENS = 256  # where sentence-transformers truncates for this model
_REMEMBERED = 2**15  # texts; 100 MB of vectors at most
_DIGITS = 6  # the model is single precision, so a smaller difference is noise and counts as a tie


@lru_cache(_REMEMBERED)
def embed(text: str) -> Vector:
    """A read-only unit vector. Texts go through one at a time, because padding in a batch changes the last bits."""
    tokenizer, session = _model()
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector: Vector = session.run(None, inputs)[0][0].mean(axis=0, dtype=np.float64)
    vector /= np.linalg.norm(vector)
    vector.flags.writeable = False
    return vector


def closeness(one: Vector, other: Vector) -> float:
    return round(float(one @ other), _DIGITS)


class Match(NamedTuple):
    key: int
    similarity: float


class Index:
    """Exact search by cosine. Of texts that tie, the one whose key was put first comes first."""

    def __init__(self) -> None:
        self._vectors: dict[int, Vector] = {}

    def put(self, key: int, text: str) -> None:
        self._vectors[key] = embed(text)

    def remove(self, key: int) -> None:
        del self._vectors[key]

    def nearest(self, text: str, count: int, *, at_least: float = -1.0) -> list[Match]:
        matches = [Match(key, closeness(embed(text), vector)) for key, vector in self._vectors.items()]
        return sorted([each for each in matches if each.similarity >= at_least], key=lambda m: -m.similarity)[:count]


@cache
def _model() -> tuple[Any, Any]:
    # tokenizers 1 dropped the methods that set these, and encodes only once compiled. Every version reads the file.
    described = json.loads(Path(_download("tokenizer.json")).read_bytes())
    described["padding"], described["truncation"]["max_length"] = None, _MAX_TOKENS
    tokenizer: Any = Tokenizer.from_str(json.dumps(described))
    if hasattr(tokenizer, "compile"):
        tokenizer = tokenizer.compile()
    options = SessionOptions()
    # Runs are parallel by process, and one thread adds up in one order.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return tokenizer, InferenceSession(_download("onnx/model.onnx"), options, providers=["CPUExecutionProvider"])


def _download(file: str) -> str:
    try:
        return hf_hub_download(_REPOSITORY, file, revision=_REVISION)
    except Exception as error:  # the hub's errors share no base, and its HTTP library differs by version
        raise MemcoError(f"Cannot download {file} of {_REPOSITORY} from Hugging Face: {error}") from error
