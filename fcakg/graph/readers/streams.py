"""Bytes on their way to the parser, in pieces that can be checked first."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Any

CHUNK_BYTES = 1 << 18


def whole_lines(raw: IO[bytes]) -> Iterator[bytes]:
    """Large pieces of a stream that end where a line does."""
    while chunk := raw.read(CHUNK_BYTES) + raw.readline():
        yield chunk if chunk.endswith(b"\n") else chunk + b"\n"


def stream_of(pieces: Iterable[bytes]) -> Any:
    """A stream that takes each piece only once the one before has been read."""
    return _Pieces(filter(None, pieces))


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.pieces = pieces
        self.current = io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        if not (found := self.current.read(size)):
            self.current = io.BytesIO(next(self.pieces, b""))
        return found or self.current.read(size)
