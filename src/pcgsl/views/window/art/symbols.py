"""Suits and other signs, as shapes: the bundled font has none of them."""

from collections.abc import Mapping
from functools import lru_cache

import pygame
from pygame.typing import ColorLike

from pcgsl.views.window.art.palette import Rgb
from pcgsl.views.window.art.pen import Outline, Pen, arc, path, rounded_box, star, symmetric

SUIT_SYMBOLS = frozenset("♥♠♦♣")

_STEM = symmetric("M 0 5 L 3 5 C 3 30 8 42 19 50 L 0 50")
_ARROW = path("M -42 -33 L 12 -33 12 -50 48 -24 12 2 12 -15 -42 -15")


def _leaf(x: float, y: float) -> Outline:
    return [(x + dx, y + dy) for dx, dy in arc(22.5)]


# Each fills a box 100 units high about the origin.
_SHAPES: Mapping[str, tuple[Outline, ...]] = {
    "♥": (symmetric("M 0 -24 C 4 -40 13 -47 24 -47 C 38 -47 47 -36 47 -21 C 47 4 16 22 0 49"),),
    "♠": (
        symmetric("M 0 -50 C 14 -27 44 -13 44 10 C 44 24 35 32 24 32 C 13 32 4 25 0 12"),
        _STEM,
    ),
    "♦": (symmetric("M 0 -50 Q 17 -22 39 0 Q 17 22 0 50"),),
    "♣": (
        _leaf(0, -27),
        _leaf(-26, 11),
        _leaf(26, 11),
        symmetric("M 0 -20 L 11 -12 Q 4 -1 16 -6 L 14 16 0 12"),
        _STEM,
    ),
    "⊘": ([*arc(48), *arc(33, 360, 0)], path("M -33 23 L 23 -33 33 -23 -23 33")),
    "⇄": (_ARROW, [(-x, -y) for x, y in _ARROW]),
    "★": ([(x, y + 5) for x, y in star(5, 52, 22)],),
    "●": (arc(44),),
    "■": (rounded_box(80, 80, 6),),
    "▲": (path("M 0 -44 L 48 40 -48 40"),),
    "◆": (star(2, 48, 48),),
}


def has_shape(symbol: str) -> bool:
    return symbol in _SHAPES


def draw_symbol(pen: Pen, symbol: str, size: float, color: Rgb) -> None:
    scaled = pen.at(0, 0, size / 100)
    for outline in _SHAPES[symbol]:
        scaled.fill(outline, color)


def suit_symbol(symbol: str, size: int, color: ColorLike) -> pygame.Surface | None:
    """The symbol in a square `size` pixels wide, or None if it has no shape here."""
    symbol = symbol.rstrip("\ufe0e\ufe0f")
    if not has_shape(symbol):
        return None
    ink = pygame.Color(color)
    return _rendered(symbol, max(1, size), (ink.r, ink.g, ink.b))


@lru_cache(maxsize=256)
def _rendered(symbol: str, size: int, color: Rgb) -> pygame.Surface:
    large = pygame.Surface((4 * size, 4 * size), pygame.SRCALPHA)
    large.fill((*color, 0))  # Shrinking blends in the clear pixels' colour too.
    draw_symbol(Pen.centered(large, large.width), symbol, 0.98, color)
    return pygame.transform.smoothscale(large, (size, size))
