"""Converts boards and answers from Python's many forms into the text that a data set would hold."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

from ._records import Level

T = TypeVar("T")


class Array(Protocol):
    """Any array with a `tolist` method, such as numpy's arrays and PyTorch's tensors."""

    def tolist(self) -> Any: ...  # noqa: ANN401


Board: TypeAlias = str | Level | Array | Sequence[str | Array | Sequence[str | float]]
Answer: TypeAlias = str | Array | Sequence[str | int] | None


def _from_array_or_bytes(value: object) -> object:
    """Converts bytes to text, and an array or its scalar to built-in types. Raises `TypeError` for anything else."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # These are the names that numpy, polars and pyarrow have for the conversion.
    for method in ("tolist", "to_list", "as_py"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"expected text, lists or an array, not {type(value).__name__}")


_to_json = json.JSONEncoder(default=_from_array_or_bytes, ensure_ascii=False).encode


def _without_surrogates(text: str) -> str:
    """Replaces lone surrogates, which a model's output can have and UTF-8 cannot encode."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _to_builtin(value: object) -> object:
    """Returns a value of a built-in type as it is, and converts an array or bytes."""
    return value if value is None or isinstance(value, str | list | tuple | float) else _from_array_or_bytes(value)


def _items(value: object) -> Sequence[object]:
    """Returns `value` if it is a list or a tuple, and raises `TypeError` otherwise."""
    if not isinstance(value, list | tuple):
        raise TypeError(f"expected text, lists or an array, not {type(value).__name__}")
    return value


def native_board(board: Board) -> tuple[str | tuple[str, bytes], str | None]:
    """Returns the board's text or its level's file and snapshot, and the curling rules that it came with."""
    if isinstance(board, Level):
        content = (board.file, board._snapshot) if board._snapshot else board.board or ""
        return content, board.rules
    value = _to_builtin(board)
    return _without_surrogates(value if isinstance(value, str) else _to_json(_items(value))), None


def native_answer(answer: Answer) -> str:
    """Returns the answer as text. A list becomes its items in brackets, and a missing answer becomes "None"."""
    value = None if type(answer).__name__ == "NAType" else _to_builtin(answer)
    if isinstance(value, str):
        return _without_surrogates(value)
    # A gap in a column of pandas is NA or NaN.
    if value is None or value != value:
        return "None"
    actions = (action if isinstance(action, str) else _to_json(action) for action in _items(value))
    return _without_surrogates(f"[{','.join(actions)}]")


def samples_in(answers: object) -> Sequence[Any]:
    """Returns the answers to one board. A text is one answer, and an empty list is one that is missing."""
    value = None if type(answers).__name__ == "NAType" else _to_builtin(answers)
    return (value or [None]) if isinstance(value, list | tuple) else [value]


def require_collection(values: Iterable[T], name: str) -> Iterable[T]:
    """Returns `values`, but raises `TypeError` for one text, mapping or table.

    Iterating over those would give letters, keys or columns.
    """
    if isinstance(values, str | bytes | Mapping) or hasattr(values, "columns"):
        raise TypeError(f"{name}: expected several, such as a list or a column, not one {type(values).__name__}")
    return values
