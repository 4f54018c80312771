"""The double-headed Jack, Queen and King, and the jester."""

from collections.abc import Callable, Mapping

from pcgsl.views.window.art import heads
from pcgsl.views.window.art.heads import LINE, SKIN, Livery
from pcgsl.views.window.art.palette import BLACK, GOLD, NAVY, OLD_GOLD, PAPER, RED, WHITE, Rgb, mix
from pcgsl.views.window.art.pen import Pen, arc, path, polar, rounded_box, star, symmetric
from pcgsl.views.window.art.symbols import draw_symbol

_STEEL: Rgb = (214, 222, 232)
_LEAF: Rgb = (48, 132, 84)
_LIVERIES: Mapping[str, Livery] = {
    "♥": Livery((196, 30, 50), NAVY, hair=(206, 142, 52), beard=(240, 236, 228)),
    "♠": Livery((36, 62, 132), (176, 32, 52), hair=(54, 44, 60), beard=(200, 204, 214)),
    "♦": Livery((218, 72, 36), (16, 104, 120), hair=(142, 62, 34), beard=(196, 124, 58)),
    "♣": Livery((20, 104, 80), (104, 42, 108), hair=(104, 66, 42), beard=(140, 98, 66)),
}
_MOTLEY = Livery(RED, (84, 52, 150), hair=GOLD, beard=GOLD)

# Half of the frame, which steps round the corner index.
_FRAME = path(
    "M -44 0 L -44 -19 Q -44 -22 -41 -22 L -32 -22 Q -24 -22 -24 -30 L -24 -61 Q -24 -64 -21 -64"
    "L 41 -64 Q 44 -64 44 -61 L 44 0"
)
_SHOULDERS = symmetric("M 0 -23 L 9 -23 C 20 -21 33 -19 37 0")


def draw_court(pen: Pen, name: str, suit: str, ink: Rgb) -> None:
    livery = _LIVERIES[suit]
    backdrop = (251, 241, 216)
    for end in pen.both_ends():
        end.fill(_FRAME, backdrop)
        end.stroke(_FRAME, OLD_GOLD, 0.8)
        end.dot(0, -37, 21.5, mix(backdrop, GOLD, 0.36))
    for end in pen.both_ends():
        _FIGURES[name](end, suit, livery)
    _belt(pen, suit, ink)


def _king(pen: Pen, suit: str, livery: Livery) -> None:
    _robe(pen, livery)
    pen.fill(symmetric("M 0 -22 L 12 -22 9 0 0 0"), livery.lining)
    for side in pen.both_sides():
        side.fill("M 7 -25 Q 17 -25 24 -19.5 Q 17 -11 16 0 L 7.5 0 Q 9 -12 7 -25", PAPER, LINE)
        for x, y in ((18.5, -18.5), (12, -15), (14, -10), (11, -6)):
            side.at(x, y).fill(symmetric("M 0 -1.6 L 0.8 1 0 1.6"), BLACK)
    heads.king_head(_head(pen, suit), livery)
    grip = pen.at(27.5, -11, 0.96)
    if suit in "♥♠":
        _sword(grip)
    else:
        _sceptre(grip, livery)
    _hand(grip)


def _queen(pen: Pen, suit: str, livery: Livery) -> None:
    collar = pen.at(0, -19)
    collar.fill([(0, 0), *arc(22, 185, 355)], PAPER, OLD_GOLD)
    for angle in range(190, 360, 10):
        collar.stroke([(0, 0), polar(21, angle)], GOLD, 0.45)
        collar.dot(*polar(22, angle), 1, GOLD)
    _robe(pen.stretched(0.95, 0.93), livery)
    heads.queen_hair(_head(pen, suit), livery)
    pen.fill(symmetric("M 0 -21 L 13 -20.5 Q 13 -8 8 0 L 0 0"), livery.lining, LINE)
    neckline = "M 10.5 -20.5 Q 9 -12.5 0 -11"
    pen.fill(symmetric(f"M 0 -30 L 3.6 -30 Q 3 -22 10.5 -20.5 {neckline}"), SKIN, LINE)
    for side in pen.both_sides():
        side.stroke(neckline, GOLD, 1.5)
        side.stroke("M 13 -20.5 Q 13 -8 8 0", GOLD, 1.2)
    for angle in range(10, 180, 20):
        x, y = polar(5.2, angle)
        pen.dot(x, y - 23, 0.65, WHITE, OLD_GOLD)
    pen.dot(0, -16.3, 1.3, livery.robe, OLD_GOLD)
    heads.queen_head(_head(pen, suit), livery)
    grip = pen.at(27, -11, turn=8)
    _flower(grip, livery)
    _hand(grip.at(0, 0, 0.85))


def _jack(pen: Pen, suit: str, livery: Livery) -> None:
    pen.fill(_SHOULDERS, livery.lining, LINE)
    for side in pen.both_sides():
        for slash in ("M 20 -18.5 Q 25 -11 25 -1", "M 26 -15.5 Q 31 -10 31.5 -1"):
            side.stroke(slash, GOLD, 1.5)
        side.fill("M 0 -23 L 9 -23 18 -21.3 Q 20 -10 16 0 L 0 0", livery.robe, LINE)
        side.stroke("M 17 -21 Q 19 -10 15 0", GOLD, 1.5)
        for y in (-16, -12, -8):
            side.stroke([(0, y + 2), (10, y - 1)], GOLD, 0.8)
            side.dot(10, y - 1, 1, GOLD)
    pen.fill(symmetric("M 0 -30 L 4.4 -30 4.6 -22 0 -18"), SKIN, LINE)
    for side in pen.both_sides():
        side.fill("M 0 -20 L 5 -25.5 12 -22.5 6.5 -16.5", PAPER, LINE)
    heads.jack_head(_head(pen, suit), livery)
    grip = pen.at(26.5, -11, 0.93)
    _halberd(grip, livery)
    _hand(grip)


