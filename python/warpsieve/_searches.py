"""Gaps, races and Goldbach's problem."""

import numpy as np
from numpy.typing import DTypeLike

from warpsieve import _core
from warpsieve._arguments import (
    MAX_64,
    Number,
    Path,
    Span,
    as_flag,
    as_number,
    as_ordered_list,
    as_query,
    as_real,
    as_span,
)
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._results import Columns, column_types, most_matches, named
from warpsieve._workers import Job, Progress

# Below 2**128, the chance that a class has so many composites in a row is about e**-700.
_MOST_STEPS_IN_A_GAP = 2**16


def _greatest_gap(span: Span, query: _core.Query, by_first: bool) -> int:
    """A gap lies within the range, except that with `by_first` the last one ends beyond it."""
    return span[1] - span[0] + (query.modulus * _MOST_STEPS_IN_A_GAP if by_first else 0)


class Searches(SieveBase):
    def gaps(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        min: Number | None = None,
        min_merit: float | None = None,
        merit: bool = False,
        by_first: bool = False,
        mod: Number | None = None,
        residue: Number | None = None,
        dtype: DTypeLike | None = None,
        checkpoint: Path | None = None,
        progress: Progress = None,
    ) -> Columns:
        """Finds the record gaps, or every gap of at least the size `min` and the merit `min_merit`.

        `merit` adds each gap over the logarithm of its first prime, as `min_merit` does. With
        `by_first`, a gap belongs to the range of its first prime.

        >>> rows = gaps(10**9, min=280)
        >>> rows["gap"].tolist(), rows["first_prime"].tolist()
        ([282], [436273009])
        """
        span, query = as_span(start, stop), as_query({"mod": mod, "residue": residue})
        least = 0 if min is None else as_number(min, "min", 0, MAX_64)
        least_merit = 0.0 if min_merit is None else as_real(min_merit, "min_merit")
        merit, by_first = as_flag(merit, "merit"), as_flag(by_first, "by_first")
        has_filter = min is not None or min_merit is not None
        types = column_types(dtype, gap=_greatest_gap(span, query, by_first), first_prime=span[1])
        columns = self._pool.run(
            Job(checkpoint, progress),
            lambda solver, call: solver.gaps(
                call, span, query, by_first, has_filter, least, least_merit
            ),
        )
        rows = named(types, columns)
        if merit or min_merit is not None:
            rows["merit"] = rows["gap"].astype(float) / np.log(rows["first_prime"].astype(float))
        return rows

    def gap_histogram(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        by_first: bool = False,
        mod: Number | None = None,
        residue: Number | None = None,
        dtype: DTypeLike | None = None,
        checkpoint: Path | None = None,
        progress: Progress = None,
    ) -> Columns:
        """Gives each size of gap, its count, and the prime at which it first starts.

        >>> {name: column.tolist() for name, column in gap_histogram(20).items()}
        {'gap': [1, 2, 4], 'count': [1, 4, 2], 'first_prime': [2, 3, 7]}
        """
        span, query = as_span(start, stop), as_query({"mod": mod, "residue": residue})
        by_first = as_flag(by_first, "by_first")
        types = column_types(
            dtype,
            gap=_greatest_gap(span, query, by_first),
            count=most_matches(span, query),
            first_prime=span[1],
        )
        columns = self._pool.run(
            Job(checkpoint, progress),
            lambda solver, call: solver.gap_histogram(call, span, query, by_first),
        )
        return named(types, columns)

    def race(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        mod: Number,
        between: tuple[Number, Number],
        dtype: DTypeLike | None = None,
        checkpoint: Path | None = None,
        progress: Progress = None,
    ) -> Columns:
        """Finds each prime below 2**64 at which the lead passes from one class to the other.

        >>> rows = race(30_000, mod=4, between=(1, 3))
        >>> rows["prime"].tolist(), rows["residue"].tolist()
        ([3, 26861, 26879], [3, 1, 3])
        """
        span, modulus = as_span(start, stop, MAX_64), as_number(mod, "mod", 0, MAX_64)
        residues = as_ordered_list(between, "between")
        if len(residues) != 2:
            raise RequestError("between must be two residues")
        first, second = (as_number(residue, "a residue", 0, MAX_64) for residue in residues)
        types = column_types(dtype, prime=span[1], residue=max(first, second))
        job = Job(checkpoint, progress)
        columns = self._run(
            job, span, lambda solver, call: solver.race(call, span, modulus, first, second)
        )
        return named(types, columns)

    def goldbach(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        checkpoint: Path | None = None,
        progress: Progress = None,
    ) -> Columns:
        """Finds each even n below 2**64 whose least prime p, with n - p prime, sets a record.

        An n that has no such p raises DataError.

        >>> rows = goldbach(100)
        >>> rows["n"].tolist(), rows["least_prime"].tolist()
        ([4, 6, 12, 30, 98], [2, 3, 5, 7, 19])
        """
        span = as_span(start, stop, MAX_64)
        types = column_types(dtype, n=span[1], least_prime=span[1] // 2)
        columns = self._run(
            Job(checkpoint, progress), span, lambda solver, call: solver.goldbach(call, span)
        )
        return named(types, columns)

    def goldbach_histogram(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        checkpoint: Path | None = None,
        progress: Progress = None,
    ) -> Columns:
        """Gives each least prime of the range's even numbers, its count and its first n.

        >>> goldbach_histogram(100)["count"].tolist()
        [1, 24, 15, 8, 1]
        """
        span = as_span(start, stop, MAX_64)
        evens = (span[1] - span[0]) // 2 + 1
        types = column_types(dtype, least_prime=span[1] // 2, count=evens, first_n=span[1])
        columns = self._run(
            Job(checkpoint, progress),
            span,
            lambda solver, call: solver.goldbach_histogram(call, span),
        )
        return named(types, columns)
