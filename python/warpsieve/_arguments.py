"""What callers may pass, and its checked form. No value is ever rounded or wrapped."""

import enum
import math
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, SupportsFloat, SupportsIndex, TypeVar

import numpy as np

from warpsieve import _core
from warpsieve._errors import RequestError

Number = SupportsIndex | str | float
Path = str | os.PathLike[str]
Span = tuple[int, int]
Parsed = TypeVar("Parsed")

MAX_32 = 2**32 - 1
MAX_64 = 2**64 - 1
MAX_128 = 2**128 - 1
MAX_BIG: int = 2**_core.MOST_BITS - 1

# The types of numbers that need no checks.
INTEGERS = frozenset({int, *(np.dtype(code).type for code in np.typecodes["AllInteger"])})

_LEAST_INEXACT_FLOAT = 2**53

_NO_ARRAYS = int | float | str | bytes | bytearray | np.generic


def as_number(value: Any, name: str = "a number", least: int = 0, most: int = MAX_128) -> int:
    number: int = operator.index(value) if type(value) in INTEGERS else as_integer(value, name)
    if least <= number <= most:
        return number
    limit = f"2**{most.bit_length()} - 1" if most in (MAX_32, MAX_64, MAX_128, MAX_BIG) else most
    shown = number if abs(number) < 10**60 else f"an integer of {number.bit_length()} bits"
    bounds = f"from {least} to {limit}" if least >= 0 else f"no larger in size than {limit}"
    raise RequestError(f"{name} is {shown}, and must be {bounds}")


def as_residue(value: object, name: str, modulus: int) -> int:
    """A negative one stands for that much less than the modulus."""
    residue = as_integer(value, name)
    return as_number(residue + modulus if -modulus <= residue < 0 else residue, name, 0, MAX_64)


def as_integer(value: Any, name: str) -> int:
    if isinstance(value, str):
        return parsed(_core.parse_number, value, name)
    if isinstance(value, float):
        digits = float.__repr__(value)
        if value.is_integer() and Decimal(digits) == int(value):
            return int(value)
        raise RequestError(
            f"{name} is the float {digits}, which is not exactly that whole number; "
            "give an int or a string"
        )
    if isinstance(value, np.ndarray) and value.ndim == 0:
        refuse_masked(value, name)
        return as_integer(value[()], name)
    if not _is_bool(value):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an int, a string or a whole float, not {type(value).__name__}")


def _is_bool(value: object) -> bool:
    """The bools of Python, of PyTorch and of older versions of NumPy all pass for ints."""
    if isinstance(value, np.generic):
        return isinstance(value, np.bool_)
    return isinstance(value, bool) or "bool" in str(getattr(value, "dtype", ""))


def refuse_masked(value: object, name: str) -> None:
    if isinstance(value, np.ndarray) and np.any(getattr(value, "mask", False)):
        raise TypeError(f"{name} is masked; fill it or leave it out")


def as_real(value: Any, name: str) -> float:
    refuse_masked(value, name)
    is_scalar = isinstance(value, SupportsFloat) and not getattr(value, "shape", ())
    if not is_scalar or isinstance(value, str | bytes | np.complexfloating) or _is_bool(value):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    try:
        real = float(value)
    except OverflowError:
        real = math.inf
    if not 0 <= real < math.inf:
        raise RequestError(f"{name} is {real}, and must be a finite number of at least 0")
    return real


def as_flag(value: object, name: str) -> bool:
    """Python would take "no" for true."""
    if value is None or (isinstance(value, int | np.integer | np.bool_) and value in (0, 1)):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def is_array(value: object) -> bool:
    """Whether it is an array or another collection, and not a number or a text.

    Some integers, such as gmpy2's, have a length and convert to arrays. Arrays have __index__ too,
    and are known by their shape.
    """
    if isinstance(value, _NO_ARRAYS):
        return False
    if isinstance(value, memoryview):
        return value.format not in ("B", "c")
    if hasattr(value, "__index__") and not hasattr(value, "shape"):
        return False
    return (
        isinstance(value, Iterable) or hasattr(value, "__array__") or hasattr(value, "__dlpack__")
    )


def has_entries(item: object) -> bool:
    return type(item) is not int and is_array(item) and getattr(item, "ndim", 1) != 0


def as_list(values: Any, name: str) -> list[Any]:
    """Python would also iterate over a text's letters, a dict's keys and a table's headers."""
    if type(values) is list:
        return values.copy()
    if not is_array(values) or isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list or an array, not {type(values).__name__}")
    if (dimensions := getattr(values, "ndim", 1)) != 1:
        raise TypeError(f"{name} must have one dimension, not {dimensions}")
    return list(values)


def as_ordered_list(values: object, name: str) -> list[Any]:
    """A set has no order of its own, so its numbers come ascending, and then its strings."""
    items = as_list(values, name)
    if isinstance(values, set | frozenset):
        items.sort(key=lambda own: (1, own) if isinstance(own, str) else (0, as_integer(own, name)))
    return items


def parsed(parse: Callable[[str], Parsed], text: str, name: str) -> Parsed:
    """Spells out lone surrogates, so that the parser can name them."""
    try:
        return parse(text.encode(errors="backslashreplace").decode())
    except RequestError as error:
        raise RequestError(f"{name} {error}") from None


def as_bound(value: Any, name: str, most: int, to_whole: Callable[[float], int]) -> int:
    """A bound may be negative. `to_whole` rounds a float with a fraction into the range."""
    if type(value) in INTEGERS and 0 <= (number := operator.index(value)) <= most:
        return number
    if isinstance(value, float) and abs(value) < _LEAST_INEXACT_FLOAT:
        return to_whole(value)
    number = as_integer(value, name)
    return number if number < 0 else as_number(number, name, 0, most)


def as_span(start: Number, stop: Number | None, most: int = MAX_128) -> Span:
    """A lone number is the stop of a range that starts at 0. An empty range comes as (1, 0)."""
    first = 0 if stop is None else as_bound(start, "start", most, math.ceil)
    last = as_bound(start if stop is None else stop, "stop", most, math.floor)
    if first > last or last < 0:
        return 1, 0
    return first if first > 0 else 0, last


def as_choice(value: str, name: str, choices: type[enum.Enum]) -> enum.Enum:
    if not isinstance(value, str) or value not in choices.__members__:
        names = ", ".join(map(repr, choices.__members__))
        raise RequestError(f"{name} is {value!r}, and must be one of {names}")
    return choices[value]


def as_path(path: Path, name: str) -> bytes:
    """The path is absolute, since the folder may change before it is used, and '-' is a name."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a string or a path, not {type(path).__name__}")
    file = os.fsencode(path)
    if not file or b"\0" in file:
        raise RequestError(f"{os.fspath(path)!r} is no file's name")
    return file if os.path.isabs(file) else os.path.join(os.getcwdb(), file)
