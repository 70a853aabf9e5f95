"""Worker processes for a large sync."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_AHEAD = 8


def run_in_pool(
    work: Callable[[_Task], _Result],
    tasks: deque[_Task],
    collect: Callable[[_Result], None],
    workers: int,
    meanwhile: Callable[[], object] | None,
) -> None:
    """Empty `tasks`, to which `collect` may add. If the pool fails, what is left stays in `tasks` for the caller."""
    if multiprocessing.current_process().daemon:
        return
    # Forking saves each worker its imports, but is safe only on Linux and without other threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    running: deque[tuple[_Task, Future[_Result]]] = deque()
    try:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker)
    except (OSError, NotImplementedError):
        return
    try:
        while tasks or running:
            while tasks and len(running) < workers * _AHEAD:
                running.append((tasks[0], pool.submit(work, tasks[0])))
                tasks.popleft()
            if meanwhile:
                meanwhile()
                meanwhile = None
            collect(running[0][1].result())
            running.popleft()
    except BrokenProcessPool:
        tasks.extendleft(task for task, _ in reversed(running))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    gc.disable()  # parsing makes no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever."""
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive() and (sys.platform == "win32" or os.getppid() == parent.pid):
        parent.join(0.5)
    os._exit(1)
