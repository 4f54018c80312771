"""An amount as stacks of casino chips, seen at a slant."""

import math
from functools import lru_cache
from typing import NamedTuple

import pygame

from pcgsl.views.window.art.palette import BLACK, BLUE, GOLD, NAVY, PAPER, RED, WHITE, Rgb, mix
from pcgsl.views.window.art.pen import Pen, arc, star


class Chip(NamedTuple):
    value: float
    body: Rgb
    spots: Rgb


class Stack(NamedTuple):
    chip: Chip
    height: int


_CHIPS = (
    Chip(1_000_000, GOLD, BLACK),
    Chip(100_000, NAVY, GOLD),
    Chip(25_000, (70, 178, 204), PAPER),
    Chip(5_000, (140, 84, 48), PAPER),
    Chip(1_000, (244, 152, 28), PAPER),
    Chip(500, (118, 58, 170), PAPER),
    Chip(100, (42, 44, 54), PAPER),
    Chip(25, (20, 158, 80), PAPER),
    Chip(5, RED, PAPER),
    Chip(1, (240, 238, 230), BLUE),
    Chip(0.5, (238, 140, 170), PAPER),
)
_TALLEST = 8
_SLANT = 0.58  # A chip's face is this high for its width.
_THICKNESS = 0.115  # This and the places are in diameters.
_PLACES = (
    ((0.0, 0.0),),
    ((0.0, 0.0), (1.0, 0.12)),
    ((0.5, 0.0), (0.0, 0.48), (1.02, 0.48)),
    ((0.5, 0.0), (1.5, 0.0), (0.0, 0.48), (1.0, 0.48)),
    ((0.5, 0.0), (1.5, 0.0), (0.0, 0.48), (1.0, 0.48), (1.96, 0.48)),
)
_MARGIN = 0.05


def stacks_for(units: float) -> tuple[Stack, ...]:
    """The fewest chips for the amount, dearest first, less those that there is no room for."""
    if units == 0 or math.isnan(units):
        return ()
    left = max(_CHIPS[-1].value, min(abs(units), _CHIPS[0].value * _TALLEST))
    stacks = []
    for chip in _CHIPS:
        count, left = divmod(left, chip.value)
        if count:
            stacks.append(Stack(chip, min(int(count), _TALLEST)))
    return tuple(stacks[: len(_PLACES)])


def chips(units: float, diameter: int) -> pygame.Surface:
    """At most about 3 diameters wide and 2 high. A debt is drawn by its size, and 0 as nothing."""
    stacks = stacks_for(units)
    return _pile(stacks, max(2, diameter)) if stacks else pygame.Surface((1, 1), pygame.SRCALPHA)


@lru_cache(maxsize=128)
def _pile(stacks: tuple[Stack, ...], diameter: int) -> pygame.Surface:
    # The tallest stand at the back, where they hide nothing.
    tallest_first = sorted(stacks, key=lambda stack: -stack.height)
    placed = list(zip(tallest_first, _PLACES[len(stacks) - 1], strict=True))
    top = min(y - stack.height * _THICKNESS for stack, (_, y) in placed)
    width = max(x for _, (x, _) in placed) + 1 + 2 * _MARGIN
    height = max(y for _, (_, y) in placed) - top + _SLANT + 1.5 * _MARGIN
    size = math.ceil(width * diameter), math.ceil(height * diameter)
    large = pygame.Surface((4 * size[0], 4 * size[1]), pygame.SRCALPHA)
    unit = 4 * diameter
    pen = Pen(large, 0, unit, unit * 1j).at(0.5 + _MARGIN, _SLANT / 2 - top + 0.01)
    for spread, opacity in ((0.55, 30), (0.525, 70)):
        for _, (x, y) in placed:
            center = pen.at(x, y + 0.03).origin
            shadow = pygame.Rect(0, 0, 2 * spread * unit, 2 * spread * _SLANT * unit)
            shadow.center = round(center.real), round(center.imag)
            pygame.draw.ellipse(large, (0, 0, 0, opacity), shadow)
    for index, (stack, (x, y)) in enumerate(placed):
        for level in range(stack.height):
            # No hand stacks chips quite straight, or with their spots in line.
            nudge = 0.016 * math.sin(2.4 * level + index)
            face = pen.at(x + nudge, y - (level + 1) * _THICKNESS, 0.01).stretched(1, _SLANT)
            turn = (23 * level + 17 * index) % 60
            _draw_edge(face, stack.chip, turn)
            if level == stack.height - 1:
                _draw_face(face, stack.chip, turn)
    return pygame.transform.smoothscale(large, size)


def _draw_edge(pen: Pen, chip: Chip, turn: int) -> None:
    drop = 100 * _THICKNESS / _SLANT
    pen.fill(arc(49), chip.body)
    for start in range(turn - 60, 180, 10):
        if start > -10:
            rim = arc(49, max(0, start), min(180, start + 10))
            color = chip.spots if (start - turn) % 60 < 20 else chip.body
            shade = 0.52 - 0.42 * math.sin(math.radians(max(0, start - 20)))  # Lit from the left.
            pen.fill([*rim, *((x, y + drop) for x, y in reversed(rim))], mix(color, BLACK, shade))
    pen.at(0, drop).stroke(arc(48.5, 0, 180), mix(chip.body, (0, 0, 0), 0.62), 1.8)


def _draw_face(pen: Pen, chip: Chip, turn: int) -> None:
    pen.fill(arc(49), chip.body)
    for start in range(turn, turn + 360, 60):
        pen.fill([*arc(49, start, start + 20), *arc(37, start + 20, start)], chip.spots)
    pen.stroke(arc(48.5, 10, 170), mix(chip.body, WHITE, 0.4), 1.2)
    pen.fill(arc(30), chip.spots)
    pen.fill(arc(26.5), mix(chip.body, BLACK, 0.14))
    pen.fill(star(4, 19, 6.5), chip.spots)
