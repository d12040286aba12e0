"""The keywords that the functions share. The extension's Request checks how they combine."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex, TypedDict

from warpsieve import _core
from warpsieve._arguments import (
    MAX_64,
    Number,
    Path,
    Span,
    as_choice,
    as_flag,
    as_integer,
    as_number,
    as_ordered_list,
    as_path,
    is_array,
    parsed,
)

Progress = Callable[[float], object] | bool | None

# Below 2**128, the chance that a class has so many composites in a row is about e**-700.
_MOST_STEPS_IN_A_GAP = 2**16
# Each further member makes the matches rarer by less than this factor, which is above log(2**128).
_MOST_THINNING = 128


class Patterns(TypedDict, total=False):
    """The options that put a pattern or a kind of tuplet in the place of all primes."""

    pattern: str | Iterable[SupportsIndex | str] | None
    tuplet: Number | None
    by_first: bool


class Selection(Patterns, total=False):
    """The options that say what is sought."""

    mod: Number | None
    residue: Number | None


class Controls(TypedDict, total=False):
    """The options that do not change the answer."""

    method: str
    double_check: bool
    checkpoint: Path | None
    progress: Progress


class Options(Selection, Controls):
    pass


class RaceOptions(Patterns, Controls):
    pass


def refuse_other_keywords(options: Mapping[str, object], known: Any) -> None:
    for name in options.keys() - known.__optional_keys__:
        raise TypeError(f"there is no keyword argument {name!r}")


def _as_pattern(pattern: object) -> _core.Pattern:
    if not isinstance(pattern, str) and not is_array(pattern):
        kind = type(pattern).__name__
        raise TypeError(f"pattern must be a string or a list of offsets, not {kind}")
    members = [pattern] if isinstance(pattern, str) else as_ordered_list(pattern, "pattern")
    texts = (own if isinstance(own, str) else str(as_integer(own, "a member")) for own in members)
    return parsed(_core.Pattern, ",".join(texts), "the pattern")


class Request(_core.Request):
    """One call's range and options. With `has_bins`, `mod` alone tells the residues apart."""

    def __init__(
        self,
        span: Span,
        options: Mapping[str, Any],
        step: int | None = None,
        has_bins: bool = False,
    ) -> None:
        refuse_other_keywords(options, Options)
        get = options.get
        tuplet, mod, residue = (
            None if get(name) is None else as_number(get(name), name, 0, MAX_64)
            for name in ("tuplet", "mod", "residue")
        )
        self.span, self.step = span, step
        self.by_first = as_flag(get("by_first"), "by_first")
        self.by_residue = mod if has_bins and residue is None else None
        self.progress: Progress = get("progress")
        if not (isinstance(self.progress, bool | None) or callable(self.progress)):
            raise TypeError("progress must be a callable, True or False")
        super().__init__(
            *span,
            tuplet,
            None if get("pattern") is None else _as_pattern(get("pattern")),
            self.by_first,
            mod if self.by_residue is None else None,
            residue,
            step,
            self.by_residue,
            as_choice(get("method", "auto"), "method", _core.Method),
            as_flag(get("double_check"), "double_check"),
            None if get("checkpoint") is None else as_path(options["checkpoint"], "checkpoint"),
        )
        self.size, self.reach, self._modulus, self._forms = self.selection()

    # These bounds choose the types of the arrays.

    def greatest_member(self) -> int:
        return max(a * (self.span[1] - self.reach) + b for a, b in self._forms)

    def most_matches(self) -> int:
        width = self.span[1] - self.span[0] + 1
        in_class = -(-width // self._modulus)
        if width == 1 or all(a > 1 for a, _ in self._forms):
            return in_class
        # By the Brun-Titchmarsh theorem, w numbers in a row hold at most 2w / log(w) primes.
        return min(in_class, math.ceil(2 * width / math.log(width)))

    def greatest_gap(self) -> int:
        """A gap lies within the range, except that with `by_first` the last one ends beyond it."""
        beyond: int = self._modulus * _MOST_STEPS_IN_A_GAP * _MOST_THINNING ** (self.size - 1)
        return self.span[1] - self.span[0] + (beyond if self.by_first else 0)


def plain_request() -> Request:
    """For a job that has no range and no options."""
    return Request((0, 0), {})
