"""Words and signs fitted to a space on a card, in pygame's bundled font."""

from functools import lru_cache

import pygame

from pcgsl.views.window.art.palette import Rgb
from pcgsl.views.window.art.pen import Pen
from pcgsl.views.window.art.symbols import draw_symbol, has_shape

_CAPITAL_SHARE = 0.5  # A capital's height, as a share of the size asked of the font.
_NARROWEST = 0.66  # Letters are condensed this far before they are made smaller.
_LONGEST_TEXT = 300
_NONCHARACTER = "\uffff"


def _font(capital_height: float) -> pygame.font.Font:
    """Not cached, since a font does not survive `pygame.quit`."""
    if not pygame.font.get_init():
        pygame.font.init()
    return pygame.font.Font(None, max(4, round(capital_height / _CAPITAL_SHARE)))


@lru_cache(maxsize=1024)
def _has_glyph(character: str) -> bool:
    font = _font(100)
    return character.isprintable() and font.metrics(character) != font.metrics(_NONCHARACTER)


def legible(text: str) -> str:
    """The text on one line, of bounded length, without what would print as empty boxes."""
    text = " ".join(text[:_LONGEST_TEXT].split())
    return " ".join("".join(filter(_has_glyph, text)).split())


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def draw_label(pen: Pen, text: str, width: float, height: float, color: Rgb) -> None:
    """Centre a sign, or a line with capitals `height` high, in at most `width`."""
    if has_shape(text):
        draw_symbol(pen, text, min(width, height * 1.12), color)
    elif text:
        pen.paste(_line(text, max(1, round(width * pen.unit)), round(height * pen.unit), color))


@lru_cache(maxsize=128)
def _line(text: str, width: int, height: int, color: Rgb) -> pygame.Surface:
    font = _font(height)
    natural_width = font.size(text)[0]
    if natural_width * _NARROWEST > width:
        font = _font(height * width / (natural_width * _NARROWEST))
    line = font.render(text, True, color) if font.size(text)[0] else pygame.Surface((0, 0))
    inked = line.get_bounding_rect()
    # Centre on the capitals, so that Q's tail does not lift it above its neighbours.
    middle = font.render("H", True, color).get_bounding_rect().centery
    reach = max(middle, line.height - middle)
    centered = pygame.Surface((inked.width, 2 * reach), pygame.SRCALPHA)
    centered.fill((*color, 0))
    centered.blit(line, (-inked.left, reach - middle))
    if centered.width > width:
        return pygame.transform.smoothscale(centered, (width, centered.height))
    return centered


def draw_paragraph(pen: Pen, text: str, width: float, height: float, color: Rgb) -> None:
    """Centre wrapped text in a box, as large as fits, and cut short if nothing does."""
    for capital_height in (7, 6.2, 5.4, 4.7):
        font = _font(capital_height * pen.unit)
        leading = capital_height * 1.62
        lines, room = _wrapped(text, font, width * pen.unit), int(height / leading)
        if len(lines) <= room and all(font.size(w)[0] <= width * pen.unit for w in text.split()):
            break
    if len(lines) > room:
        lines = [*lines[: room - 1], lines[room - 1][:-2].rstrip() + "…"]
    for row, line in enumerate(lines):
        if font.size(line)[0]:
            pen.at(0, (row - (len(lines) - 1) / 2) * leading).paste(font.render(line, True, color))


def _wrapped(text: str, font: pygame.font.Font, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.size(f"{lines[-1]} {word}")[0] <= width:
            lines[-1] += f" {word}"
        elif font.size(word)[0] <= width:
            lines.append(word)
        else:
            lines.append(word[0])
            for letter in word[1:]:
                if font.size(lines[-1] + letter)[0] > width:
                    lines.append("")
                lines[-1] += letter
    return lines
