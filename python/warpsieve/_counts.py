"""Counts, n-th primes and sums."""

from decimal import Decimal
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike

from warpsieve import _core
from warpsieve._arguments import (
    MAX_64,
    MAX_MODULUS,
    Matches,
    Number,
    Path,
    as_choice,
    as_number,
    as_query,
    as_span,
)
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._results import (
    Columns,
    column_types,
    from_column,
    greatest_member,
    most_matches,
    named,
    type_for,
)
from warpsieve._workers import Job, Progress


def require_sieve(method: str, counts_all_primes: bool) -> None:
    if method == "combinatorial" and not counts_all_primes:
        raise RequestError("the combinatorial method only counts all primes")


def _take_modulus(matches: Matches) -> int:
    if matches.get("residue") is not None:
        raise RequestError("this counts every residue; count() takes a single one")
    if matches.get("mod") is None:
        raise TypeError("give the modulus as mod")
    return as_number(matches.pop("mod", None), "mod", 1, MAX_MODULUS)


class Counts(SieveBase):
    def count(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        method: str = "auto",
        double_check: bool = False,
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> int:
        """Counts the primes, or the matches of a pattern, up to `stop` or from `start` to `stop`.

        `method` is "auto", "sieve" or "combinatorial". `double_check` works the answer out again
        by another route, and raises DataError if the two differ.

        >>> count(10**12)
        37607912018
        >>> count(100, pattern=(0, 4)), count(100, tuplet=2), count(100, mod=4, residue=1)
        (9, 8, 11)
        """
        span = as_span(start, stop)
        is_plain = self._is_plain(method, checkpoint, matches or double_check or progress)
        if is_plain and (count := _core.count_if_small(span)) is not None:
            return count
        query = as_query(matches)
        require_sieve(method, query.is_primes)
        job = Job(checkpoint, progress, method, double_check)
        return self._run(job, span, lambda solver, call: solver.count(call, span, query))

    def count_residues(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        double_check: bool = False,
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> Columns:
        """Counts each residue modulo `mod`, which is at most 10**6.

        >>> count_residues(100, mod=4)["count"].tolist()
        [0, 11, 1, 13]
        """
        span, modulus = as_span(start, stop), _take_modulus(matches)
        query = as_query(matches)
        types = column_types(dtype, residue=modulus - 1, count=most_matches(span, query))
        job = Job(checkpoint, progress, double_check=double_check)
        counts = self._run(
            job, span, lambda solver, call: solver.count_residues(call, span, query, modulus)
        )
        return named(types, [np.arange(modulus, dtype=np.uint64), counts])

    def count_every(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        step: Number,
        dtype: DTypeLike | None = None,
        method: str = "auto",
        double_check: bool = False,
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> Columns:
        """Gives the count up to each multiple x of the step above `start`, and up to `stop`.

        With `mod` and no `residue`, each x has a row for every residue.

        >>> rows = count_every(250, step=100)
        >>> rows["x"].tolist(), rows["count"].tolist()
        ([100, 200, 250], [25, 46, 53])
        """
        span, width = as_span(start, stop), as_number(step, "step", 1)
        by_residue = matches.get("mod") is not None and matches.get("residue") is None
        modulus = _take_modulus(matches) if by_residue else 1
        query = as_query(matches)
        require_sieve(method, query.is_primes and not by_residue)
        types = column_types(dtype, x=span[1], residue=modulus - 1, count=most_matches(span, query))
        job = Job(checkpoint, progress, method, double_check)
        places, counts = self._run(
            job, span, lambda solver, call: solver.count_every(call, span, query, width, modulus)
        )
        if not by_residue:
            del types["residue"]
            return named(types, [places, counts])
        residues = np.tile(np.arange(modulus, dtype=np.uint64), len(places) // modulus)
        return named(types, [places, residues, counts])

    def nth(
        self,
        n: Number,
        *,
        after: Number | None = None,
        before: Number | None = None,
        method: str = "auto",
        double_check: bool = False,
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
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
        is_plain = self._is_plain(method, checkpoint, matches or double_check or progress)
        if is_plain and (prime := _core.nth_if_small(index, origin, is_before)):
            return prime

        query = as_query(matches)
        require_sieve(method, query.is_primes)
        members = self._pool.run(
            Job(checkpoint, progress, method, double_check),
            lambda solver, call: solver.nth(
                call, query, index, origin, is_before, given is not None
            ),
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
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> int: ...

    @overload
    def sum(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        of: Literal["1/p", "log"],
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> Decimal: ...

    def sum(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        of: str = "p",
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> int | Decimal:
        """Adds up p as an int, or with `of`, "1/p" or "log" as a Decimal of 18 to 20 right digits.

        >>> sum(100), sum(100, of="1/p")
        (1060, Decimal('1.8028172010488709398'))
        """
        span, query = as_span(start, stop), as_query(matches)
        summand = as_choice(of, "of", _core.Summand)
        job = Job(checkpoint, progress)
        digits = self._run(job, span, lambda solver, call: solver.sum(call, span, query, summand))
        return int(digits) if of == "p" else Decimal(digits)

    def sum_every(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        step: Number,
        of: str = "p",
        dtype: DTypeLike | None = None,
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> Columns:
        """Gives the sum at the same x as count_every(). Sums of "1/p" or "log" are Decimals.

        >>> sum_every(20, step=10, of="log")["sum"].astype(float).round(3).tolist()
        [5.347, 16.088]
        """
        span, query, width = as_span(start, stop), as_query(matches), as_number(step, "step", 1)
        summand = as_choice(of, "of", _core.Summand)
        x_type = type_for("x", span[1], dtype)
        most = most_matches(span, query) * query.size * greatest_member(span, query)
        sum_type = type_for("sum", most, dtype) if of == "p" else np.dtype(object)
        places, digits = self._run(
            Job(checkpoint, progress),
            span,
            lambda solver, call: solver.sum_every(call, span, query, width, summand),
        )
        sums = np.fromiter(map(int if of == "p" else Decimal, digits), object, len(digits))
        return {"x": from_column(places, x_type), "sum": sums.astype(sum_type, copy=False)}
