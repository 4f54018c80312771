"""The French-suited pack: corner indices, pips, aces and the joker."""

from collections.abc import Mapping
from dataclasses import dataclass

from pcgsl.views.window.art.courts import COURT_NAMES, draw_court, draw_jester
from pcgsl.views.window.art.lettering import draw_label
from pcgsl.views.window.art.palette import GOLD, OLD_GOLD, PAPER, RED, Rgb
from pcgsl.views.window.art.pen import Pen, Point, arc, polar, star, symmetric
from pcgsl.views.window.art.symbols import draw_symbol


def _pairs(*rows: float) -> tuple[Point, ...]:
    return tuple((x, y) for y in rows for x in (-15.5, 15.5))


_PIPS: Mapping[str, tuple[Point, ...]] = {
    "2": ((0, -44), (0, 44)),
    "3": ((0, -44), (0, 0), (0, 44)),
    "4": _pairs(-44, 44),
    "5": (*_pairs(-44, 44), (0, 0)),
    "6": _pairs(-44, 0, 44),
    "7": (*_pairs(-44, 0, 44), (0, -22)),
    "8": (*_pairs(-44, 0, 44), (0, -22), (0, 22)),
    "9": (*_pairs(-45, -15, 15, 45), (0, 0)),
    "10": (*_pairs(-45, -15, 15, 45), (0, -30), (0, 30)),
}


@dataclass(frozen=True)
class FrenchCard:
    name: str
    rank: str
    suit: str
    ink: Rgb

    def draw(self, pen: Pen) -> None:
        if self.name in COURT_NAMES:
            draw_court(pen, self.name, self.suit, self.ink)
        elif self.name == "Ace" and self.suit == "♠":
            self._draw_ace_of_spades(pen)
        elif self.name == "Ace":
            draw_symbol(pen, self.suit, 50, self.ink)
        elif self.rank in _PIPS:
            pips = _PIPS[self.rank]
            for x, y in pips:
                pip = pen.at(x, y, turn=180 if y > 0 else 0)
                draw_symbol(pip, self.suit, 19 if len(pips) > 6 else 22, self.ink)
        else:
            pen.stroke(arc(33), OLD_GOLD, 0.8)
            draw_label(pen.at(0, -11), self.rank, 38, 22, self.ink)
            draw_symbol(pen.at(0, 16), self.suit, 22, self.ink)
        for end in pen.both_ends():
            draw_label(end.at(-36.5, -55), self.rank, 19, 18, self.ink)
            draw_symbol(end.at(-37, -34.5), self.suit, 15, self.ink)
            if self.rank not in _PIPS:  # No pip gives the suit away when only the top shows.
                draw_symbol(end.at(34.5, -55), self.suit, 13, self.ink)

    def _draw_ace_of_spades(self, pen: Pen) -> None:
        for step in range(72):
            reach = 38 if step % 2 else 42
            pen.stroke([polar(33, 5 * step), polar(reach, 5 * step)], GOLD, 0.6)
        for end in pen.both_ends():
            end.at(0, -51).fill(star(4, 6, 1.8), OLD_GOLD)
        spade = pen.at(0, -2)
        draw_symbol(spade, "♠", 76, PAPER)
        draw_symbol(spade, "♠", 70, self.ink)
        inlay = symmetric("M 0 -29.5 C 10 -16 27.8 -7 27.8 7 C 27.8 15 23 19.4 17 19.4 Q 7 19 0 7")
        spade.stroke(inlay, GOLD, 0.8)
        spade.fill(symmetric("M 0 -20 C 7 -11 4 -5 0 4"), GOLD)
        for side in spade.both_sides():
            side.stroke("M 0 5 C 6 -8 22 -5 22 7 C 22 16 11 16 11 9 C 11 4 17 4 17 8", GOLD, 0.9)
            side.fill("M 3 -3 Q 5 -11 11 -11 Q 10 -5 3 -3", GOLD)
            side.dot(16.2, 8.6, 1.4, GOLD)
        spade.dot(0, 5, 2.2, RED, GOLD)


@dataclass(frozen=True)
class JokerCard:
    def draw(self, pen: Pen) -> None:
        draw_jester(pen)
        for end in pen.both_ends():
            draw_symbol(end.at(-39, -58), "★", 15, RED)
            for row, letter in enumerate("JOKER"):
                draw_label(end.at(-39.5, -43 + 10.5 * row), letter, 11, 8.4, RED)
