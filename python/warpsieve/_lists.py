"""Arrays of primes, tests, factors and tables."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from warpsieve import _core
from warpsieve._arguments import (
    MAX_64,
    Number,
    Path,
    as_choice,
    as_flag,
    as_number,
    as_path,
    as_span,
    is_array,
)
from warpsieve._arrays import (
    Array,
    DeviceArray,
    Factors,
    SupportsDLPack,
    as_numbers,
    borrow,
    halves_of,
    is_on_gpu,
)
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._requests import (
    Controls,
    Options,
    Request,
    Selection,
    plain_request,
    refuse_other_keywords,
)
from warpsieve._results import Type, from_column, gpu_type_for, type_for

Scalar = int | np.integer[Any] | str | float

# So many numbers are tested, or so few factored, in about the time of a change of threads.
_QUICK_TESTS = 4096
_QUICK_FACTORS = 4


def _as_factors(columns: list[Array], dtype: Type) -> Factors:
    """The offsets are always int64, as Arrow's large lists need."""
    return Factors(columns[0].view(np.int64), from_column(columns[1], dtype))


class Lists(SieveBase):
    @overload
    def primes(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Array: ...

    @overload
    def primes(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        device: str,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Array | DeviceArray: ...

    def primes(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        device: str = "cpu",
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Array | DeviceArray:
        """Gives the primes as an array of int64, of uint64 from 2**63 on, or of ints from 2**64 on.

        Matches with several members come as rows. With `device="cuda"` or "cuda:1", primes below
        2**64 stay on that GPU, as a DeviceArray.

        >>> primes(30)
        array([ 2,  3,  5,  7, 11, 13, 17, 19, 23, 29])
        >>> primes(5, pattern="n,2n+1").tolist()
        [[2, 5], [3, 7], [5, 11]]
        """
        request = Request(as_span(start, stop), options)
        if str(device) == "cpu":
            return self._members(request, type_for("a prime", request.greatest_member(), dtype))

        gpu = re.fullmatch(r"cuda(?::([0-9]{1,4}))?", str(device))
        if gpu is None:
            raise RequestError(f"device is {device!r}, and must be 'cpu', 'cuda' or 'cuda:N'")
        if self._table is not None:
            raise RequestError("a table's primes cannot stay on a GPU; leave out device")
        index = int(gpu[1]) if gpu[1] else next(iter(self._devices), 0)
        chosen = gpu_type_for("a prime", request.greatest_member(), dtype)
        return DeviceArray(self._pool.run(_core.device_members, request, (index,)), chosen)

    def chunks(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        size: Number = 2**24,
        dtype: DTypeLike | None = None,
        **options: Unpack[Selection],
    ) -> Iterator[Array]:
        """Gives the same as primes() in arrays of 1 to `size` rows, so that any range fits.

        All of them have the type that the whole range needs.

        >>> [chunk.tolist() for chunk in chunks(12, size=3)]
        [[2, 3, 5], [7, 11]]
        """
        refuse_other_keywords(options, Selection)
        request = Request(as_span(start, stop), options)
        chosen = type_for("a prime", request.greatest_member(), dtype)
        return self._chunks(request, as_number(size, "size", 1, MAX_64), chosen)

    def _chunks(self, request: Request, size: int, dtype: Type) -> Iterator[Array]:
        first, last = request.span[0], request.span[1] - request.reach  # of the matches' n
        matches, width = max(size, 2**16), 2**16
        while first <= last:
            # The pieces grow, so that a loop that ends early has cost little.
            end = min(first + width - 1, last)
            request.span = first, end + request.reach
            request.move_to(*request.span)
            expected = request.expected_matches()
            if expected > 2 * matches:  # as where a pattern's matches begin
                width //= 2
                continue
            rows = self._members(request, dtype)
            yield from (rows[offset : offset + size] for offset in range(0, len(rows), size))
            first = end + 1
            width = int(width * min(16, 0.95 * matches / max(expected, 1)))

    def _members(self, request: Request, dtype: Type) -> Array:
        members = from_column(self._run(_core.Solver.members, request), dtype)
        return members if request.size == 1 else members.reshape(-1, request.size)

    @overload
    def is_prime(self, numbers: Scalar, /) -> bool: ...  # type: ignore[overload-overlap]

    @overload
    def is_prime(self, numbers: Array | Iterable[Number], /) -> NDArray[np.bool_]: ...  # type: ignore[overload-overlap]

    @overload
    def is_prime(self, numbers: SupportsDLPack, /) -> NDArray[np.bool_] | DeviceArray: ...

    @overload
    def is_prime(self, numbers: SupportsIndex, /) -> bool: ...

    def is_prime(self, numbers: object, /) -> bool | NDArray[np.bool_] | DeviceArray:
        """Tests a number, or each of an array. An array on a GPU is tested there.

        From FIRST_PROBABLE_PRIME on, a prime is a number that passes the Baillie-PSW test.

        >>> is_prime(2**89 - 1), is_prime([91, 97]).tolist()
        (True, [False, True])
        """
        if type(numbers) is int and self._is_usual:
            try:
                return _core.is_prime(numbers)
            except TypeError:
                pass  # it is out of range, which as_number() puts into words
        return self._test(numbers)

    def _test(self, numbers: object) -> bool | NDArray[np.bool_] | DeviceArray:
        if is_on_gpu(numbers):
            capsule = borrow(numbers)
            memory = self._pool.run(lambda *_: _core.device_test(capsule), plain_request())
            return DeviceArray(memory, np.bool_)
        if not is_array(numbers):
            return bool(self.is_prime([as_number(numbers)])[0])

        array = as_numbers(numbers, "the numbers")
        answers = np.empty(array.shape, np.bool_)
        is_quick = self._is_usual and array.size <= _QUICK_TESTS
        self._pool.run(_core.Solver.test, plain_request(), (*halves_of(array), answers), is_quick)
        return answers

    @overload
    def factor(self, numbers: Scalar, /) -> list[int]: ...  # type: ignore[overload-overlap]

    @overload
    def factor(  # type: ignore[overload-overlap]
        self, numbers: Array | Iterable[Number], /, *, dtype: DTypeLike | None = None
    ) -> Factors: ...

    @overload
    def factor(self, numbers: SupportsIndex, /) -> list[int]: ...

    def factor(self, numbers: object, /, *, dtype: DTypeLike | None = None) -> list[int] | Factors:
        """Gives the prime factors of a number below 2**64 in order, or those of each of an array.

        >>> factor(2**64 - 1)
        [3, 5, 17, 257, 641, 65537, 6700417]
        """
        if not is_array(numbers):
            if dtype is not None:
                raise RequestError("one number's factors come as a list; dtype needs an array")
            number = as_number(numbers, most=MAX_64)
            factors: list[int] = self._factor_each(np.array([number], np.uint64))[1].tolist()
            return factors
        array = as_numbers(numbers, "the numbers", MAX_64)
        chosen = type_for("a factor", int(array.max(initial=0)), dtype)
        return _as_factors(self._factor_each(array), chosen)

    def _factor_each(self, array: Array) -> list[Array]:
        is_quick = self._is_usual and array.size <= _QUICK_FACTORS
        return self._pool.run(_core.Solver.factor, plain_request(), (array,), is_quick)

    def factors(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Controls],
    ) -> Factors:
        """Gives the prime factors of every number in a range below 2**64. 0 and 1 have none.

        >>> offsets, values = factors(10, 12)
        >>> offsets.tolist(), values.tolist()
        ([0, 2, 3, 6], [2, 5, 11, 2, 2, 3])
        """
        span = as_span(start, stop, MAX_64)
        chosen = type_for("a factor", span[1], dtype)
        return _as_factors(self._run(_core.Solver.factor, Request(span, options), None), chosen)

    def export(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        path: Path,
        layout: str = "mod30",
        raw: bool = False,
        replace: bool = False,
        **options: Unpack[Controls],
    ) -> None:
        """Writes a table of a range below 2**64, which appears whole or not at all.

        `layout` is "mod30", "mod6" or "odd", and `raw` writes the bits alone.

        >>> export(10**6, path="primes.wst")
        >>> Sieve(table="primes.wst").count(10**6)
        78498
        """
        request, name = Request(as_span(start, stop, MAX_64), options), as_path(path, "path")
        raw, replace = as_flag(raw, "raw"), as_flag(replace, "replace")
        bits = as_choice(layout, "layout", _core.Layout)
        if not replace and options.get("checkpoint") is None and os.path.isfile(name):
            raise FileExistsError(
                errno.EEXIST, "File exists; replace=True overwrites it", os.fspath(path)
            )
        self._pool.run(_core.Solver.export, request, (name, bits, raw, replace))
