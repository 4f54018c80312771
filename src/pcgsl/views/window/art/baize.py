"""The cloth on the table."""

import math
import random
from functools import lru_cache

import pygame

from pcgsl.views.window.art.palette import mix

_LIT = (22, 116, 72)
_SHADED = (2, 42, 30)
_TILE = 256


@lru_cache(maxsize=2)
def felt(size: tuple[int, int]) -> pygame.Surface:
    """Green baize under a lamp."""
    cloth = pygame.transform.smoothscale(_lamplight(), (max(1, size[0]), max(1, size[1])))
    for top in range(0, cloth.height, _TILE):
        for left in range(0, cloth.width, _TILE):
            cloth.blit(_grain(), (left, top), special_flags=pygame.BLEND_RGB_ADD)
    return cloth


@lru_cache(maxsize=1)
def _lamplight() -> pygame.Surface:
    side = 40
    light = pygame.Surface((side, side), depth=32)
    for y in range(side):
        for x in range(side):
            distance = math.hypot(x / (side - 1) - 0.5, y / (side - 1) - 0.46)
            light.set_at((x, y), mix(_LIT, _SHADED, 1 - math.exp(-4.4 * distance**2.3)))
    return light


@lru_cache(maxsize=1)
def _grain() -> pygame.Surface:
    """Noise to add to the cloth. It also hides the bands in the lighting."""
    noise = random.Random(0).randbytes(_TILE * _TILE)
    specks = pygame.image.frombytes(noise, (_TILE, _TILE), "P")
    specks.set_palette([(level // 40, level // 23, level // 30) for level in range(256)])
    grain = pygame.Surface(specks.size, depth=32)
    grain.blit(specks)
    return grain
