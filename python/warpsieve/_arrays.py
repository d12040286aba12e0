"""Arrays on their way in and out, on the host and on a GPU."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol, TypeGuard

import numpy as np
from numpy.typing import DTypeLike, NDArray

from warpsieve import _core
from warpsieve._arguments import MAX_64, MAX_128, as_number

Array = NDArray[Any]

# DLPack's numbers for CUDA's memory, its managed memory, and its legacy default stream.
_CUDA = 2
_CUDA_MANAGED = 13
_LEGACY_STREAM = 1


class SupportsDLPack(Protocol):
    def __dlpack__(self, *, stream: Any = ...) -> Any: ...

    def __dlpack_device__(self) -> tuple[Any, int]: ...


class Factors(NamedTuple):
    """The prime factors of number i are `values[offsets[i]:offsets[i + 1]]`, as in Arrow."""

    offsets: NDArray[np.int64]
    values: Array


class DeviceArray:
    """An array on a GPU. `from_dlpack` of CuPy, PyTorch or JAX takes it with no copy."""

    def __init__(self, memory: "_core.DeviceMemory", dtype: DTypeLike) -> None:
        self.dtype = np.dtype(dtype)
        itemsize = self.dtype.itemsize
        self._memory = memory if memory.itemsize == itemsize else memory.copy(itemsize)
        self.shape = tuple(memory.shape)
        self.size = math.prod(self.shape)
        self.device = f"cuda:{memory.device}"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array without dimensions has no length")
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._memory.device

    def __dlpack__(self, *, stream: Any = None, **wishes: Any) -> Any:
        """The array was finished before it was returned, so it is ready on any stream."""
        return self._memory.view(self.dtype.kind == "i").__dlpack__(**wishes)

    def __array__(self, *arguments: object, **wishes: object) -> Array:
        raise TypeError("the array is on a GPU; to_numpy() copies it to the host")

    def to_numpy(self) -> Array:
        """Copies the array to the host."""
        copy = np.empty(self.shape, self.dtype)
        self._memory.copy_to(copy)
        return copy


def is_on_gpu(array: object) -> TypeGuard[SupportsDLPack]:
    device = getattr(array, "__dlpack_device__", None)
    return device is not None and device()[0] in (_CUDA, _CUDA_MANAGED)


def borrow(array: SupportsDLPack) -> object:
    """Asks the array's owner to have it ready on the stream that the extension works on."""
    return array.__dlpack__(stream=_LEGACY_STREAM)


def is_array(value: object) -> bool:
    if isinstance(value, str | bytes | np.generic):
        return False
    return isinstance(value, Iterable) or hasattr(value, "__array__")


def as_numbers(values: Any, most: int = MAX_128) -> Array:
    """Gives a contiguous array of uint32 if `most` fits that, else of uint64, or else of ints."""
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise TypeError("the array has masked entries; fill them or leave them out")
    # NumPy would make floats of a list with both small and large ints.
    array = np.asarray(values) if hasattr(values, "__array__") else np.array(list(values), object)
    dtype = np.dtype(np.uint32 if most < MAX_64 else np.uint64)
    if array.dtype.kind not in "iu":
        if array.dtype.kind not in "fOUT" or array.dtype in (np.float16, np.float32):
            raise TypeError(f"the numbers must be integers, not {array.dtype}")
        numbers = [as_number(value, "an entry", 0, most) for value in array.ravel().tolist()]
        is_wide = max(numbers, default=0) > MAX_64
        return np.array(numbers, object if is_wide else dtype).reshape(array.shape)

    if array.size and array.dtype.kind == "i":
        as_number(array.min(), "an entry", 0, most)
    if array.size and np.iinfo(array.dtype).max > most:
        as_number(array.max(), "an entry", 0, most)
    if array.dtype.isnative and array.dtype.itemsize == dtype.itemsize:
        array = array.view(dtype)
    return np.require(array, dtype, ["C", "A"])


def halves_of(wide: Array) -> tuple[Array, Array]:
    """The low and the high words of an array of ints."""
    flat = wide.ravel()
    return (flat & MAX_64).astype(np.uint64), (flat >> 64).astype(np.uint64)
