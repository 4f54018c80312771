"""The heads of the court figures. The origin is between the eyes, and a face is 18 units wide."""

from typing import NamedTuple

from pcgsl.views.window.art.palette import BLACK, GOLD, OLD_GOLD, PAPER, RED, Rgb, mix
from pcgsl.views.window.art.pen import Pen, path, symmetric

LINE: Rgb = (52, 36, 48)
SKIN: Rgb = (250, 218, 186)
_SKIN_SHADE: Rgb = (236, 188, 154)
_BLUSH: Rgb = (246, 178, 160)


class Livery(NamedTuple):
    robe: Rgb
    lining: Rgb
    hair: Rgb
    beard: Rgb


def king_head(pen: Pen, livery: Livery) -> None:
    strand = mix(livery.beard, LINE, 0.4)
    pen.fill(symmetric("M 0 -9 L 10 -8 C 14 -2 12 4 15 9 C 17 14 11 16 7 14"), livery.beard, LINE)
    for side in pen.both_sides():
        side.stroke("M 10.4 -3 C 11.5 3 11 6 12.8 10 Q 13.4 13 10.5 12.4", strand, 0.45)
    _face(pen, brow=strand, brow_width=1.1)
    beard = "M 0 5.5 Q 6 6.5 9 1.5 C 10.5 11 6 18 0 22"
    pen.fill(symmetric(beard), livery.beard, LINE)
    pen.fill(symmetric("M 0 6.5 L 2.6 7 Q 2 9.2 0 9.2"), (196, 84, 84))
    pen.stroke("M 0 11.5 L 0 19", strand, 0.45)
    for side in pen.both_sides():
        side.stroke("M 3 11 Q 3.4 14 2 17.5", strand, 0.45)
        side.stroke("M 6 10.5 Q 5.8 13 4.8 15", strand, 0.45)
        side.fill("M 0 5 C 3 3.6 4.5 7 8 6 C 6 9.6 2 8.4 0 6.8", livery.beard, LINE)
    pen.fill(symmetric("M 0 -18 C 7 -18 11 -15 10 -8 L 0 -8"), livery.robe, LINE)
    points = "M 0 -20.5 L 3.4 -13 6.8 -18.5 8.6 -12.5 13.4 -17.5 10.4 -7 0 -7"
    pen.fill(symmetric(points), GOLD, LINE)
    for side in pen.both_sides():
        for x, y in ((0, -20.7), (6.8, -18.8), (13.4, -17.8)):
            side.dot(x, y, 1.2, PAPER, LINE)
    pen.fill(symmetric("M 0 -10.5 Q 6 -10.5 11.2 -9.4 L 10.3 -5.6 Q 6 -6.6 0 -6.6"), OLD_GOLD, LINE)
    for x in (-7, 0, 7):
        pen.dot(x, -8.5 + abs(x) / 16, 1.15, livery.lining if x else RED, GOLD)


def queen_hair(pen: Pen, livery: Livery) -> None:
    """What falls behind the neck."""
    fall = "M 0 -12 C 12 -12 13 -3 13 3 C 13 9 18 12 16.5 18 C 15 23 8 22 6 16 L 0 10"
    pen.fill(symmetric(fall), livery.hair, LINE)
    for side in pen.both_sides():
        shine = mix(livery.hair, GOLD, 0.45)
        side.stroke("M 11 0 C 10.5 8 15.5 13 14 18", shine, 0.5)
        side.stroke("M 8.5 8 C 9 12 12.5 15 11.4 19", shine, 0.5)


def queen_head(pen: Pen, livery: Livery) -> None:
    _face(pen.stretched(0.93, 0.96), brow=mix(livery.hair, LINE, 0.5), brow_width=0.55)
    lips = "M 0 6.5 Q 1 5.6 2.7 7 Q 1.5 8.7 0 8.6"
    pen.fill(symmetric(lips), RED)
    for side in pen.both_sides():
        side.stroke("M 5.4 -0.4 L 6.6 -1.3", LINE, 0.55)
        side.fill("M 0 -8 C 3 -4.5 8 -5 8.8 2 C 13 -4 9 -12 0 -11.5", livery.hair, LINE)
        side.dot(8.8, 5.4, 1.1, PAPER, OLD_GOLD)
    peaks = "M 0 -21.5 Q 1.5 -16 3.6 -14.4 Q 5.4 -15.4 6.4 -18.4 Q 7 -14 8.4 -12.8 L 12 -15"
    pen.fill(symmetric(f"{peaks} L 9.2 -7.6 Q 5 -10 0 -10"), GOLD, LINE)
    pen.fill(symmetric("M 0 -16.4 L 1.7 -13.8 0 -11.2"), livery.robe)
    for side in pen.both_sides():
        side.dot(6, -11.6, 0.9, livery.lining)
        for x, y in ((0, -21.5), (6.4, -18.6), (12, -15.2)):
            side.dot(x, y, 1.1, PAPER, LINE)


