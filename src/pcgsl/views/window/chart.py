"""A line chart."""

import math
from collections.abc import Sequence

from pygame import FRect

from pcgsl.views.window import theme
from pcgsl.views.window.canvas import Canvas, around


def paint_chart(
    canvas: Canvas,
    rect: FRect,
    title: str,
    unit: str,
    courses: Sequence[Sequence[float]],
    colors: Sequence[theme.Color],
) -> None:
    canvas.box(rect, theme.WELL, 10)
    canvas.text(title, (rect.x + 16, rect.y + 20), 14, theme.MUTED, "bold", room=rect.w - 32)
    values = [value for course in courses for value in course if math.isfinite(value)] or [0]
    ticks = _ticks(min(values), max(values))
    labels = [_figure(tick, unit) for tick in ticks]
    margin = 24 + min(110, max(canvas.measure(label, 12) for label in labels))
    plot = FRect(rect.x + margin, rect.y + 48, rect.w - margin - 22, rect.h - 80)
    last = max(1, max(map(len, courses)) - 1)

    def height_of(value: float) -> float:
        return plot.bottom - plot.h * (value - ticks[0]) / (ticks[-1] - ticks[0])

    for tick, label in zip(ticks, labels, strict=True):
        y = height_of(tick)
        canvas.fill(FRect(plot.x, y, plot.w, 1), theme.RAISED if tick else theme.EDGE)
        canvas.text(label, (plot.x - 8, y), 12, theme.MUTED, align="right", room=110)
    for number in range(0, last + 1, max(1, round(_step(last)))):
        at = (plot.x + plot.w * number / last, plot.bottom + 17)
        canvas.text(f"{number:,}", at, 12, theme.MUTED, align="center")
    # The best is drawn last, on top.
    for course, color in reversed(list(zip(courses, colors, strict=True))):
        kept = {*range(0, len(course), 1 + len(course) // 1500), len(course) - 1} - {-1}
        points = [
            (plot.x + plot.w * i / last, height_of(course[i]))
            for i in sorted(kept)
            if math.isfinite(course[i])
        ]
        if len(points) > 1:
            canvas.lines(points, color, 2)
        if points:
            canvas.box(around(points[-1], 8, 8), color, 4)


def _step(span: float) -> float:
    """A round number that goes into `span` about five times."""
    power = math.pow(10, math.floor(math.log10(span / 5)))
    return next(power * each for each in (1, 2, 5, 10) if power * each * 6 >= span)


def _ticks(low: float, high: float) -> list[float]:
    if math.isclose(low, high, abs_tol=1e-6):
        margin = max(1, abs(low) / 10)
        low, high = low - margin, high + margin
    step = _step(high - low)
    return [i * step for i in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _figure(value: float, unit: str) -> str:
    digits = f"{abs(value):,.3f}".rstrip("0").rstrip(".")
    return f"{'-' if value < 0 else ''}{unit}{digits}"
