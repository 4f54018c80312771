from pcgsl.views.window.art.palette import Rgb
from pcgsl.views.window.art.pen import Pen

COURT_NAMES = ("Jack", "Queen", "King")


def draw_court(pen: Pen, name: str, suit: str, ink: Rgb) -> None:
    pen.panel(50, 110, 4, ink, ink)


def draw_jester(pen: Pen) -> None:
    pen.dot(0, 0, 20, (90, 40, 140))
