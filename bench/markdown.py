"""Tables, and the marked blocks of a page that hold them."""

import re
from collections.abc import Iterable, Sequence


def three_digits(number: float) -> str:
    return f"{float(f'{number:.3g}'):g}"


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{three_digits(seconds)} s"
    return f"{three_digits(1000 * seconds)} ms"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |\n" for cells in (headings, *rows)]
    lines.insert(1, "|---|" + "--:|" * (len(headings) - 1) + "\n")
    return "".join(lines)


def with_block(page: str, name: str, text: str) -> str:
    """The page with new text between `<!-- name -->` and `<!-- end -->`."""
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    changed, count = block.subn(lambda match: match[1] + text + match[2], page)
    if count != 1:
        raise ValueError(f"the page has no block named {name}")
    return changed
