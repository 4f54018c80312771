"""Drawing in units that grow and shrink with the window."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

import pygame
from pygame import FRect, Surface

from pcgsl.views.window import lettering, theme
from pcgsl.views.window.lettering import Face
from pcgsl.views.window.theme import Color

Point = tuple[float, float]
Align = Literal["left", "center", "right"]

DESIGN_SIZE = (1280, 800)  # Here a unit is a pixel.
_SHARES: dict[Align, float] = {"left": 0, "center": 0.5, "right": 1}


def around(center: Point, width: float, height: float) -> FRect:
    return FRect(center[0] - width / 2, center[1] - height / 2, width, height)


class Canvas:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        width, height = surface.get_size()
        scale = max(0.1, min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1]))
        # A small window gives up room sooner than it gives up legible text.
        self.scale: float = scale if scale >= 1 else scale**0.56
        self.area = FRect(0, 0, width / self.scale, height / self.scale)

    def pixels(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def pixel_rect(self, rect: FRect) -> pygame.Rect:
        left, top = round(rect.x * self.scale), round(rect.y * self.scale)
        return pygame.Rect(left, top, self.pixels(rect.w), self.pixels(rect.h))

    @contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.pixel_rect(rect).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def picture(self, picture: Surface, center: Point) -> None:
        x = center[0] * self.scale - picture.get_width() / 2
        y = center[1] * self.scale - picture.get_height() / 2
        self.surface.blit(picture, (round(x), round(y)))

    def fill(self, rect: FRect, color: Color) -> None:
        self.surface.fill(color, self.pixel_rect(rect))

    def box(
        self,
        rect: FRect,
        fill: Color | None,
        radius: float = 8,
        edge: Color | None = None,
        thickness: float = 1,
    ) -> None:
        target = self.pixel_rect(rect)
        shape = _box(target.size, fill, round(radius * self.scale), edge, self.pixels(thickness))
        self.surface.blit(shape, target)

    def glow(self, rect: FRect, color: Color, radius: float = 8, reach: float = 12) -> None:
        """A soft halo, or in black a shadow."""
        target, margin = self.pixel_rect(rect), self.pixels(reach)
        halo = _halo(target.size, color, self.pixels(radius), margin)
        self.surface.blit(halo, (target.x - margin, target.y - margin))

    def lines(self, points: Sequence[Point], color: Color, thickness: float = 1) -> None:
        for shift in range(count := self.pixels(thickness)):
            offset = shift - (count - 1) / 2
            for dx, dy in {(offset, 0.0), (0.0, offset)}:
                moved = [(x * self.scale + dx, y * self.scale + dy) for x, y in points]
                pygame.draw.aalines(self.surface, color, False, moved)

    def chevron(self, center: Point, direction: int, color: Color, size: float = 5) -> None:
        x, y = center
        reach = direction * size / 2
        self.lines([(x - reach, y - size), (x + reach, y), (x - reach, y + size)], color, 2)

    def measure(self, text: str, size: float, face: Face = "plain") -> float:
        return lettering.width(text, self.pixels(size), face) / self.scale

    def wrap(self, text: str, size: float, room: float, face: Face = "plain") -> tuple[str, ...]:
        return lettering.wrap(text, self.pixels(size), face, self.pixels(room))

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        color: Color = theme.TEXT,
        face: Face = "plain",
        align: Align = "left",
        room: float | None = None,
        smallest: float | None = None,
    ) -> float:
        """Draw a line with its middle at the height of `at`, and give its width.

        To fit its `room` it shrinks as far as `smallest`, and is then cut short.
        """
        if not text:
            return 0
        points = self.pixels(size)
        if room is not None:
            limit = self.pixels(room) + 1
            least = self.pixels(smallest or size)
            while points > least and lettering.width(text, points, face) > limit:
                points -= 1
            text = lettering.shorten(text, points, face, limit)
        width = lettering.width(text, points, face)
        x = round(at[0] * self.scale - width * _SHARES[align])
        y = round(at[1] * self.scale) - lettering.middle(points)
        self.surface.blit(lettering.render(text, points, face, color), (x, y))
        return width / self.scale

    def pill(
        self,
        text: str,
        center: Point,
        size: float,
        fill: Color,
        color: Color,
        room: float,
        edge: Color | None = None,
    ) -> None:
        height = round(size * 1.6)
        width = max(height, min(room, self.measure(text, size, "bold") + size * 1.2))
        self.box(around(center, width, height), fill, height / 2, edge)
        self.text(text, center, size, color, "bold", "center", width - size * 0.6, size * 0.7)


@lru_cache(maxsize=256)
def _box(
    size: tuple[int, int], fill: Color | None, radius: int, edge: Color | None, thickness: int
) -> Surface:
    """pygame's rounded corners are jagged, so they are drawn large and scaled down."""
    zoom = 4 if size[0] * size[1] < 60_000 else 2
    large = Surface((size[0] * zoom, size[1] * zoom), pygame.SRCALPHA)
    large.fill(theme.faded(edge or fill or theme.ROOM, 0))
    whole = large.get_rect()
    pygame.draw.rect(large, edge or fill or theme.ROOM, whole, border_radius=radius * zoom)
    if edge:
        inner = whole.inflate(-2 * thickness * zoom, -2 * thickness * zoom)
        rounding = max(0, radius - thickness) * zoom
        pygame.draw.rect(large, fill or theme.faded(edge, 0), inner, border_radius=rounding)
    return pygame.transform.smoothscale(large, size)


@lru_cache(maxsize=64)
def _halo(size: tuple[int, int], color: Color, radius: int, margin: int) -> Surface:
    halo = Surface((size[0] + 2 * margin, size[1] + 2 * margin), pygame.SRCALPHA)
    strength = color[3] if len(color) == 4 else 255
    for step in range(margin + 1):
        ring = halo.get_rect().inflate(-2 * step, -2 * step)
        shade = theme.faded(color, round(strength * (step / margin) ** 2.4))
        pygame.draw.rect(halo, shade, ring, border_radius=radius + margin - step)
    return halo