def jack_head(pen: Pen, livery: Livery) -> None:
    bob = "M 0 -9 L 10 -8 C 13 -3 11.5 2 13.4 6 C 14.6 10.5 9 11.5 6 9"
    pen.fill(symmetric(bob), livery.hair, LINE)
    for side in pen.both_sides():
        side.stroke("M 10.4 -2 Q 10.4 4 11.4 7.6", mix(livery.hair, GOLD, 0.45), 0.5)
    _face(pen, brow=mix(livery.hair, LINE, 0.5), brow_width=0.85)
    pen.stroke("M -2.6 7.2 Q 0.4 8.4 3 6.8", (176, 72, 72), 0.8)
    pen.fill("M -9.5 -7 L -9 0 Q -7 -5 -3 -5.4 Q 5 -4 9 -5 L 9 -9", livery.hair, LINE)
    cap = "M -10 -6 C -19 -8 -15 -15 -4 -16 C 6 -19.5 18 -16 13.5 -10 L 10 -7"
    pen.fill(cap, livery.robe, LINE)
    pen.fill("M -10.6 -8.6 Q 0 -12 11 -10 L 10.4 -6.4 Q 0 -8.4 -10 -5", GOLD, LINE)
    pen.fill("M 6 -9 C 7 -21 -3 -25.5 -15 -21 C -7 -20 0 -17 4 -9", PAPER, LINE)
    pen.stroke("M 5 -10 C 3.6 -18 -2 -21.5 -9 -21.6", OLD_GOLD, 0.45)
    pen.dot(5, -9, 1.9, livery.lining, LINE)


def jester_head(pen: Pen, livery: Livery) -> None:
    _face(pen, brow=LINE, brow_width=0.7)
    pen.fill(symmetric("M 0 6.4 Q 3 6.4 4.8 5 Q 3.8 9.6 0 9.6"), PAPER, RED)
    pen.fill("M -5 -8 C -7 -18 -2 -26 7 -25 C 2 -21 5 -14 5 -8", GOLD, LINE)
    pen.dot(8, -24.6, 1.7, RED, LINE)
    for side, color in zip(pen.both_sides(), (livery.robe, livery.lining), strict=True):
        side.fill("M 0 -7 C 2 -21 19 -22 20 -6 C 16 -12 11 -11 9.4 -4", color, LINE)
        side.dot(20, -4.6, 1.7, GOLD, LINE)
    pen.fill(symmetric("M 0 -9 Q 6 -9 10 -6.6 L 9.4 -3.6 Q 5 -6.2 0 -6.2"), GOLD, LINE)


def _face(pen: Pen, brow: Rgb, brow_width: float) -> None:
    outline = symmetric("M 0 -9 L 8.6 -8 C 9.6 0 9 5 6 9 Q 3 12.2 0 12.2")
    pen.fill(outline, SKIN)
    pen.fill("M -8.6 -8 C -9.6 0 -9 5 -6 9 Q -3 12.2 0 12.2 C -6 9 -7.6 2 -6.6 -8", _SKIN_SHADE)
    pen.stroke(outline, LINE, 0.5)
    for side, glance in zip(pen.both_sides(), (0.35, -0.35), strict=True):
        side.dot(5.2, 4, 1.7, mix(SKIN, _BLUSH, 0.7))
        lid = path("M 1.9 0.1 Q 3.8 -1.9 6 -0.1")
        side.fill([*lid, *path("M 6 -0.1 Q 3.9 1.6 1.9 0.1")], PAPER)
        side.dot(3.9 + glance, -0.1, 0.95, BLACK)
        side.stroke(lid, LINE, 0.6)
        side.stroke("M 1.8 -2.6 Q 4.2 -3.8 6.6 -2.4", brow, brow_width)
    pen.stroke("M -0.6 0 L -1.3 3.8 Q 0 4.8 1.2 4", mix(_SKIN_SHADE, LINE, 0.4), 0.5)
