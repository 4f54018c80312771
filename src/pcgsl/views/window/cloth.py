"""The table itself: its rail, its felt, and what is printed on the felt."""

import math
import unicodedata
from functools import lru_cache

import pygame
from pygame import FRect, Surface

from pcgsl.table.screens import Layout
from pcgsl.views.window import art, lettering, theme
from pcgsl.views.window.canvas import Canvas, Point

_MARGIN = 10
_SQUARENESS: dict[Layout, float] = {"arc": 3.1, "ring": 4.2, "rows": 14}
_LEATHER, _SHEEN = (24, 15, 12), (88, 58, 42)
_PADDING, _RAIL = 20, 27


def arc_edge(area: FRect, x: float) -> float:
    """The height of an arc table's outer edge at `x`."""
    power = _SQUARENESS["arc"]
    across = min(1, abs(x - area.centerx) / (area.w / 2 - _MARGIN))
    return area.y + (area.h - _MARGIN) * math.pow(1 - math.pow(across, power), 1 / power)


def paint_cloth(canvas: Canvas, area: FRect, layout: Layout, motto: str, spot: FRect) -> None:
    target = canvas.pixel_rect(area)
    canvas.surface.blit(_table(target.size, canvas.scale, layout), target)
    if not motto:
        return
    if layout == "arc" and all(map(_stands_alone, motto)):
        ribbon = _ribbon(motto.upper(), canvas.pixels(spot.w), canvas.pixels(spot.h))
        canvas.picture(ribbon, (spot.centerx, spot.bottom - ribbon.height / canvas.scale / 2))
    else:
        canvas.text(motto, spot.center, 17, theme.PRINT, "serif", "center", spot.w, 12)


def _stands_alone(character: str) -> bool:
    """Only such letters can be set one at a time along a curve."""
    is_rightward = unicodedata.bidirectional(character) not in ("R", "AL")
    return is_rightward and not unicodedata.category(character).startswith("M")


def _outline(size: tuple[int, int], layout: Layout, inset: float) -> list[Point]:
    """A superellipse. An arc table is the lower half of one, cut off at the dealer's side."""
    width, height = size
    exponent = 2 / _SQUARENESS[layout]
    center_y = 0 if layout == "arc" else height / 2
    points = []
    for step in range(360):
        cos, sin = math.cos(math.radians(step)), math.sin(math.radians(step))
        x = math.copysign(abs(cos) ** exponent, cos) * (width / 2 - inset)
        y = math.copysign(abs(sin) ** exponent, sin) * (height - center_y - inset)
        points.append((width / 2 + x, center_y + y))
    return points


@lru_cache(maxsize=2)
def _table(size: tuple[int, int], scale: float, layout: Layout) -> Surface:
    zoom = 2  # Polygons have no smooth edges of their own.
    large = (size[0] * zoom, size[1] * zoom)
    frame = Surface(large, pygame.SRCALPHA)
    frame.fill(theme.ROOM)

    def ring(inset: float, color: theme.Color) -> None:
        pygame.draw.polygon(frame, color, _outline(large, layout, (_MARGIN + inset) * scale * zoom))

    for inset in range(_PADDING):
        ring(inset, theme.mix(_LEATHER, _SHEEN, math.sin(math.pi * inset / _PADDING) ** 1.5))
    ring(_PADDING, (112, 66, 32))
    ring(_RAIL - 2, (198, 158, 82))
    # The rail's shadow on the felt.
    for step in range(13):
        ring(_RAIL + 1.5 * step, (0, 0, 0, round(130 * (1 - step / 12) ** 2)))
    ring(_RAIL + 21, theme.faded(theme.PRINT, 44))
    ring(_RAIL + 22.5, theme.faded(theme.PRINT, 0))
    table = art.felt(size).copy()
    table.blit(pygame.transform.smoothscale(frame, size), (0, 0))
    return table


@lru_cache(maxsize=4)
def _ribbon(motto: str, width: int, height: int) -> Surface:
    """The motto on a curve between two lines, as a casino prints it."""
    zoom = 2
    width, height = width * zoom, height * zoom
    size, spacing = round(height * 0.52), 1.08
    room = round((width - height) / spacing)
    while size > height * 0.3 and lettering.width(motto, size, "serif") > room:
        size -= 1
    motto = lettering.shorten(motto, size, "serif", room)
    advances = [lettering.width(letter, size, "serif") * spacing for letter in motto]
    radius = width * 1.9
    half = (sum(advances) + height * 1.2) / radius / 2
    rise = radius * (1 - math.cos(half))
    ribbon = Surface((width + 2 * height, round(rise + height * 1.1)), pygame.SRCALPHA)
    ink = theme.faded(theme.PRINT, 255)
    ribbon.fill(theme.faded(ink, 0))

    def point(angle: float, outward: float) -> Point:
        reach = radius + outward
        y = ribbon.height - height * 0.55 - radius + reach * math.cos(angle)
        return ribbon.width / 2 + reach * math.sin(angle), y

    angles = [half * (step / 30 - 1) for step in range(61)]
    border = [point(each, -height / 2) for each in angles]
    border += [point(each, height / 2) for each in reversed(angles)]
    pygame.draw.polygon(ribbon, theme.faded(ink, 150), border, max(2, height // 24))
    along = -sum(advances) / 2
    for letter, advance in zip(motto, advances, strict=True):
        angle = (along + advance / 2) / radius
        glyph = lettering.render(letter, size, "serif", ink)
        drop = glyph.height / 2 - lettering.middle(size)
        turned = pygame.transform.rotozoom(glyph, math.degrees(angle), 1)
        ribbon.blit(turned, turned.get_rect(center=point(angle, drop)))
        along += advance
    ribbon.fill((255, 255, 255, 190), special_flags=pygame.BLEND_RGBA_MULT)
    return pygame.transform.smoothscale_by(ribbon, 1 / zoom)
