"""The blank card: its size, its rounded corners and its shadow."""

from functools import lru_cache

import pygame

from pcgsl.views.window.art.palette import PAPER, WHITE
from pcgsl.views.window.art.pen import Pen

CARD_ASPECT = 1.4
_CORNER_SHARE = 0.075


def card_size(width: int) -> tuple[int, int]:
    width = max(1, width)
    return width, round(width * CARD_ASPECT)


def blank_card(width: int) -> Pen:
    """An enlarged card to draw on, 100 units by 140, with the origin at its centre."""
    width, height = card_size(width)
    enlargement = 6 if width < 56 else 4 if width < 130 else 3
    surface = pygame.Surface((width * enlargement, height * enlargement), depth=32)
    surface.fill(PAPER)
    return Pen.centered(surface, surface.width / 100)


def cut_out(pen: Pen, width: int) -> pygame.Surface:
    """The drawing at its true size. Corners are cut after shrinking, which leaves no fringe."""
    card = pygame.Surface(card_size(width), pygame.SRCALPHA)
    card.blit(pygame.transform.smoothscale(pen.surface, card.size))
    card.blit(_die(card.size), special_flags=pygame.BLEND_RGBA_MULT)
    return card


@lru_cache(maxsize=32)
def _die(size: tuple[int, int]) -> pygame.Surface:
    """Multiplied into a card, it rounds it and greys the rim that parts it from the next."""
    enlargement = 4
    rim = (168, 166, 164)
    die = pygame.Surface((size[0] * enlargement, size[1] * enlargement), pygame.SRCALPHA)
    die.fill((*rim, 0))
    radius = round(die.width * _CORNER_SHARE)
    pygame.draw.rect(die, rim, die.get_rect(), border_radius=radius)
    pygame.draw.rect(die, WHITE, die.get_rect().inflate(-6, -6), border_radius=max(0, radius - 3))
    return pygame.transform.smoothscale(die, size)


@lru_cache(maxsize=32)
def card_shadow(width: int) -> pygame.Surface:
    """A soft shadow, larger than the card, to be centred on it."""
    width, height = card_size(width)
    blur = max(2, round(width * 0.035))
    margin = 3 * blur
    shadow = pygame.Surface((width + 2 * margin, height + 2 * margin), pygame.SRCALPHA)
    body = (margin, margin + blur // 2, width, height)
    pygame.draw.rect(shadow, (0, 0, 0, 120), body, border_radius=round(width * _CORNER_SHARE))
    return pygame.transform.box_blur(pygame.transform.box_blur(shadow, blur), blur // 2)
