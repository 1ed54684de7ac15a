"""Run the same work units on this machine's threads or on the workers of a Dask client.

A job is a module-level function `work(shared, unit)`. It must give the same result when it runs
twice, since Dask repeats the units of a worker that dies. `shared` travels to each worker once.
"""

import os
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from fcakg.errors import InputError, require

S = TypeVar("S")
U = TypeVar("U")
R = TypeVar("R")

#: Tasks under way for each thread: enough to keep it busy, and few enough to bound memory.
AHEAD = 4
#: The most units in a task of Dask's, whose scheduler spends some milliseconds on each task.
BATCH = 16
#: How long a job waits for busy workers to fetch it.
_SPREAD_SECONDS = 1


class Pool(NamedTuple):
    """How to start a task of up to `batch` units, and how many threads there are now."""

    submit: Callable[[list[Any]], Any]
    threads: Callable[[], int]
    batch: int


def thread_count() -> int:
    """`FCAKG_THREADS`, or else the cores that this process may use."""
    chosen = os.environ.get("FCAKG_THREADS", "").strip()
    if not chosen:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not chosen.isdecimal() or int(chosen) < 1:
        raise InputError(f"FCAKG_THREADS must be a whole number, 1 or more, not {chosen!r}")
    return int(chosen)


def each(
    work: Callable[[S, U], R], shared: S, units: Iterable[U], client: Any = None
) -> Iterator[R]:
    """`work(shared, unit)` for each unit, in order. Keep units short: Ctrl-C waits for them.

    >>> list(each(pow, 2, range(4)))
    [1, 2, 4, 8]
    """
    return unfold(partial(_leaving_nothing, work), shared, units, client)


def run(action: Callable[[U], None], units: Iterable[U]) -> None:
    """`action(unit)` for each unit, on threads; a single unit runs on the caller's."""
    deque(each(lambda _, unit: action(unit), None, units), maxlen=0)


def in_slices(action: Callable[[slice], None], length: int, step: int) -> None:
    """`run` for the slices that cut `range(length)` into steps."""
    run(action, [slice(first, min(first + step, length)) for first in range(0, length, step)])


def unfold(
    work: Callable[[S, U], tuple[R, Iterable[U]]], shared: S, units: Iterable[U], client: Any = None
) -> Iterator[R]:
    """Like `each`, for work that returns its result and the units that it leaves undone.

    These join the end of the queue, so the order of the results does not depend on timing.
    """
    waiting = deque(units)
    if client is None:
        while len(waiting) == 1 or (waiting and thread_count() == 1):
            result, more = work(shared, waiting.popleft())
            waiting.extend(more)
            yield result
    if not waiting:
        return
    job = partial(_task, work, shared)
    with _threads(job) if client is None else _cluster(job, client) as pool:
        yield from drain(waiting, pool)


def streamed(
    work: Callable[[S, U], R], shared: S, streams: Sequence[Generator[U, None, None]]
) -> Generator[R, None, None]:
    """`each` on threads, for units that are costly to make or to hold, such as chunks of files.

    Several streams are read at once, a few units ahead. Each stream's results keep their order.
    """

    def advance(_: None, unit: Any) -> tuple[list[R], list[Any]]:
        if not isinstance(unit, chain):
            return [work(shared, unit)], []
        units = list(islice(unit, AHEAD))
        return [], units and [unit, *units]

    unread = iter(streams)
    with ExitStack() as afterwards:
        for stream in streams:
            afterwards.callback(stream.close)
        pool = afterwards.enter_context(_threads(partial(_task, advance, None)))
        lanes = deque(chain.from_iterable(unread) for _ in range(thread_count()))
        yield from chain.from_iterable(drain(lanes, pool))


def drain(waiting: deque[Any], pool: Pool) -> Iterator[Any]:
    """Keep the pool busy. Tasks shrink as the queue does, so that all threads end together."""
    running: deque[Any] = deque()
    while waiting or running:
        while waiting and len(running) < (slots := AHEAD * pool.threads()):
            size = min(pool.batch, max(1, len(waiting) // slots))
            running.append(pool.submit([waiting.popleft() for _ in range(size)]))
        for result, more in running.popleft().result():
            waiting.extend(more)
            yield result


@contextmanager
def connected(scheduler: str | None) -> Iterator[Any]:
    """A Dask client for the scheduler at this address, or None for no address."""
    if scheduler is None:
        yield None
        return
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        yield client


def _leaving_nothing(work: Callable[[S, U], R], shared: S, unit: U) -> tuple[R, tuple[U, ...]]:
    return work(shared, unit), ()


def _task(work: Callable[[S, U], R], shared: S, units: list[U]) -> list[R]:
    return [work(shared, unit) for unit in units]


@contextmanager
def _threads(job: Any) -> Iterator[Pool]:
    pool = ThreadPoolExecutor(thread_count())
    try:
        yield Pool(partial(pool.submit, job), thread_count, 1)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(job: Any, client: Any) -> Iterator[Pool]:
    distributed = require("distributed", "dask")
    if not isinstance(client, distributed.Client):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}")
    # Scattered data dies with its workers, while the scheduler can run a task again.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = client.submit(partial(partial, job), key=_key("job"))
    # Dask gives a task to a worker that has its input, and the others would idle until they steal.
    with suppress(TimeoutError):
        spread = partial(client.submit, callable, sent, allow_other_workers=True, pure=False)
        distributed.wait([spread(workers=[it]) for it in client.nthreads()], _SPREAD_SECONDS)

    def submit(units: list[Any]) -> Any:
        # Inside a partial, units are safe from Dask's search of arguments for keys and tasks.
        return client.submit(partial(_apply, units), sent, key=_key("units"))

    @lru_cache(maxsize=1)
    def threads_at(_second: int) -> int:
        return max(1, sum(client.nthreads().values()))

    # Workers may join while the job runs.
    yield Pool(submit, lambda: threads_at(int(time.monotonic())), BATCH)


def _apply(units: U, job: Callable[[U], R]) -> R:
    return job(units)


def _key(kind: str) -> str:
    return f"fcakg-{kind}-{uuid4().hex}"
