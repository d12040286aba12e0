"""The package's exceptions. Each is also the built-in one that a caller would catch."""


class Error(Exception):
    """The base of warpsieve's own exceptions. The message names the cause."""


class RequestError(Error, ValueError):
    """A number, range, option or shape is wrong."""


class DataError(Error, RuntimeError):
    """A table or a checkpoint is damaged, or a result has failed a check."""


class MachineError(Error, OSError, RuntimeError):
    """The machine failed: there is no usable GPU, or a write went wrong."""


class OutOfMemoryError(MachineError, MemoryError):
    """The result would not fit in the free memory."""


class PerformanceWarning(RuntimeWarning):
    """A job will be much slower than it could be, as when a GPU is there but cannot be used."""
