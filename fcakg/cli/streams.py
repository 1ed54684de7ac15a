"""Printing that outlives its reader: after `| head` or on a full disk, files are still written."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO


class _NobodyListens(BaseException):
    """Ends a command that has nothing left to do but print."""


class _Output:
    failure: OSError | None = None
    files_follow = True


def put(text: str, stream: TextIO | None, end: str = "\n") -> None:
    """Print on standard output or standard error, which may be closed."""
    if stream is not None:
        with _forgiving(stream):
            stream.write(text + end)
    if _Output.failure and not _Output.files_follow:
        raise _NobodyListens


@contextmanager
def printing(files_follow: bool) -> Iterator[None]:
    """Around a command. Output that was lost is an error at its end, unless the reader left."""
    _Output.failure, _Output.files_follow = None, files_follow
    try:
        with suppress(_NobodyListens):
            yield
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with _forgiving(stream):
                stream.flush()
        failure, _Output.failure = _Output.failure, None
    if failure and not isinstance(failure, BrokenPipeError):
        raise OSError(f"standard output cannot be written: {failure.strerror}")


@contextmanager
def _forgiving(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if stream is sys.stdout:
            _Output.failure = error
        # Python would try what is left in the buffer again at exit, and then exit with 120.
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
