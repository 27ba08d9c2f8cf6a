"""Runs one task on many items, across the cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from autograder.errors import UserError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_task: Callable[[Any], Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_all(
    task: Callable[[Item], Outcome], items: Sequence[Item], jobs: int | None = None
) -> Iterator[Outcome]:
    """Outcomes in order. Each process gets its own copy of `task`, which may keep state.

    On Linux that copy is inherited. Elsewhere it is pickled, so `task` cannot be a closure.
    """
    is_nested = multiprocessing.parent_process() is not None
    count = 1 if is_nested else min(jobs or cores(), len(items))
    if count <= 1:
        yield from map(task, items)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, _start, (task,))
    try:
        yield from pool.map(_run, items)
    except BrokenProcessPool:
        raise UserError("A process was killed, so nothing was changed. Run it again.") from None
    except BaseException:
        for process in multiprocessing.active_children():
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start(task: Callable[[Any], Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # Lets a sandbox worker finish its turn, instead of waking us for each small reply.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run(item: Any) -> Any:
    return _task(item)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def fresh_python(module: str, *paths: Path) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run a module of this very engine, and no other copy."""
    places = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, places))}
    return [sys.executable, "-P", "-m", module, *map(str, paths)], environment
