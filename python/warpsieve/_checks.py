"""Checks of an engine, a table or a list against independent code."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

from warpsieve import _core
from warpsieve._arguments import (
    MAX_64,
    Matches,
    Number,
    Path,
    as_flag,
    as_number,
    as_query,
    as_span,
)
from warpsieve._arrays import Array, as_numbers, halves_of
from warpsieve._base import SieveBase
from warpsieve._counts import require_sieve
from warpsieve._errors import RequestError
from warpsieve._workers import Job, Progress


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


class Checks(SieveBase):
    def verify(
        self,
        start: Number,
        stop: Number | None = None,
        *,
        folds: bool = False,
        sample: Number | None = None,
        seed: Number | None = None,
        known: bool = False,
        method: str = "auto",
        checkpoint: Path | None = None,
        progress: Progress = None,
        **matches: Unpack[Matches],
    ) -> Verification:
        """Compares the engine or the table with the reference sieve and GMP.

        `folds` also checks every other kind of answer, `sample` only so many windows that `seed`
        places, and `known` only the published counts up to `stop`.

        >>> found = verify(10**6, folds=True)
        >>> found.ok, found.count
        (True, 78498)
        """
        span, query = as_span(start, stop), as_query(matches)
        folds, known = as_flag(folds, "folds"), as_flag(known, "known")
        if folds + known + (sample is not None) + (not query.is_primes) > 1:
            raise RequestError("give only one of folds, sample, known and a pattern or a class")
        if seed is not None and sample is None:
            raise RequestError("seed places the windows of sample; give that too")
        if known and span[0] != 0:
            raise RequestError("published counts start at 0; give known only a stop")
        require_sieve(method, query.is_primes and not folds)
        windows = min(
            as_number(1 if sample is None else sample, "sample", 1, MAX_64), span[1] - span[0] + 1
        )
        place = as_number(0 if seed is None else seed, "seed", 0, MAX_64)

        def compare(solver: _core.Solver, call: _core.Call) -> _core.Comparison:
            if known:
                return solver.verify_known(call, span[1])
            if sample is not None:
                return solver.verify_sample(call, span, windows, place)
            if query.is_primes:
                return solver.verify_range(call, span, folds)
            return solver.verify_matches(call, span, query)

        found = self._pool.run(Job(checkpoint, progress, method), compare)
        return Verification(
            found.failed_checks == 0,
            found.primes,
            found.checks,
            found.failed_checks,
            found.mismatches,
            found.engine,
            found.against,
        )

    def audit(
        self,
        entries: Array | Iterable[Number],
        start: Number | None = None,
        stop: Number | None = None,
        *,
        checkpoint: Path | None = None,
        progress: Progress = None,
    ) -> Audit:
        """Checks that a list has each prime of a range once.

        By default, the range goes from the least entry to the greatest.

        >>> found = audit([2, 3, 7, 9])
        >>> found.ok, found.missing.first, found.not_prime.first
        (False, [5], [9])
        """
        span = (
            None if start is None and stop is None else as_span(0 if start is None else start, stop)
        )
        array = as_numbers(entries, "the entries")
        lows, highs = halves_of(array) if array.dtype == object else (array, None)
        found = self._pool.run(
            Job(checkpoint, progress), lambda solver, call: solver.audit(call, span, lows, highs)
        )
        faults = [
            Finding(own.count, own.examples)
            for own in (found.not_prime, found.missing, found.repeated)
        ]
        return Audit(not any(own.count for own in faults), found.primes, found.outside, *faults)
