"""A missing extra is named, with its install command, before any work starts."""

from importlib.util import find_spec

from memco.errors import MemcoError

_MODULES = {
    "alfworld": ("alfworld",),
    "openai": ("openai",),
    "baselines": ("bm25s", "huggingface_hub", "onnxruntime", "scipy", "tokenizers"),
    "pddl": ("pddl",),
    "postgres": ("psycopg",),
    "ray": ("psutil", "ray"),
    "report": ("jinja2", "matplotlib", "scipy"),
    "scienceworld": ("filelock", "scienceworld"),
    "textworld": ("textworld_express",),
    "server": ("fastapi", "fastapi_offline", "httptools", "mcp", "prometheus_client", "uvicorn"),
}


class MissingExtra(MemcoError, ImportError):
    """Also an `ImportError`, as a module that needs an extra raises it on import."""


def require(extra: str, purpose: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise missing(extra, purpose)


def missing(extra: str, purpose: str) -> MissingExtra:
    install = f'`uv sync --extra {extra}` or `pip install ".[{extra}]"`'
    return MissingExtra(f"{purpose} needs the extra `{extra}`. In a clone, run {install}.")
