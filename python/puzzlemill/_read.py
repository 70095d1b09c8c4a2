"""Reading levels from files."""

import os
import warnings
from collections.abc import Iterator

from . import _native
from ._options import Legend, native_legend
from ._records import Game, Level


class ReadError(ValueError):
    """A file or folder holds no level, or cannot be read to its end."""


class ReadWarning(UserWarning):
    """Reading passed over something in a file that may have been meant to count."""


def read(
    path: str | os.PathLike[str],
    *,
    field: str | None = None,
    id_field: str | None = None,
    legend: Legend | None = None,
    game: Game | None = None,
    encoding: str | None = None,
) -> Iterator[Level]:
    """Yields the levels of a file, an archive or a folder one by one, in any format that the program reads.

    Levels that are not well formed are among them. After the last level that could be read, a damaged file raises
    `ReadError`.
    """
    # A path that does not exist raises its own error at once.
    os.stat(path)
    if id_field is not None and field is None:
        raise ValueError("id_field needs a field")
    return _each(_native.Levels(path, field, id_field, native_legend(legend), game, encoding), os.getpid())


def _each(levels: _native.Levels, process: int) -> Iterator[Level]:
    """Yields the levels of a native iterator, which was made in the process with the id `process`."""
    errors: list[str] = []
    while True:
        # The thread that reads ahead does not exist in a forked process.
        if os.getpid() != process:
            raise RuntimeError("call read in the process that goes through the levels, or pass a list of them")
        found = levels.next()
        for message in levels.take_warnings():
            warnings.warn(message, ReadWarning, stacklevel=2)
        if found is None:
            break
        if isinstance(found, str):
            errors.append(found)
        else:
            level = Level(*found[:-1])
            object.__setattr__(level, "_snapshot", found[-1])
            yield level
    if errors:
        raise ReadError("; ".join(errors))
