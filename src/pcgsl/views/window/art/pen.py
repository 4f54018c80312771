"""Vector drawing on a surface. Edges are hard: draw large, then shrink."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import pygame

from pcgsl.views.window.art.palette import Rgb, mix

Point = tuple[float, float]
Outline = Sequence[Point]

_CURVE_STEPS = 10


@lru_cache(maxsize=512)
def path(commands: str) -> Outline:
    """The points along an SVG path of absolute M, L, Q and C commands."""
    points: list[complex] = []
    for command, arguments in re.findall(r"([MLQC])([^MLQC]*)", commands):
        numbers = [float(number) for number in arguments.split()]
        given = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        if command in "ML":
            points += given
        else:
            controls = [points[-1], *given]
            points += [_bezier(controls, (i + 1) / _CURVE_STEPS) for i in range(_CURVE_STEPS)]
    return tuple((point.real, point.imag) for point in points)


def _bezier(controls: list[complex], along: float) -> complex:
    while len(controls) > 1:
        controls = [a + (b - a) * along for a, b in pairwise(controls)]
    return controls[0]


def symmetric(commands: str) -> Outline:
    """A path followed by its way back on the other side of x = 0."""
    half = path(commands)
    return (*half, *((-x, y) for x, y in reversed(half)))


def polar(radius: float, degrees: float) -> Point:
    """Angles run clockwise from the right."""
    return radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees))


def arc(radius: float, start: float = 0, end: float = 360) -> Outline:
    steps = max(2, round(abs(end - start) / 6))
    return [polar(radius, start + (end - start) * i / steps) for i in range(steps + 1)]


def star(points: int, outer: float, inner: float) -> Outline:
    return [polar(inner if i % 2 else outer, i * 180 / points - 90) for i in range(2 * points)]


def rounded_box(width: float, height: float, radius: float) -> Outline:
    """A closed outline about the origin."""
    across, down = width / 2 - radius, height / 2 - radius
    corners = ((across, down), (-across, down), (-across, -down), (across, -down))
    points = [
        (x + dx, y + dy)
        for quarter, (x, y) in enumerate(corners)
        for dx, dy in arc(radius, 90 * quarter, 90 * quarter + 90)
    ]
    return [*points, points[0]]


@dataclass(frozen=True)
class Pen:
    """A surface with coordinates of its own: where the origin and the two axes are, in pixels."""

    surface: pygame.Surface
    origin: complex
    x_axis: complex
    y_axis: complex

    @classmethod
    def centered(cls, surface: pygame.Surface, unit: float) -> "Pen":
        width, height = surface.size
        return cls(surface, complex(width, height) / 2, unit, unit * 1j)

    @property
    def unit(self) -> float:
        return abs(self.x_axis)

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> "Pen":
        """A pen whose origin is at (x, y), turned clockwise by `turn` degrees."""
        cos, sin = polar(scale, turn)
        return Pen(
            self.surface,
            self.origin + x * self.x_axis + y * self.y_axis,
            cos * self.x_axis + sin * self.y_axis,
            cos * self.y_axis - sin * self.x_axis,
        )

    def stretched(self, across: float, down: float) -> "Pen":
        return Pen(self.surface, self.origin, self.x_axis * across, self.y_axis * down)

    def both_sides(self) -> tuple["Pen", "Pen"]:
        return self, self.stretched(-1, 1)

    def both_ends(self) -> tuple["Pen", "Pen"]:
        return self, self.stretched(-1, -1)

    def fill(self, shape: Outline | str, color: Rgb, edge: Rgb | None = None) -> None:
        points = self._pixels(shape)
        pygame.draw.polygon(self.surface, color, [(p.real, p.imag) for p in points])
        if edge:
            self._trace([*points, points[0]], edge, 0.5)

    def stroke(self, shape: Outline | str, color: Rgb, width: float) -> None:
        self._trace(self._pixels(shape), color, width)

    def dot(self, x: float, y: float, radius: float, color: Rgb, edge: Rgb | None = None) -> None:
        center = self.at(x, y).origin
        if edge:
            self._disc(center, (radius + 0.45) * self.unit, edge)
        self._disc(center, radius * self.unit, color)

    def panel(self, width: float, height: float, radius: float, top: Rgb, bottom: Rgb) -> None:
        """An upright rounded box about the origin, shaded from top to bottom."""
        rows, corner = max(1, round(height * self.unit)), radius * self.unit
        first_row = round(self.origin.imag - rows / 2)
        shades = [mix(top, bottom, step / 47) for step in range(48)]
        for row in range(rows):
            rise = max(0, corner - min(row, rows - 1 - row) - 0.5)
            reach = width * self.unit / 2 - corner + math.sqrt(corner**2 - rise**2)
            left, right = round(self.origin.real - reach), round(self.origin.real + reach) - 1
            y = first_row + row
            pygame.draw.line(self.surface, shades[48 * row // rows], (left, y), (right, y))

    def paste(self, picture: pygame.Surface) -> None:
        """Centre a picture on the origin, upside down if the pen is."""
        if self.y_axis.imag < 0:
            picture = pygame.transform.flip(picture, True, True)
        corner = self.origin - complex(*picture.size) / 2
        self.surface.blit(picture, (round(corner.real), round(corner.imag)))

    def _pixels(self, shape: Outline | str) -> list[complex]:
        points = path(shape) if isinstance(shape, str) else shape
        origin, x_axis, y_axis = self.origin, self.x_axis, self.y_axis
        return [origin + x * x_axis + y * y_axis for x, y in points]

    def _disc(self, center: complex, radius: float, color: Rgb) -> None:
        pygame.draw.circle(self.surface, color, (round(center.real), round(center.imag)), radius)

    def _trace(self, points: list[complex], color: Rgb, width: float) -> None:
        pixels = width * self.unit
        if pixels < 4.5:
            line = [(p.real, p.imag) for p in points]
            pygame.draw.lines(self.surface, color, False, line, max(1, round(pixels)))
            return
        # pygame's own wide lines have gaps at the joints and thin out on diagonals.
        for start, end in pairwise(points):
            if start != end:
                side = (end - start) / abs(end - start) * 0.5j * (pixels - 1)
                corners = (start + side, end + side, end - side, start - side)
                pygame.draw.polygon(self.surface, color, [(p.real, p.imag) for p in corners])
        for point in points:
            self._disc(point, pixels / 2 - 0.5, color)
