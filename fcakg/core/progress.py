"""Progress of long work, shown on standard error when that is a terminal."""

import sys
import threading
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 0.5
_display = threading.Lock()


@dataclass
class Task:
    """Work under way. Its owner changes the fields, and the display reads them."""

    text: str
    total: int | None = None
    done: int = 0


_running: list[Task] = []


@contextmanager
def task(text: str, total: int | None = None) -> Iterator[Task]:
    """Announce work. Nothing shows unless it lasts; of nested tasks, the innermost shows."""
    work = Task(text, total)
    _running.append(work)
    finished = threading.Event()
    painter = None
    if sys.stderr is not None and sys.stderr.isatty() and _display.acquire(blocking=False):
        painter = threading.Thread(target=_paint, args=(finished,), daemon=True)
        painter.start()
    try:
        yield work
    finally:
        finished.set()
        if painter is not None:
            painter.join()
            _display.release()
        _running[:] = [other for other in _running if other is not work]


def track(items: Iterable[T], text: str) -> Iterator[T]:
    """The items, counted as a task."""
    with task(text, len(items) if isinstance(items, Sized) else None) as work:
        for item in items:
            yield item
            work.done += 1


def _paint(finished: threading.Event) -> None:
    if finished.wait(QUIET_SECONDS):
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:
        line = display.add_task("", total=None)
        while True:
            for work in _running[-1:]:
                count = f" {work.done:,}" if work.done or work.total else ""
                whole = f" of {work.total:,}" if work.total else ""
                display.update(line, description=f"{work.text}{count}{whole}")
            if finished.wait(0.1):
                return
