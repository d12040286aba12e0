"""What the package returns. The type of each array follows from the request alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from warpsieve._arguments import MAX_64
from warpsieve._arrays import Array
from warpsieve._errors import RequestError

Columns = dict[str, Array]
Type = np.dtype[Any]

_MAX_63 = 2**63 - 1
_INT64, _UINT64, _OBJECT = np.dtype(np.int64), np.dtype(np.uint64), np.dtype(object)


class Race(Columns):
    """The rows of race(). `lead` is the first side's count less the second's, at the stop."""

    lead: int = 0


@dataclass(frozen=True)
class Verification:
    """What verify() found. It is true if all checks passed, and has the first few mismatches."""

    ok: bool
    count: int
    checks: int
    failed_checks: int
    mismatches: list[str]
    engine: str
    against: str

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class Finding:
    """How many numbers have one fault, and the least ten of them."""

    count: int
    first: list[int]


@dataclass(frozen=True)
class Audit:
    """What audit() found. It is true if each of the range's `count` primes is listed once."""

    ok: bool
    count: int
    outside: int
    not_prime: Finding
    missing: Finding
    repeated: Finding

    def __bool__(self) -> bool:
        return self.ok


def _shown(number: int) -> str:
    return str(number) if number < 10**60 else f"{number.bit_length()} bits"


def type_for(name: str, greatest: int, dtype: DTypeLike | None) -> Type:
    """The type for numbers up to `greatest`. int64 comes first, as uint64 mixes into floats."""
    if dtype is None:
        return _INT64 if greatest <= _MAX_63 else _UINT64 if greatest <= MAX_64 else _OBJECT
    try:
        asked: Type = np.dtype(dtype)
    except (TypeError, ValueError, SyntaxError):
        raise TypeError(f"dtype is {dtype!r}, which is not one of NumPy's types") from None
    if asked.kind not in "iuO":
        raise RequestError(f"dtype is {asked}, and must be an integer type or object")
    if asked.kind != "O" and np.iinfo(asked).max < greatest:
        raise RequestError(
            f"dtype is {asked}, which is too small: {name} may reach {_shown(greatest)}"
        )
    return asked


def gpu_type_for(name: str, greatest: int, dtype: DTypeLike | None) -> Type:
    if greatest > MAX_64:
        raise RequestError(
            f"{name} may reach {_shown(greatest)}, but a GPU's array ends at 2**64 - 1"
        )
    chosen = type_for(name, greatest, dtype)
    if chosen not in (np.int32, np.uint32, np.int64, np.uint64):
        raise RequestError(f"dtype is {chosen}, but a GPU gives int32, uint32, int64 or uint64")
    return chosen


def column_types(dtype: DTypeLike | None, **greatest: int) -> dict[str, Type]:
    return {name: type_for(name, most, dtype) for name, most in greatest.items()}


def from_column(column: Array, dtype: Type) -> Array:
    """The extension gives each number as a uint64, or as a row of its low and its high word."""
    if column.ndim == 2 and dtype.kind == "O":
        joined: Array = column[:, 1].astype(object) << 64 | column[:, 0].astype(object)
        return joined
    if column.ndim == 2:
        return column[:, 0].astype(dtype)
    return column.view(dtype) if dtype in (_INT64, _UINT64) else column.astype(dtype)


def named(types: dict[str, Type], columns: Sequence[Array]) -> Columns:
    return dict(zip(types, map(from_column, columns, types.values()), strict=True))
