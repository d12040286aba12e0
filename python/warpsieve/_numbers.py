"""The methods that test and factor numbers."""

from collections.abc import Iterable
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
    as_flag,
    as_number,
    as_span,
    is_array,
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
from warpsieve._base import SieveBase
from warpsieve._errors import RequestError
from warpsieve._factors import Factorization, Factors, with_exponents
from warpsieve._requests import Controls, Request
from warpsieve._results import (
    from_column,
    type_for,
)

Scalar = int | np.integer[Any] | str | float

# So many numbers are tested, or so few factored, in about the time of a change of threads.
_QUICK_TESTS = 4096
_QUICK_FACTORS = 4
# One number up to this size is tested so quickly too.
_QUICK_BITS = 1024


class Numbers(SieveBase):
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
