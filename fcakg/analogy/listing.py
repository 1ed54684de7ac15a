"""The list that the functions of this package return."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Listing(list[T]):
    """A list, with what was left out of it and why in `notes`."""

    def __init__(self, items: Iterable[T] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(items)
        self.notes = tuple(notes)

    def __repr__(self) -> str:
        if not self and self.notes:
            return f"<nothing: {'; '.join(self.notes)}>"
        return super().__repr__()
