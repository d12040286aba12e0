"""The package's functions, as the methods of a sieve."""

import errno
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from enum import Enum
from functools import partial
from itertools import chain
from operator import index
from typing import Any, Literal, SupportsIndex, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from warpsieve import _core
from warpsieve._arguments import (
    INTEGERS,
    MAX_64,
    MAX_128,
    MAX_BIG,
    Number,
    Path,
    Span,
    as_bound,
    as_choice,
    as_flag,
    as_number,
    as_ordered_list,
    as_path,
    as_real,
    as_residue,
    as_span,
    has_entries,
    is_array,
    parsed,
)
from warpsieve._arrays import (
    Array,
    DeviceArray,
    SupportsDLPack,
    as_numbers,
    borrow,
    halves_of,
    is_on_gpu,
)
from warpsieve._errors import RequestError
from warpsieve._factors import Factorization, Factors, with_exponents
from warpsieve._requests import Controls, Options, RaceOptions, Request, Selection
from warpsieve._results import (
    Audit,
    Columns,
    Finding,
    Race,
    Type,
    Verification,
    column_types,
    from_column,
    gpu_type_for,
    named,
    type_for,
)
from warpsieve._workers import Pool, Result

Side = Number | Iterable[Number]
Scalar = int | np.integer[Any] | str | float

# So many numbers are tested, or so few factored, in about the time of a change of threads.
_QUICK_TESTS = 4096
_QUICK_FACTORS = 4
# One number up to this size is tested so quickly too.
_QUICK_BITS = 1024


def _as_ints(members: Array) -> Iterable[Any]:
    rows: list[Any] = members.tolist()
    return rows if members.ndim == 1 else map(tuple, rows)


def _not_empty(span: Span) -> Span:
    if span[0] > span[1]:
        raise RequestError("start is above stop, and a check of an empty range could not fail")
    return span


def _by_residue(start: Number, stop: Number | None, options: Options) -> Request:
    if options.get("residue") is not None:
        raise RequestError("this takes every residue; count() and sum() take a single one")
    if options.get("mod") is None:
        raise TypeError("give the modulus as mod")
    return Request(as_span(start, stop), options, has_bins=True)


def _as_side(side: object, modulus: int) -> list[int]:
    residues = as_ordered_list(side, "a side") if has_entries(side) else [side]
    return [as_residue(residue, "a residue", modulus) for residue in residues]


