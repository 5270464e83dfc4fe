"""Lets a process fork while it has stores open.

No connection may cross a fork. SQLite in the child would believe that it holds its parent's locks, and go on writing to
a log that the parent has deleted. Nor may a lock that another thread holds, as the child has no thread to release it.
So a fork waits for both, and each process then connects afresh.
"""

import os
import threading
from contextlib import AbstractContextManager, ExitStack
from typing import Any, Protocol, TypeVar
from weakref import WeakValueDictionary

Item = TypeVar("Item")
Lock = AbstractContextManager[Any]


class Connected(Protocol):
    def disconnected(self) -> AbstractContextManager[None]:
        """No connection is open within the block, which ends in both processes."""


_locks: WeakValueDictionary[int, Lock] = WeakValueDictionary()
_gates: WeakValueDictionary[int, Lock] = WeakValueDictionary()
_connected: WeakValueDictionary[int, Connected] = WeakValueDictionary()
_thread = threading.local()
_forking, _new_gate = threading.Lock(), threading.RLock()


def guard(lock: Lock) -> None:
    """A fork waits for this lock, which must never be taken within `postponed`."""
    _locks[id(lock)] = lock


def watch(database: Connected) -> None:
    _connected[id(database)] = database


def postponed() -> Lock:
    """A fork waits for the block to end. Each thread has a gate of its own, so threads do not wait for each other."""
    if (gate := getattr(_thread, "gate", None)) is None:
        with _new_gate:
            _thread.gate = _gates[threading.get_ident()] = gate = threading.RLock()
    return gate


def _pause() -> None:
    _thread.pause = pause = ExitStack()
    pause.enter_context(_forking)
    for lock in _living(_locks):
        pause.enter_context(lock)
    pause.enter_context(_new_gate)
    for gate in _living(_gates):
        pause.enter_context(gate)
    for database in _living(_connected):
        pause.enter_context(database.disconnected())


def _resume() -> None:
    vars(_thread).pop("pause", ExitStack()).close()


def _living(items: WeakValueDictionary[int, Item]) -> list[Item]:
    """Unlike `values`, this is safe while other threads add to them."""
    return [item for reference in items.valuerefs() if (item := reference()) is not None]


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_resume)
