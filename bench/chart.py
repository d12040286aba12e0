"""A line chart with two logarithmic axes, as SVG."""

import math
from collections.abc import Mapping, Sequence

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 620, 20, 345
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#7a5195"]


def _decades(values: Sequence[float]) -> range:
    return range(math.floor(math.log10(min(values))), math.ceil(math.log10(max(values))) + 1)


def _place(value: float, decades: range, low: float, high: float) -> float:
    share = (math.log10(value) - decades[0]) / (decades[-1] - decades[0])
    return round(low + share * (high - low), 1)


def _text(x: float, y: float, words: str, more: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x}" y="{y}" {more}>{words}</text>'


def log_log(x_name: str, y_name: str, lines: Mapping[str, Sequence[tuple[float, float]]]) -> str:
    xs = _decades([x for line in lines.values() for x, _ in line])
    ys = _decades([y for line in lines.values() for _, y in line])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        _text((LEFT + RIGHT) / 2, HEIGHT - 12, x_name),
        _text(-(TOP + BOTTOM) / 2, 20, y_name, 'text-anchor="middle" transform="rotate(-90)"'),
    ]
    parts += [_text(_place(10**p, xs, LEFT, RIGHT), BOTTOM + 20, f"1e{p}") for p in xs]
    for power in ys:
        y = _place(10**power, ys, BOTTOM, TOP)
        parts.append(f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>')
        parts.append(_text(LEFT - 8, y + 4, f"1e{power}", 'text-anchor="end"'))
    for row, ((name, line), colour) in enumerate(zip(lines.items(), COLOURS, strict=False)):
        points = " ".join(
            f"{_place(x, xs, LEFT, RIGHT)},{_place(y, ys, BOTTOM, TOP)}" for x, y in line
        )
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>'
        )
        parts.append(_text(RIGHT + 16, TOP + 14 + 22 * row, name, f'fill="{colour}"'))
    return "\n".join([*parts, "</svg>\n"])
