"""Three stages that work without the sieve: bitset scatter, sorted search and column sort.

Each takes NumPy's arrays and gives one, or takes arrays on a GPU through DLPack and gives a
DeviceArray. Those on a GPU must be contiguous, with integers of 32 or 64 bits. No input is changed,
and none may be negative.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from warpsieve import _core
from warpsieve._arguments import MAX_32, MAX_64, Number, as_number
from warpsieve._arrays import Array, DeviceArray, SupportsDLPack, as_numbers, borrow, is_on_gpu
from warpsieve._errors import RequestError
from warpsieve._requests import Request
from warpsieve._results import Type, gpu_type_for, type_for
from warpsieve._workers import Pool, Result

__all__ = ["find_members", "lower_bounds", "scatter_bits", "sort_columns"]

_Input = ArrayLike | SupportsDLPack
_pool = Pool(lambda: _core.Solver(_core.Engine["cpu"], None, None, [], None))


def _run(work: Callable[..., Result], *arguments: object) -> Result:
    return _pool.run(lambda _solver, _request: work(*arguments), Request())


def _result_type(given: _Input, dtype: DTypeLike | None) -> Type:
    """The stages write uint32, which is exact beside int64. Any other type costs a copy."""
    if dtype is None:
        return np.dtype(np.uint32)
    return (gpu_type_for if is_on_gpu(given) else type_for)("a result", MAX_32, dtype)


def scatter_bits(indices: _Input, bit_count: Number) -> Array | DeviceArray:
    """Gives words of uint32 in which bit i % 32 of word i // 32 is set for each index i.

    The indices lie below `bit_count`, which is at most 2**32.

    >>> scatter_bits([0, 3, 33], 64).tolist()
    [9, 2]
    """
    bits = as_number(bit_count, "bit_count", 0, 2**32)
    words: Array | DeviceArray
    if is_on_gpu(indices):
        memory, out_of_range = _run(_core.device_scatter_bits, borrow(indices), bits)
        words = DeviceArray(memory, np.uint32)
    else:
        words = np.zeros(-(-bits // 32), np.uint32)
        out_of_range = _run(
            _core.scatter_bits, as_numbers(indices, "the indices", MAX_32), words, bits
        )
    if out_of_range:
        raise RequestError(f"{out_of_range} of the indices are not below {bits}")
    return words


def lower_bounds(
    keys: _Input, queries: _Input, *, dtype: DTypeLike | None = None
) -> Array | DeviceArray:
    """Gives for each query how many keys lie below it.

    Both lie below 2**64. The keys ascend, and there are fewer than 2**32. The result is uint32, or
    a wider `dtype`.

    >>> lower_bounds([2, 3, 5, 7], [5, 6, 100]).tolist()
    [2, 3, 4]
    """
    chosen = _result_type(keys, dtype)
    return _search(keys, queries, _core.lower_bounds, _core.device_lower_bounds, np.uint32, chosen)


def find_members(keys: _Input, queries: _Input) -> Array | DeviceArray:
    """Says of each query whether it is among the keys, which are as for lower_bounds().

    >>> find_members([2, 3, 5, 7], [5, 6]).tolist()
    [True, False]
    """
    return _search(keys, queries, _core.find_members, _core.device_find_members, np.bool_, np.bool_)


def _search(
    keys: Any,
    queries: Any,
    on_host: Callable[..., None],
    on_gpu: "Callable[..., _core.DeviceMemory]",
    written: DTypeLike,
    dtype: DTypeLike,
) -> Array | DeviceArray:
    places = [own.__dlpack_device__()[1] if is_on_gpu(own) else None for own in (keys, queries)]
    if places[0] != places[1]:
        raise RequestError("the keys and the queries must be on the same device")
    if places[0] is not None:
        return DeviceArray(_run(on_gpu, borrow(keys), borrow(queries)), dtype)

    if isinstance(keys, set | frozenset):
        raise TypeError("the keys must ascend, and a set has no order; sort it")
    keys = as_numbers(keys, "the keys", MAX_64)
    queries = as_numbers(queries, "the queries", MAX_64)
    if keys.ndim != 1:
        raise RequestError("the keys must have one dimension")
    results = np.empty(queries.shape, written)
    _run(on_host, keys, queries, results)
    return results.astype(dtype, copy=False)


def sort_columns(matrix: _Input, *, dtype: DTypeLike | None = None) -> Array | DeviceArray:
    """Gives a matrix of up to 65,535 rows with each column sorted.

    The entries lie below 2**32. The result is uint32, or a wider `dtype`.

    >>> sort_columns([[3, 1], [2, 4]]).tolist()
    [[2, 1], [3, 4]]
    """
    chosen = _result_type(matrix, dtype)
    if is_on_gpu(matrix):
        return DeviceArray(_run(_core.device_sort_columns, borrow(matrix)), chosen)
    keys = as_numbers(matrix, "the matrix", MAX_32).copy()
    if keys.ndim != 2:
        raise RequestError("the matrix must have two dimensions")
    if keys.size:
        _run(_core.sort_columns, keys, *keys.shape)
    return keys.astype(chosen, copy=False)
