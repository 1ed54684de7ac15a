"""Run work units on threads, so that kernels use every core and Ctrl-C still gets through."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fcakg.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

#: One cell that turns 1 when the work is abandoned. Long kernels poll it and return.
Stop = NDArray[np.int64]


def thread_count() -> int:
    """`FCAKG_THREADS`, or else the cores that this process may use."""
    chosen = os.environ.get("FCAKG_THREADS", "").strip()
    if not chosen:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not chosen.isdecimal() or int(chosen) < 1:
        raise InputError(f"FCAKG_THREADS must be a whole number, 1 or more, not {chosen!r}")
    return int(chosen)


def run(work: Callable[[T, Stop], R], units: Iterable[T]) -> list[R]:
    """`work(unit, stop)` for each unit, with the results in the order of the units.

    >>> run(lambda unit, stop: unit * unit, range(4))
    [0, 1, 4, 9]
    """
    stop = np.zeros(1, np.int64)
    pool = ThreadPoolExecutor(thread_count())
    try:
        futures = [pool.submit(work, unit, stop) for unit in units]
        pending = set(futures)
        while pending:
            # The timeout lets Ctrl-C in on systems where a lock wait cannot be interrupted.
            done, pending = wait(pending, timeout=0.2, return_when=FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]
    finally:
        stop[0] = 1
        pool.shutdown(wait=False, cancel_futures=True)