class Sieve:
    """Has the package's functions as methods, with options. Threads may call it at once.

    `engine` is "auto", "gpu", "cpu" or "reference". `threads` and `memory`, such as "4GiB", limit
    each job, and the GPUs in `devices` share it. With `table`, the answers come from that file.

    >>> Sieve(engine="cpu", threads=1).count(10**6, tuplet=2)
    8169
    """

    def __init__(
        self,
        *,
        engine: str = "auto",
        threads: Number | None = None,
        memory: Number | None = None,
        devices: Iterable[Number] = (),
        table: Path | None = None,
    ) -> None:
        if isinstance(memory, str):
            memory = parsed(_core.parse_bytes, memory, "memory")
        self._engine = as_choice(engine, "engine", _core.Engine)
        if table is not None and engine != "auto":
            raise RequestError("a table takes the place of an engine; give only one of them")
        self._threads = None if threads is None else as_number(threads, "threads", 1, 4096)
        self._memory = None if memory is None else as_number(memory, "memory", 1, MAX_64)
        self._devices = [
            as_number(device, "a device", 0, 4095) for device in as_ordered_list(devices, "devices")
        ]
        self._table = None if table is None else as_path(table, "table")
        # Tests on the calling thread may then stand in for the engine.
        self._is_usual = table is None and engine in ("auto", "cpu")
        self._pool = Pool(
            partial(
                _core.Solver, self._engine, self._threads, self._memory, self._devices, self._table
            )
        )

        self.coverage: Span | None = None
        """The first and the last number of the table, if there is one."""
        if table is not None:
            os.stat(table)  # which raises FileNotFoundError
            self.coverage = self._pool.run(lambda solver, _: solver.coverage(), Request())

    def __reduce__(self) -> str | tuple[object, ...]:
        """Another process gets a sieve with the same options."""
        make = partial(
            type(self),
            engine=self._engine.name,
            threads=self._threads,
            memory=self._memory,
            devices=self._devices,
            table=None if self._table is None else os.fsdecode(self._table),
        )
        return make, ()

    def release(self) -> None:
        """Frees the threads and the memory, on a GPU too, that are kept for later calls."""
        self._pool.idle = []

    def _is_quick(self, request: Request) -> bool:
        start, stop = request.span
        return self._is_usual and stop - start < 10**5 and stop < 10**12

    def _run(self, ask: Callable[..., Result], request: Request, *arguments: object) -> Result:
        return self._pool.run(ask, request, arguments, self._is_quick(request))

    def count(self, start: Number, stop: Number | None = None, **options: Unpack[Options]) -> int:
        """Counts the primes, or the matches of a pattern, up to `stop` or from `start` to `stop`.

        >>> count(10**12)
        37607912018
        >>> count(100, pattern=(0, 4)), count(100, tuplet=2), count(100, mod=4, residue=1)
        (9, 8, 11)
        """
        span = as_span(start, stop, MAX_BIG)
        is_plain = self._is_usual and not options and span[0] <= span[1] <= MAX_128
        if is_plain and (count := _core.count_if_small(*span)) is not None:
            return count
        return self._run(_core.Solver.count, Request(span, options))

    def count_residues(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Columns:
        """Counts each residue modulo `mod`, which is at most 10**6.

        >>> count_residues(100, mod=4)["count"].tolist()
        [0, 11, 1, 13]
        """
        return self._tally(_by_residue(start, stop, options), None, dtype)

    def count_every(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        step: Number,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Columns:
        """Gives the count up to each multiple x of the step above `start`, and up to `stop`.

        With `mod` and no `residue`, each x has a row for every residue.

        >>> rows = count_every(250, step=100)
        >>> rows["x"].tolist(), rows["count"].tolist()
        ([100, 200, 250], [25, 46, 53])
        """
        request = Request(as_span(start, stop), options, step=as_number(step, "step"))
        return self._tally(request, None, dtype)

    def nth(
        self,
        n: Number,
        *,
        after: Number | None = None,
        before: Number | None = None,
        **options: Unpack[Options],
    ) -> int | Any:
        """Finds the n-th prime, or the n-th after or before a number that is itself left out.

        A match with several members comes as a tuple.

        >>> nth(10**6), nth(1, after=2**64), nth(1, before=100, tuplet=2)
        (15485863, 18446744073709551629, (71, 73))
        """
        ordinal = as_number(n, "n", 1, MAX_64)
        if after is not None and before is not None:
            raise RequestError("give either after or before, not both")
        is_before = before is not None
        given = before if is_before else after
        origin = (
            0 if given is None else as_number(given, "before" if is_before else "after", 0, MAX_BIG)
        )
        is_plain = self._is_usual and not options and origin <= MAX_128
        if is_plain and (prime := _core.nth_if_small(ordinal, origin, is_before)):
            return prime

        members = self._pool.run(
            _core.Solver.nth,
            Request(options=options),
            (ordinal, None if given is None else origin, is_before),
            is_quick=is_plain and ordinal <= 10**5 and origin < 10**12,
        )
        return members[0] if len(members) == 1 else tuple(members)

    @overload
    def sum(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        of: Literal["p"] = "p",
        **options: Unpack[Options],
    ) -> int: ...

    @overload
    def sum(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        of: Literal["1/p", "log"],
        **options: Unpack[Options],
    ) -> Decimal: ...

    def sum(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        of: str = "p",
        **options: Unpack[Options],
    ) -> int | Decimal:
        """Adds up p as an int, or with `of`, "1/p" or "log" as a Decimal of 18 to 20 right digits.

        >>> sum(100), sum(100, of="1/p")
        (1060, Decimal('1.8028172010488709398'))
        """
        request = Request(as_span(start, stop), options)
        _, digits = self._run(_core.Solver.tally, request, as_choice(of, "of", _core.Summand))
        return int(digits) if of == "p" else Decimal(digits)

    def sum_residues(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        of: str = "p",
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Columns:
        """Gives the sum for each residue modulo `mod`. Sums of "1/p" or "log" are Decimals.

        >>> sum_residues(100, mod=4)["sum"].tolist()
        [0, 515, 2, 543]
        """
        summand = as_choice(of, "of", _core.Summand)
        return self._tally(_by_residue(start, stop, options), summand, dtype)

    def sum_every(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        step: Number,
        of: str = "p",
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Columns:
        """Gives a sum for each row of count_every(). Sums of "1/p" or "log" are Decimals.

        >>> sum_every(20, step=10, of="log")["sum"].astype(float).round(3).tolist()
        [5.347, 16.088]
        """
        request = Request(as_span(start, stop), options, step=as_number(step, "step"))
        return self._tally(request, as_choice(of, "of", _core.Summand), dtype)

    def _tally(self, request: Request, summand: Enum | None, dtype: DTypeLike | None) -> Columns:
        modulus, is_exact = request.by_residue or 1, summand == _core.Summand["p"]
        x_type = type_for("x", request.span[1] if request.every else 0, dtype)
        residue_type = type_for("residue", modulus - 1, dtype)
        if summand is None:
            total_type = type_for("count", request.most_matches(), dtype)
        else:
            most = request.most_matches() * request.size * request.greatest_member()
            total_type = type_for("sum", most, dtype) if is_exact else np.dtype(object)

        (places, *counts), digits = self._run(_core.Solver.tally, request, summand)
        rows = {"x": from_column(places, x_type)} if request.every else {}
        if request.by_residue:
            residues = np.arange(modulus).astype(residue_type)
            rows["residue"] = np.tile(residues, len(places) // modulus)
        if summand is None:
            return rows | {"count": from_column(counts[0], total_type)}
        sums = np.fromiter(map(int if is_exact else Decimal, digits.split()), object, len(places))
        return rows | {"sum": sums.astype(total_type, copy=False)}

    @overload
    def primes(
        self,
        start: Number | None = None,
        stop: Number | None = None,
        *,
        first: Number | None = None,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Array: ...

    @overload
    def primes(
        self,
        start: Number | None = None,
        stop: Number | None = None,
        *,
        first: Number | None = None,
        device: str,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Array | DeviceArray: ...

    def primes(
        self,
        start: Number | None = None,
        stop: Number | None = None,
        *,
        first: Number | None = None,
        device: str = "cpu",
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Array | DeviceArray:
        """Gives the primes as an array of int64, of uint64 from 2**63 on, or of ints from 2**64 on.

        `first` gives no more than so many, and a lone bound is then the start. Matches with several
        members come as rows. With `device="cuda"` or "cuda:1", primes below 2**64 stay on that GPU,
        as a DeviceArray.

        >>> primes(30)
        array([ 2,  3,  5,  7, 11, 13, 17, 19, 23, 29])
        >>> primes(first=4), primes(100, first=3)
        (array([2, 3, 5, 7]), array([101, 103, 107]))
        >>> primes(5, pattern="n,2n+1").tolist()
        [[2, 5], [3, 7], [5, 11]]
        """
        if first is not None:
            if str(device) != "cpu":
                raise RequestError("first needs device='cpu'; for a GPU, give nth(first) as stop")
            span = self._open_span(start, stop)
            return self._first(
                Request(span, options, first=as_number(first, "first", 0, MAX_64)), dtype
            )
        if start is None and stop is None:
            raise TypeError("give stop, start and stop, or first")
        request = Request(as_span(0 if start is None else start, stop, MAX_BIG), options)
        if str(device) == "cpu":
            return self._members(request, type_for("a prime", request.greatest_member(), dtype))

        gpu = re.fullmatch(r"cuda(?::([0-9]{1,4}))?", str(device))
        if gpu is None:
            raise RequestError(f"device is {device!r}, and must be 'cpu', 'cuda' or 'cuda:N'")
        if self._table is not None:
            raise RequestError("a table's primes cannot stay on a GPU; leave out device")
        number = int(gpu[1]) if gpu[1] else next(iter(self._devices), 0)
        chosen = gpu_type_for("a prime", request.greatest_member(), dtype)
        return DeviceArray(self._pool.run(_core.device_members, request, (number,)), chosen)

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
        request = Request(as_span(start, stop, MAX_BIG), options, Selection)
        chosen = type_for("a prime", request.greatest_member(), dtype)
        return self._pieces(request, *request.span, as_number(size, "size", 1, MAX_64), chosen)

    def iterate(
        self, start: Number = 0, stop: Number | None = None, **options: Unpack[Selection]
    ) -> Iterator[Any]:
        """Gives the primes from `start` on as ints, without end unless there is a `stop`.

        A match with several members comes as a tuple.

        >>> primes = iterate(10**30)
        >>> next(primes) - 10**30, next(primes) - 10**30
        (57, 99)
        >>> list(iterate(stop=13, tuplet=2))
        [(3, 5), (5, 7), (11, 13)]
        """
        first, last = self._open_span(start, stop)
        request = Request((first, None), options, Selection)
        if last is None:
            last = MAX_BIG if request.is_primes else request.span[1]
        elif not request.is_primes:
            request = Request((first, last), options, Selection)
        narrow: Iterable[int] = ()
        if self._is_usual and request.is_primes and first <= min(last, MAX_64):
            narrow = _core.PrimeIterator(first, min(last, MAX_64), self._threads, self._memory)
            first = MAX_64 + 1
        pieces = self._pieces(request, first, last, 2**16, None)
        return chain.from_iterable(chain([narrow], map(_as_ints, pieces)))

    def _open_span(self, start: Number | None, stop: Number | None) -> tuple[int, int | None]:
        """With no stop, a table's ends the range."""
        least, most = self.coverage or (0, None)
        first = least if start is None else max(as_bound(start, "start", MAX_BIG, math.ceil), 0)
        last = most if stop is None else stop
        return (first, None) if last is None else as_span(first, last, MAX_BIG)

    def _pieces(
        self, request: Request, first: int, stop: int, size: int, dtype: Type | None
    ) -> Iterator[Array]:
        """Gives the matches in arrays of up to `size` rows."""
        last = stop - request.reach  # of the matches' n
        matches, width = max(size, 2**16), 2**16 if first <= MAX_128 else 2**8
        while first <= last:
            # The pieces grow, so that a loop that ends early has cost little.
            end = min(first + width - 1, last)
            request.cover(first, end + request.reach)
            is_big = end > MAX_128
            expected = width / math.log(end) if is_big else request.expected_matches()
            if expected > 2 * matches:  # as where a pattern's matches begin
                width //= 2
                continue
            rows = self._members(request, type_for("a prime", request.greatest_member(), dtype))
            yield from (rows[offset : offset + size] for offset in range(0, len(rows), size))
            first = end + 1
            # Where each prime is tested, a longer piece is no quicker.
            wanted = min(matches, 2**20 // end.bit_length()) if is_big else matches
            width = int(width * min(2 if is_big else 4, 0.95 * wanted / max(expected, 1)))

    def _members(self, request: Request, dtype: Type) -> Array:
        if request.span[1] > MAX_128:
            return np.array(self._run(_core.Solver.big_members, request), object)
        members = from_column(self._run(_core.Solver.members, request), dtype)
        return members if request.size == 1 else members.reshape(-1, request.size)

    def _first(self, request: Request, dtype: DTypeLike | None) -> Array:
        """The range says little about these members, so the greatest chooses their type."""
        type_for("a prime", 0, dtype)
        if request.span[1] > MAX_128:
            found = self._members(request, np.dtype(object))
            return found.astype(type_for("a prime", max(found, default=0), dtype))
        is_quick = (
            self._is_usual
            and request.is_primes
            and request.span[0] < 10**12
            and (request.first or 0) <= 10**4
        )
        column = self._pool.run(_core.Solver.members, request, (), is_quick)
        greatest = MAX_128 if column.ndim == 2 else int(column.max(initial=0))
        members = from_column(column, type_for("a prime", greatest, dtype))
        return members if request.size == 1 else members.reshape(-1, request.size)

    @overload
    def is_prime(self, numbers: Scalar, /) -> bool: ...  # type: ignore[overload-overlap]

    @overload
    def is_prime(self, numbers: Array | Iterable[Number], /) -> NDArray[np.bool_]: ...  # type: ignore[overload-overlap]

    @overload
    def is_prime(self, numbers: SupportsDLPack, /) -> NDArray[np.bool_] | DeviceArray: ...

    @overload
    def is_prime(self, numbers: SupportsIndex, /) -> bool: ...

    def is_prime(self, numbers: Any, /) -> bool | NDArray[np.bool_] | DeviceArray:
        """Tests a number of any size, or each of an array. An array on a GPU is tested there.

        From FIRST_PROBABLE_PRIME on, a prime is a number that passes the Baillie-PSW test.

        >>> is_prime(2**521 - 1), is_prime([-7, 91, 97]).tolist()
        (True, [False, False, True])
        """
        if type(numbers) in INTEGERS and self._is_usual:
            try:
                return _core.is_prime(index(numbers))
            except TypeError:
                pass  # it is negative, or has more than 128 bits
        if is_on_gpu(numbers):
            capsule = borrow(numbers)
            memory = self._pool.run(lambda *_: _core.device_test(capsule), Request())
            return DeviceArray(memory, np.bool_)
        if not is_array(numbers):
            return bool(self.is_prime([as_number(numbers, "a number", -MAX_BIG, MAX_BIG)])[0])

        array = as_numbers(numbers, "the numbers", MAX_BIG, -MAX_BIG)
        answers = np.empty(array.shape, np.bool_)
        if array.dtype == object and (greatest := array.max()) > MAX_128:
            is_quick = array.size == 1 and greatest.bit_length() <= _QUICK_BITS
            self._pool.run(
                _core.Solver.test_big, Request(), (array.ravel().tolist(), answers), is_quick
            )
        else:
            is_quick = self._is_usual and array.size <= _QUICK_TESTS
            self._pool.run(_core.Solver.test, Request(), (*halves_of(array), answers), is_quick)
        return answers

    @overload
    def factor(  # type: ignore[overload-overlap]
        self, numbers: Scalar, /, *, exponents: Literal[False] = False
    ) -> list[int]: ...

    @overload
    def factor(  # type: ignore[overload-overlap]
        self, numbers: Scalar, /, *, exponents: Literal[True]
    ) -> dict[int, int]: ...

    @overload
    def factor(  # type: ignore[overload-overlap]
        self,
        numbers: Array | Iterable[Number],
        /,
        *,
        exponents: bool = False,
        dtype: DTypeLike | None = None,
    ) -> Factors: ...

    @overload
    def factor(
        self, numbers: SupportsIndex, /, *, exponents: Literal[False] = False
    ) -> list[int]: ...

    @overload
    def factor(self, numbers: SupportsIndex, /, *, exponents: bool) -> Factorization: ...

    def factor(
        self, numbers: Any, /, *, exponents: bool = False, dtype: DTypeLike | None = None
    ) -> Factorization | Factors:
        """Gives the prime factors of a number of any size in order, or those of each of an array.

        With `exponents`, they come as a dict from each prime to its exponent. A factor from
        FIRST_PROBABLE_PRIME on is only probable.

        >>> factor(2**67 - 1), factor(360, exponents=True)
        ([193707721, 761838257287], {2: 3, 3: 2, 5: 1})
        >>> factor([12, 35])[35]
        [5, 7]
        """
        if type(numbers) in INTEGERS and exponents is False and dtype is None:
            number = index(numbers)
            if 0 <= number <= MAX_64:
                return _core.factor(number)
        exponents = as_flag(exponents, "exponents")
        if not is_array(numbers):
            if dtype is not None:
                raise RequestError("one number's factors come as a list; dtype needs an array")
            number = as_number(numbers, most=MAX_BIG)
            found = _core.factor(number) if number <= MAX_64 else self._factor_big([number])[0]
            return with_exponents(found) if exponents else found

        array = as_numbers(numbers, "the numbers", MAX_BIG).flatten()
        chosen = type_for("a factor", int(array.max(initial=0)), dtype)
        if array.dtype == object:
            lists = self._factor_big(array.tolist())
            offsets = np.cumsum([0, *map(len, lists)], dtype=np.int64)
            return Factors(array, offsets, np.array([*chain(*lists)], object), exponents)
        is_quick = self._is_usual and array.size <= _QUICK_FACTORS
        offsets, values = self._pool.run(_core.Solver.factor, Request(), (array,), is_quick)
        return Factors(array, offsets.view(np.int64), from_column(values, chosen), exponents)

    def _factor_big(self, numbers: list[int]) -> list[list[int]]:
        return self._pool.run(_core.Solver.factor_big, Request(), (numbers,))

    def factors(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        exponents: bool = False,
        dtype: DTypeLike | None = None,
        **options: Unpack[Controls],
    ) -> Factors:
        """Gives the prime factors of every number in a range below 2**64. 0 and 1 have none.

        >>> found = factors(10, 12)
        >>> found[12], list(found)
        ([2, 2, 3], [[2, 5], [11], [2, 2, 3]])
        >>> found.offsets.tolist(), found.values.tolist()
        ([0, 2, 3, 6], [2, 5, 11, 2, 2, 3])
        """
        span, exponents = as_span(start, stop, MAX_64), as_flag(exponents, "exponents")
        chosen = type_for("a factor", span[1], dtype)
        offsets, values = self._run(_core.Solver.factor, Request(span, options), None)
        numbers = range(span[0], span[1] + 1)
        return Factors(numbers, offsets.view(np.int64), from_column(values, chosen), exponents)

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

    def gaps(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        min: Number | None = None,
        min_merit: float | None = None,
        merit: bool = False,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Columns:
        """Finds the record gaps, or every gap of at least the size `min` and the merit `min_merit`.

        `merit` adds each gap over the logarithm of its first prime, as `min_merit` does. With
        `by_first`, a gap belongs to the range of its first prime. A pattern's gaps are those
        between the n of its matches.

        >>> rows = gaps(10**9, min=280)
        >>> rows["gap"].tolist(), rows["first_prime"].tolist()
        ([282], [436273009])
        >>> gaps(100, tuplet=2)["gap"].tolist()
        [2, 6, 12, 18]
        """
        request = Request(as_span(start, stop), options)
        least = 0 if min is None else as_number(min, "min", 0, MAX_64)
        least_merit = 0.0 if min_merit is None else as_real(min_merit, "min_merit")
        has_merit = as_flag(merit, "merit") or min_merit is not None
        gap_filter = min is not None or min_merit is not None, least, least_merit
        types = column_types(dtype, gap=request.greatest_gap(), first_prime=request.span[1])
        rows = named(types, self._pool.run(_core.Solver.gaps, request, gap_filter))
        if has_merit:
            firsts = np.maximum(rows["first_prime"].astype(float), 2)  # an n may be 0 or 1
            rows["merit"] = rows["gap"].astype(float) / np.log(firsts)
        return rows

    def gap_histogram(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Columns:
        """Gives each size of gap, its count, and the prime at which it first starts.

        >>> {name: column.tolist() for name, column in gap_histogram(20).items()}
        {'gap': [1, 2, 4], 'count': [1, 4, 2], 'first_prime': [2, 3, 7]}
        """
        request = Request(as_span(start, stop), options)
        gap, count = request.greatest_gap(), request.most_matches()
        types = column_types(dtype, gap=gap, count=count, first_prime=request.span[1])
        return named(types, self._pool.run(_core.Solver.gap_histogram, request))

    def race(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        mod: Number,
        between: tuple[Side, Side],
        from_zero: bool = False,
        dtype: DTypeLike | None = None,
        **options: Unpack[RaceOptions],
    ) -> Race:
        """Finds each prime, or each n of a match, below 2**64 at which the lead changes sides.

        A side is one residue or several, and a row names it by its first. With `from_zero`, the
        primes below `start` count towards the lead too. The rows' `lead` is the first side's count
        less the second's.

        >>> rows = race(30_000, mod=4, between=(1, 3))
        >>> rows["prime"].tolist(), rows["residue"].tolist(), rows.lead
        ([3, 26861, 26879], [3, 1, 3], -22)
        >>> race(10**6, mod=5, between=([1, 4], [2, 3]))["residue"].tolist()
        [2]
        """
        request = Request(as_span(start, stop, MAX_64), options, RaceOptions)
        sides = as_ordered_list(between, "between")
        if len(sides) != 2:
            raise RequestError("between must be two residues, or two lists of them")
        modulus = as_number(mod, "mod", 0, MAX_64)
        first, second = (_as_side(side, modulus) for side in sides)
        race = modulus, first, second, as_flag(from_zero, "from_zero")
        types = column_types(dtype, prime=request.span[1], residue=max([0, *first, *second]))
        is_quick = not from_zero and self._is_quick(request)
        columns, lead = self._pool.run(_core.Solver.race, request, race, is_quick)
        rows = Race(named(types, columns))
        rows.lead = lead
        return rows

    def goldbach(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Controls],
    ) -> Columns:
        """Finds each even n below 2**64 whose least prime p, with n - p prime, sets a record.

        An n that has no such p raises DataError.

        >>> rows = goldbach(100)
        >>> rows["n"].tolist(), rows["least_prime"].tolist()
        ([4, 6, 12, 30, 98], [2, 3, 5, 7, 19])
        """
        span = as_span(start, stop, MAX_64)
        types = column_types(dtype, n=span[1], least_prime=span[1] // 2)
        return named(types, self._run(_core.Solver.goldbach, Request(span, options)))

    def goldbach_histogram(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Controls],
    ) -> Columns:
        """Gives each least prime of the range's even numbers, its count and its first n.

        >>> goldbach_histogram(100)["count"].tolist()
        [1, 24, 15, 8, 1]
        """
        span = as_span(start, stop, MAX_64)
        evens = (span[1] - span[0]) // 2 + 1
        types = column_types(dtype, least_prime=span[1] // 2, count=evens, first_n=span[1])
        return named(types, self._run(_core.Solver.goldbach_histogram, Request(span, options)))

    def verify(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        folds: bool = False,
        sample: Number | None = None,
        seed: Number | None = None,
        known: bool = False,
        **options: Unpack[Options],
    ) -> Verification:
        """Compares the engine or the table with the reference sieve and GMP.

        `folds` also checks every other kind of answer, `sample` only so many windows that `seed`
        places, and `known` only the published counts up to `stop`.

        >>> found = verify(10**6, folds=True)
        >>> found.ok, found.count
        (True, 78498)
        """
        span = _not_empty(as_span(start, stop, MAX_BIG))
        folds, known = as_flag(folds, "folds"), as_flag(known, "known")
        if folds + known + (sample is not None) > 1:
            raise RequestError("give only one of folds, sample and known")
        if seed is not None and sample is None:
            raise RequestError("seed places the windows of sample; give that too")
        if known and span[0] != 0:
            raise RequestError("published counts start at 0; give known only a stop")
        windows = 0 if sample is None else as_number(sample, "sample", 1, MAX_64)
        place = 0 if seed is None else as_number(seed, "seed", 0, MAX_64)
        kind = folds, known, windows, place
        return Verification(*self._pool.run(_core.Solver.verify, Request(span, options), kind))

    def audit(
        self,
        entries: Array | Iterable[Number],
        start: Number | None = None,
        stop: Number | None = None,
        **options: Unpack[Options],
    ) -> Audit:
        """Checks that a list has each prime of a range once.

        By default, the range goes from the least entry to the greatest. A pattern's list has the
        n of each match, or a row of its members as primes() gives them.

        >>> found = audit([2, 3, 7, 9])
        >>> found.ok, found.missing.first, found.not_prime.first
        (False, [5], [9])
        """
        has_range = start is not None or stop is not None
        request = Request(_not_empty(as_span(0 if start is None else start, stop)), options)
        array = as_numbers(entries, "the entries")
        # With one member, both forms of a list have the same shape, and the numbers must tell.
        has_members = array.ndim == 2 if request.size > 1 else None
        if has_members and array.shape[1] != request.size:
            raise RequestError(f"each row of the entries must have {request.size} members")
        listed = has_range, *halves_of(array), has_members
        count, outside, found = self._pool.run(_core.Solver.audit, request, listed)
        faults = [Finding(*own) for own in found]
        return Audit(not any(own.count for own in faults), count, outside, *faults)
