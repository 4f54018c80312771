"""The back of a card: a gold rosette on a crimson lattice."""

from functools import lru_cache

import pygame

from pcgsl.views.window.art.cardboard import blank_card, cut_out
from pcgsl.views.window.art.palette import GOLD, OLD_GOLD, PAPER, mix
from pcgsl.views.window.art.pen import Pen, arc, polar, rounded_box, star, symmetric

_CRIMSON = (150, 22, 42)
_WINE = (98, 12, 32)


@lru_cache(maxsize=32)
def card_back(width: int) -> pygame.Surface:
    pen = blank_card(width)
    pen.panel(91, 131, 4.5, _CRIMSON, _WINE)
    # A fine lattice would blur to a smudge on a small card.
    _lattice(pen, columns=8 if width >= 64 else 4)
    pen.stroke(rounded_box(84, 124, 2.5), GOLD, 0.9)
    pen.stroke(rounded_box(80, 120, 1), OLD_GOLD, 0.45)
    for side in pen.both_sides():
        for corner in side.both_ends():
            _fan(corner.at(-40, -60))
    _rosette(pen)
    return cut_out(pen, width)


def _lattice(pen: Pen, columns: int) -> None:
    across, down = 80 / columns, 120 / columns
    diamond = star(2, 1, 1)
    thread = mix(_CRIMSON, GOLD, 0.42)
    for row in range(columns):
        shade = mix(mix(_CRIMSON, _WINE, row / columns), (200, 50, 66), 0.25)
        for column in range(columns):
            cell = pen.at((column + 0.5) * across - 40, (row + 0.5) * down - 60)
            cell.fill([(x * across / 2, y * down / 2) for x, y in diamond], shade, thread)
            cell.fill([(x * across / 9, y * down / 9) for x, y in diamond], OLD_GOLD)


def _fan(pen: Pen) -> None:
    pen.fill([(0, 0), *arc(14, 0, 90)], _WINE, GOLD)
    for angle in range(15, 90, 15):
        pen.stroke([(0, 0), polar(11.5, angle)], OLD_GOLD, 0.6)
    pen.fill([(0, 0), *arc(5, 0, 90)], GOLD)


def _rosette(pen: Pen) -> None:
    for end in pen.both_ends():
        end.fill(symmetric("M 0 -45 Q 5 -31 18 -19 L 0 0"), _WINE, GOLD)
        end.at(0, -32).fill(star(2, 4, 2.4), GOLD)
    pen.dot(0, 0, 26, GOLD)
    pen.dot(0, 0, 25, _WINE)
    for angle in range(0, 360, 12):
        pen.dot(*polar(22.7, angle), 0.85, GOLD)
    pen.stroke(arc(20.3), OLD_GOLD, 0.6)
    petal = symmetric("M 0 -19 Q 8 -11 0 0")
    for offset, scale, color in ((22.5, 0.92, OLD_GOLD), (0, 1, GOLD), (22.5, 0.55, PAPER)):
        for angle in range(0, 360, 45):
            pen.at(0, 0, scale, angle + offset).fill(petal, color, _WINE)
    pen.dot(0, 0, 3, _CRIMSON, GOLD)
