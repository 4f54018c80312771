"""A line chart in braille, which has two dots by four in each cell."""

from collections.abc import Sequence
from math import isfinite

from pcgsl.views.terminal import palette
from pcgsl.views.terminal.canvas import Canvas
from pcgsl.views.terminal.palette import Ink
from pcgsl.views.terminal.words import measure

_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))


def series_ink(number: int) -> Ink:
    return Ink(palette.SERIES[number % len(palette.SERIES)])


def _figure(value: float, unit: str, span: float) -> str:
    digits = f"{abs(value):,.0f}" if span >= 10 or value == int(value) else f"{abs(value):,.2f}"
    return ("-" if value < 0 else "") + unit + digits


def draw_chart(courses: Sequence[Sequence[float]], unit: str, width: int, height: int) -> Canvas:
    """Each line ends in its number, so that it can be found without colour."""
    canvas = Canvas(width, height)
    values = [value for course in courses for value in course]
    rows = height - 2
    if not values or rows < 2 or not all(map(isfinite, values)):
        return canvas
    low, high = min(values), max(values)
    if low == high:
        low, high = low - 1, high + 1
    levels = {0: high, rows - 1: low}
    if rows >= 5:
        levels[rows // 2] = high - (high - low) * (rows // 2 + 0.5) / rows
    figures = {y: _figure(value, unit, high - low) for y, value in levels.items()}
    left = max(map(measure, figures.values())) + 2
    columns = width - left - 3
    if columns < 2:
        return canvas
    for y in range(rows):
        canvas.write(left - 1, y, "┤" if y in figures else "│", palette.FAINT)
    for y, figure in figures.items():
        canvas.write(left - 2 - measure(figure), y, figure, palette.SOFT)
    canvas.write(left - 1, rows, "└" + "─" * columns, palette.FAINT)
    last = f"{max(map(len, courses)) - 1:,}"
    canvas.write(left, rows + 1, "0", palette.FAINT)
    canvas.write(left + columns - len(last), rows + 1, last, palette.FAINT)

    dots: dict[tuple[int, int], int] = {}
    # The leader is drawn last, so that its colour wins where lines cross.
    for number, course in reversed(list(enumerate(courses))):
        heights = [(high - value) / (high - low) * (rows * 4 - 1) for value in course]
        points = _trace(heights, columns * 2)
        for x, y in points:
            cell = (x // 2, y // 4)
            dots[cell] = dots.get(cell, 0) | _DOTS[x % 2][y % 4]
            canvas.write(left + cell[0], cell[1], chr(0x2800 + dots[cell]), series_ink(number))
        if points:
            end = round(heights[-1]) // 4
            canvas.write(left + columns + 1, end, str(number + 1), series_ink(number))
    return canvas


def _trace(heights: Sequence[float], width: int) -> list[tuple[int, int]]:
    """The dots of an unbroken line through evenly spaced heights."""
    points: list[tuple[int, int]] = []
    previous = None
    for x in range(width if heights else 0):
        at = x * (len(heights) - 1) / (width - 1)
        before, after = heights[int(at)], heights[min(int(at) + 1, len(heights) - 1)]
        y = round(before + (after - before) * (at % 1))
        start = y if previous is None else previous + (y > previous) - (y < previous)
        points += [(x, each) for each in range(min(start, y), max(start, y) + 1)]
        previous = y
    return points
