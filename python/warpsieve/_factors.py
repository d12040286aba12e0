"""The prime factors of many numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from warpsieve._arguments import Number, as_integer
from warpsieve._arrays import Array

Factorization = list[int] | dict[int, int]

_NUMBERS_AT_ONCE = 2**12


def with_exponents(factors: list[int]) -> dict[int, int]:
    return dict(Counter(factors))


class Factors:
    """The prime factors of each of `numbers`.

    `factors[n]` gives those of the number n, and a loop gives those of each number in turn. They
    come as a list, or if exponents were asked for, as a dict from each prime to its exponent.

    Those of `numbers[i]` are also `values[offsets[i]:offsets[i + 1]]`, as in Arrow. If exponents
    were asked for, each prime stands there once, and `exponents` is an array beside `values`.
    """

    def __init__(
        self,
        numbers: range | Array,
        offsets: NDArray[np.int64],
        values: Array,
        has_exponents: bool = False,
    ) -> None:
        self.numbers, self.offsets, self.values = numbers, offsets, values
        self.exponents: NDArray[np.int64] | None = None
        if has_exponents:
            starts_power = np.ones(len(values) + 1, np.bool_)
            starts_power[1:-1] = values[1:] != values[:-1]
            starts_power[offsets] = True
            starts = np.flatnonzero(starts_power)
            self.offsets, self.values = np.searchsorted(starts, offsets), values[starts[:-1]]
            self.exponents = np.diff(starts)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        exponents = "" if self.exponents is None else f", exponents={self.exponents!r}"
        return f"Factors(offsets={self.offsets!r}, values={self.values!r}{exponents})"

    def __contains__(self, number: Number) -> bool:
        return self._position_of(number) is not None

    def __getitem__(self, number: Number) -> Factorization:
        position = self._position_of(number)
        if position is None:
            raise KeyError(f"{number} is not one of the numbers that were factored")
        return next(self._between(position, position + 1))

    def __iter__(self) -> Iterator[Factorization]:
        for first in range(0, len(self), _NUMBERS_AT_ONCE):
            yield from self._between(first, first + _NUMBERS_AT_ONCE)

    def items(self) -> Iterator[tuple[int, Factorization]]:
        """Gives each number with its factors."""
        return zip(map(int, self.numbers), self, strict=True)

    def _position_of(self, number: Number) -> int | None:
        whole = as_integer(number, "the number")
        if isinstance(self.numbers, range):
            return whole - self.numbers.start if whole in self.numbers else None
        return self._positions.get(whole)

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {int(number): position for position, number in enumerate(self.numbers)}

    def _between(self, first: int, end: int) -> Iterator[Factorization]:
        offsets = self.offsets[first : end + 1]
        part = slice(offsets[0], offsets[-1])
        primes = self.values[part].tolist()
        exponents: Sequence[int] = () if self.exponents is None else self.exponents[part].tolist()
        for start, stop in pairwise((offsets - offsets[0]).tolist()):
            own = primes[start:stop]
            yield (
                own
                if self.exponents is None
                else dict(zip(own, exponents[start:stop], strict=True))
            )
