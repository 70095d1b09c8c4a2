"""Reading levels from files."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator

from . import _native
from ._options import Legend, Pick, native_legend, native_pick
from ._records import Game, Level


class ReadError(ValueError):
    """A file or folder holds no level, or cannot be read to its end."""


class ReadWarning(UserWarning):
    """Reading passed over something in a file that may have been meant to count."""


def read(
    path: str | os.PathLike[str],
    *,
    field: str | None = None,
    pick: Pick | None = None,
    goals_field: str | None = None,
    id_field: str | None = None,
    keep: str | Iterable[str] = (),
    legend: Legend | None = None,
    game: Game | None = None,
    encoding: str | None = None,
) -> Iterator[Level]:
    """Yields the levels of a file, an archive or a folder one by one, in any format that the program reads.

    Levels that are not well formed are among them. After the last level that could be read, a damaged file raises
    `ReadError`. The fields of a record that `keep` names are copied into the level's `kept`, and from there into its
    scores.
    """
    # A path that does not exist raises its own error at once.
    os.stat(path)
    kept = [keep] if isinstance(keep, str) else list(keep)
    for name, value in {"pick": pick, "goals_field": goals_field, "id_field": id_field, "keep": kept or None}.items():
        if value is not None and field is None:
            raise ValueError(f"{name} needs a field")
    levels = _native.Levels(
        path, field, native_pick(pick), goals_field, kept, id_field, native_legend(legend), game, encoding
    )
    return _each(levels, kept, os.getpid())


def _kept_fields(paths: list[str], texts: list[str | None]) -> dict[str, object] | None:
    """Returns the value at each path, from its JSON text. A level from no data set has no texts."""
    values = {path: json.loads(text) for path, text in zip(paths, texts, strict=False) if text is not None}
    return {path: values.get(path) for path in paths} or None


def _each(levels: _native.Levels, kept: list[str], process: int) -> Iterator[Level]:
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
            *fields, kept_texts, snapshot = found
            fields.append(_kept_fields(kept, kept_texts))
            level = Level(*fields)
            object.__setattr__(level, "_snapshot", snapshot)
            yield level
    if errors:
        raise ReadError("; ".join(errors))