_FIGURES: Mapping[str, Callable[[Pen, str, Livery], None]] = {
    "Jack": _jack,
    "Queen": _queen,
    "King": _king,
}
COURT_NAMES = frozenset(_FIGURES)


def _head(pen: Pen, suit: str) -> Pen:
    """Half of the suits look the other way."""
    return pen.at(0, -38).stretched(1.04 if suit in "♥♣" else -1.04, 1.04)


def _robe(pen: Pen, livery: Livery) -> None:
    pen.fill(_SHOULDERS, livery.robe, LINE)
    for side in pen.both_sides():
        side.fill("M 29 -14.5 Q 35 -9 36.6 0 L 31 0 Q 31 -8 29 -14.5", mix(livery.robe, BLACK, 0.3))
        for x, y in ((21, -7), (25.5, -12.5), (28, -6)):
            side.at(x, y).fill(star(4, 2.3, 0.8), GOLD)


def _belt(pen: Pen, suit: str, ink: Rgb) -> None:
    """It hides the seam between the two halves."""
    pen.fill(rounded_box(77, 5.6, 2), GOLD, LINE)
    for side in pen.both_sides():
        for x in range(11, 37, 6):
            side.at(x, 0).fill(star(2, 1.6, 2.2), LINE)
    pen.dot(0, 0, 6.6, GOLD, LINE)
    pen.dot(0, 0, 5.2, PAPER)
    draw_symbol(pen, suit, 7.2, ink)


def _hand(pen: Pen) -> None:
    pen.fill("M -3 2 L 3.6 2 5 7 -4.4 7", PAPER, LINE)
    pen.fill(rounded_box(7, 6.6, 2.4), SKIN, LINE)
    for y in (-1.1, 1.1):
        pen.stroke([(-3.2, y), (0.8, y)], mix(SKIN, LINE, 0.55), 0.4)


def _sword(pen: Pen) -> None:
    pen.fill(symmetric("M 0 -39 L 2.5 -33 2.5 -5 0 -5"), _STEEL, LINE)
    pen.fill("M 0 -38 L 2.1 -33 2.1 -5 0 -5", mix(_STEEL, NAVY, 0.3))
    pen.fill(symmetric("M 0 -6.6 Q 4 -5.4 7 -7 L 7 -4.6 Q 4 -3 0 -3.4"), GOLD, LINE)
    for side in pen.both_sides():
        side.dot(7, -5.8, 1.3, GOLD, LINE)


def _sceptre(pen: Pen, livery: Livery) -> None:
    pen.fill(symmetric("M 0 -24 L 1.2 -24 1.2 0 0 0"), GOLD, LINE)
    pen.at(0, -31).fill(star(4, 4, 1.4), GOLD, LINE)
    pen.dot(0, -24, 4, GOLD, LINE)
    pen.dot(0, -24, 2.2, livery.lining)
    for y in (-18.5, -10):
        pen.at(0, y).fill(rounded_box(4.6, 1.8, 0.8), GOLD, LINE)


def _halberd(pen: Pen, livery: Livery) -> None:
    pen.fill(symmetric("M 0 -30 L 1 -30 1 0 0 0"), (150, 98, 54), LINE)
    pen.fill(symmetric("M 0 -40 L 2 -32 0.8 -28 0 -28"), _STEEL, LINE)
    pen.fill("M 0 -25 Q 4 -25 6 -29.5 Q 12 -22.5 6 -15.5 Q 4 -20 0 -20 L -5.5 -22.5", _STEEL, LINE)
    pen.at(0, -22.5).fill(rounded_box(3, 8, 1), GOLD, LINE)
    pen.fill(symmetric("M 0 -18 L 1.2 -18 2.6 -12 0 -12"), livery.robe, LINE)


def _flower(pen: Pen, livery: Livery) -> None:
    pen.stroke("M 0 0 Q -1.4 -12 0 -24", _LEAF, 1.1)
    pen.fill("M -0.5 -9 Q 1 -16 7 -16 Q 6 -10 -0.5 -9", _LEAF, LINE)
    bloom = pen.at(0, -26)
    petal = symmetric("M 0 -6.2 C 5 -8.4 5.4 -2.4 0 0")
    for scale, offset, color in ((1, 0, livery.robe), (0.58, 36, PAPER)):
        for angle in range(offset, 360, 72):
            bloom.at(0, 0, scale, angle).fill(petal, color, LINE)
    bloom.dot(0, 0, 1.5, GOLD, LINE)


def draw_jester(pen: Pen) -> None:
    pen.stretched(1, 1.4).fill(star(24, 34, 30.5), mix(PAPER, GOLD, 0.34))
    figure = pen.at(0, -1, 1.42)
    for index, angle in enumerate((-62, 62, -31, 31, 0)):
        point = figure.at(0, 7, turn=angle)
        color = (_MOTLEY.robe, _MOTLEY.lining, _MOTLEY.robe)[index // 2]
        point.fill(symmetric("M 0 0 L 5 10 Q 2.5 14 0 20"), color, LINE)
        point.dot(0, 20.6, 1.6, GOLD, LINE)
    heads.jester_head(figure, _MOTLEY)
    for end in pen.both_ends():
        for x, size in ((-11, 2.8), (0, 4.6), (11, 2.8)):
            end.at(x, -57).fill(star(4, size, size / 3), OLD_GOLD)
