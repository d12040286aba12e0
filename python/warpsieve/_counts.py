"""Counts, n-th primes and sums."""

from decimal import Decimal
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike

from warpsieve import _core
from warpsieve._arguments import MAX_64, Number, as_choice, as_number, as_span
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._requests import Options, Request
from warpsieve._results import Columns, from_column, type_for


def _by_residue(start: Number, stop: Number | None, options: Options) -> Request:
    if options.get("residue") is not None:
        raise RequestError("this takes every residue; count() and sum() take a single one")
    if options.get("mod") is None:
        raise TypeError("give the modulus as mod")
    return Request(as_span(start, stop), options, has_bins=True)


class Counts(SieveBase):
    def count(self, start: Number, stop: Number | None = None, **options: Unpack[Options]) -> int:
        """Counts the primes, or the matches of a pattern, up to `stop` or from `start` to `stop`.

        >>> count(10**12)
        37607912018
        >>> count(100, pattern=(0, 4)), count(100, tuplet=2), count(100, mod=4, residue=1)
        (9, 8, 11)
        """
        span = as_span(start, stop)
        if self._is_usual and not options and (count := _core.count_if_small(*span)) is not None:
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
        request = Request(as_span(start, stop), options, as_number(step, "step"), has_bins=True)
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
        index = as_number(n, "n", 1, MAX_64)
        if after is not None and before is not None:
            raise RequestError("give either after or before, not both")
        is_before = before is not None
        given = before if is_before else after
        origin = 0 if given is None else as_number(given, "before" if is_before else "after")
        is_plain = self._is_usual and not options
        if is_plain and (prime := _core.nth_if_small(index, origin, is_before)):
            return prime

        members = self._pool.run(
            _core.Solver.nth,
            Request((origin, origin), options),
            (index, origin, is_before, given is not None),
            is_quick=is_plain and index <= 10**5 and origin < 10**12,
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
        request = Request(as_span(start, stop), options, as_number(step, "step"), has_bins=True)
        return self._tally(request, as_choice(of, "of", _core.Summand), dtype)

    def _tally(
        self, request: Request, summand: _core.Summand | None, dtype: DTypeLike | None
    ) -> Columns:
        modulus, is_exact = request.by_residue or 1, summand == _core.Summand.p
        x_type = type_for("x", request.span[1] if request.step else 0, dtype)
        residue_type = type_for("residue", modulus - 1, dtype)
        if summand is None:
            total_type = type_for("count", request.most_matches(), dtype)
        else:
            most = request.most_matches() * request.size * request.greatest_member()
            total_type = type_for("sum", most, dtype) if is_exact else np.dtype(object)

        (places, *counts), digits = self._run(_core.Solver.tally, request, summand)
        rows = {"x": from_column(places, x_type)} if request.step else {}
        if request.by_residue:
            residues = np.arange(modulus).astype(residue_type)
            rows["residue"] = np.tile(residues, len(places) // modulus)
        if summand is None:
            return rows | {"count": from_column(counts[0], total_type)}
        sums = np.fromiter(map(int if is_exact else Decimal, digits.split()), object, len(places))
        return rows | {"sum": sums.astype(total_type, copy=False)}
