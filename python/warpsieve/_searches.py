"""Gaps, races and Goldbach's problem."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np
from numpy.typing import DTypeLike

from warpsieve import _core
from warpsieve._arguments import (
    MAX_64,
    Number,
    as_flag,
    as_number,
    as_ordered_list,
    as_real,
    as_span,
    has_entries,
)
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._requests import Controls, Options, RaceOptions, Request, refuse_other_keywords
from warpsieve._results import Columns, column_types, named

Side = Number | Iterable[Number]


def _as_side(side: object) -> list[int]:
    residues = as_ordered_list(side, "a side") if has_entries(side) else [side]
    return [as_number(residue, "a residue", 0, MAX_64) for residue in residues]


class Searches(SieveBase):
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
    ) -> Columns:
        """Finds each prime, or each n of a match, below 2**64 at which the lead changes sides.

        A side is one residue or several, and a row names it by its first. With `from_zero`, the
        primes below `start` count towards the lead too.

        >>> rows = race(30_000, mod=4, between=(1, 3))
        >>> rows["prime"].tolist(), rows["residue"].tolist()
        ([3, 26861, 26879], [3, 1, 3])
        >>> race(10**6, mod=5, between=([1, 4], [2, 3]))["residue"].tolist()
        [2]
        """
        refuse_other_keywords(options, RaceOptions)
        request = Request(as_span(start, stop, MAX_64), options)
        sides = as_ordered_list(between, "between")
        if len(sides) != 2:
            raise RequestError("between must be two residues, or two lists of them")
        first, second = map(_as_side, sides)
        race = as_number(mod, "mod", 0, MAX_64), first, second, as_flag(from_zero, "from_zero")
        types = column_types(dtype, prime=request.span[1], residue=max([0, *first, *second]))
        is_quick = not from_zero and self._is_quick(request)
        return named(types, self._pool.run(_core.Solver.race, request, race, is_quick))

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
