"""Temporary files and folders that neither an error nor SIGTERM leaves behind."""

import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

#: By default these end a process without unwinding it.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
#: Each path in use, and its process, since a fork inherits this.
_in_use: dict[Path, int] = {}


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """Remove whatever is at a path when the block ends, or when the process is told to.

    Only the main thread can listen for signals, and a program's own handlers stay in place.
    """
    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread():
            for ending in _ENDINGS:
                if signal.getsignal(ending) == signal.SIG_DFL:
                    afterwards.callback(signal.signal, ending, signal.signal(ending, _end))
        _in_use[path] = os.getpid()
        afterwards.callback(_in_use.pop, path)
        afterwards.callback(_remove, path)
        yield path


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A private folder among the system's temporary files."""
    with temporary(Path(tempfile.gettempdir(), f"fcakg-{secrets.token_hex(8)}")) as folder:
        folder.mkdir(0o700)
        yield folder


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            # Under another name, threads that are still at work cannot add to it.
            shutil.rmtree(path.rename(f"{path}~"), ignore_errors=True)
        else:
            path.unlink()


def _end(ending: int, _frame: object) -> None:
    for path, process in list(_in_use.items()):
        if process == os.getpid():
            _remove(path)
    signal.signal(ending, signal.SIG_DFL)
    signal.raise_signal(ending)
    os._exit(128 + ending)  # A container's first process ignores the signal.
