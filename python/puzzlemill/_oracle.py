"""Exact distances for any number of positions."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final

from . import _native
from ._options import Options, native_options
from ._values import Array, Board, native_board, require_collection

# numpy is imported where it is used, since that takes longer than most runs of the program.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

DEAD: Final = -1
"""The position is proven unsolvable, or the stone has left the board."""
UNKNOWN: Final = -2
"""A limit stopped the search."""
BLOCKED: Final = -3
"""There is no such move."""
INVALID: Final = -4
"""The board is not well formed."""

# No legend has this number, so it stands for a cell that 16 bits cannot hold.
_STRAY_CELL = -(2**15)


@dataclass(frozen=True, eq=False)
class Labels:
    """The distances of N boards. A value below 0 is one of `DEAD`, `UNKNOWN`, `BLOCKED` and `INVALID`."""

    distance: NDArray[np.int32]
    """For each board, the fewest pushes, moves or throws that are left. Its shape is N."""
    after: NDArray[np.int32]
    """For each board, its distance after a move up, down, left and right. Its shape is N by 4."""


class Oracle:
    """Gives the exact distance of any position from the goal, and keeps what it learns of each room.

    The keywords are those of `Options`. Distances are in the objective's first quantity. The time and node limits
    apply to each search, and the memory limit to the oracle as a whole. A forked process keeps what the oracle has
    learned, and a pickle keeps only its keywords.

    >>> Oracle(objective="moves").label(["######\\n#@$ .#\\n######"]).after
    array([[-3, -3, -3,  1]], dtype=int32)
    """

    def __init__(self, *, threads: int | None = None, **options: Unpack[Options]) -> None:
        self._threads = threads
        self._options = options
        self._start()

    def _start(self) -> None:
        """Begins with no knowledge."""
        self._native = _native.Oracle(native_options(self._options), self._threads)
        self._lock = threading.Lock()
        self._process = os.getpid()

    def _own_lock(self) -> threading.Lock:
        """Returns the lock that lets one call in at a time."""
        if self._process != os.getpid():
            # A fork in the middle of another thread's call has left that call unfinished here.
            if self._lock.locked():
                self._start()
            self._process = os.getpid()
        return self._lock

    def __getstate__(self) -> tuple[int | None, Options]:
        return self._threads, self._options

    def __setstate__(self, state: tuple[int | None, Options]) -> None:
        self._threads, self._options = state
        self._start()

    def __repr__(self) -> str:
        keywords = {**self._options, "threads": self._threads}
        return f"Oracle({', '.join(f'{name}={value!r}' for name, value in keywords.items())})"

    @property
    def memory_used(self) -> int:
        """The bytes that the oracle keeps between calls."""
        with self._own_lock():
            return self._native.memory_used()

    def label(self, boards: Iterable[Board] | Array) -> Labels:
        """Labels a list of boards in any form that `solve` takes, or one N x H x W array of numbers.

        An array is much faster than text. The boards may be of any number of rooms.
        """
        import numpy as np

        grids = _as_grids(boards) if self._options.get("legend") is not None else None
        if grids is None:
            texts = [native_board(board) for board in require_collection(_as_iterable(boards), "boards")]
            with self._own_lock():
                distance, after = self._native.label(texts)
        else:
            with self._own_lock():
                distance, after = self._native.label_grids(grids.tobytes(), grids.itemsize, *grids.shape[1:])
        return Labels(np.frombuffer(distance, np.int32), np.frombuffer(after, np.int32).reshape(-1, 4))


def _as_iterable(boards: Iterable[Board] | Array) -> Iterable[Board]:
    """Returns `boards`, but raises `ValueError` for an array that is one board and not several."""
    if getattr(boards, "ndim", None) == 2 and not hasattr(boards, "columns"):
        import numpy as np

        if np.asarray(boards).dtype.kind in "biuf":
            raise ValueError("boards: expected an array of N x H x W, found one of H x W; give [board]")
    listed: Iterable[Board] = boards if isinstance(boards, Iterable) else boards.tolist()
    return listed


def _as_grids(boards: object) -> NDArray[Any] | None:
    """Returns boards of numbers that are all of one size as one array of uint8 or int16, and otherwise None."""
    import numpy as np

    if isinstance(boards, list | tuple):
        are_arrays = boards and all(isinstance(board, np.ndarray) for board in boards)
        if not are_arrays or len({board.shape for board in boards}) > 1:
            return None
    elif getattr(boards, "ndim", None) != 3:
        return None
    grids = np.asarray(boards)
    if grids.ndim != 3 or grids.size == 0 or grids.dtype.kind not in "iuf":
        return None
    if grids.dtype == np.uint8:
        return grids
    with np.errstate(invalid="ignore"):
        narrow = grids.astype(np.int16)
    narrow[narrow != grids] = _STRAY_CELL
    return narrow
