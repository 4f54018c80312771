"""The inks, and the colours that games name."""

import zlib

import pygame

Rgb = tuple[int, int, int]

WHITE: Rgb = (255, 255, 255)
PAPER: Rgb = (255, 253, 248)
BLACK: Rgb = (27, 29, 38)
RED: Rgb = (204, 28, 46)
YELLOW: Rgb = (247, 190, 22)
GREEN: Rgb = (36, 156, 76)
BLUE: Rgb = (22, 106, 204)
NAVY: Rgb = (30, 52, 108)
GOLD: Rgb = (232, 184, 78)
OLD_GOLD: Rgb = (176, 128, 44)

# The screen's pure primaries glare, so the common names get a printer's inks.
_INKS = {"red": RED, "yellow": YELLOW, "green": GREEN, "blue": BLUE, "black": BLACK}
_SPARE_INKS = ((0, 128, 132), (122, 66, 168), (214, 104, 24), (176, 48, 112), (84, 104, 132))


def mix(color: Rgb, other: Rgb, share: float) -> Rgb:
    """`color` moved `share` of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def is_light(color: Rgb) -> bool:
    return 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2] > 165


def on_paper(color: Rgb) -> Rgb:
    """The colour, darkened if it could not be read on white."""
    while is_light(color):
        color = mix(color, BLACK, 0.18)
    return color


def named_color(name: str) -> Rgb:
    """A CSS name or #hex. Any other word gets a spare ink, the same one every time."""
    name = name.strip().lower()
    if name in _INKS:
        return _INKS[name]
    if name.startswith("#") and len(name) in (4, 5):
        name = "#" + "".join(digit * 2 for digit in name[1:])
    try:
        color = pygame.Color(name)
    except ValueError:
        return _SPARE_INKS[zlib.crc32(name.encode(errors="replace")) % len(_SPARE_INKS)]
    return color.r, color.g, color.b
