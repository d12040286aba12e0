"""Checks of an engine, a table or a list against independent code."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

from warpsieve import _core
from warpsieve._arguments import MAX_64, Number, as_flag, as_number, as_span
from warpsieve._arrays import Array, as_numbers, halves_of
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._requests import Options, Request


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
        **options: Unpack[Options],
    ) -> Verification:
        """Compares the engine or the table with the reference sieve and GMP.

        `folds` also checks every other kind of answer, `sample` only so many windows that `seed`
        places, and `known` only the published counts up to `stop`.

        >>> found = verify(10**6, folds=True)
        >>> found.ok, found.count
        (True, 78498)
        """
        span = as_span(start, stop)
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
        request = Request(as_span(0 if start is None else start, stop), options)
        array = as_numbers(entries, "the entries")
        # With one member, both forms of a list have the same shape, and the numbers must tell.
        has_members = array.ndim == 2 if request.size > 1 else None
        if has_members and array.shape[1] != request.size:
            raise RequestError(f"each row of the entries must have {request.size} members")
        listed = has_range, *halves_of(array), has_members
        count, outside, found = self._pool.run(_core.Solver.audit, request, listed)
        faults = [Finding(*own) for own in found]
        return Audit(not any(own.count for own in faults), count, outside, *faults)
