"""The frame of the screens that come before play: a box on the felt, under a few cards."""

from pcgsl.table.screens import CardSpot, Pile
from pcgsl.values.cards import Deck
from pcgsl.views.terminal.canvas import Canvas, above, framed
from pcgsl.views.terminal.cards import LARGE, MEDIUM
from pcgsl.views.terminal.felt import felt
from pcgsl.views.terminal.overlays import box
from pcgsl.views.terminal.page import Page
from pcgsl.views.terminal.piles import Scene, draw_piles

_FLOURISH = Pile(
    0, "", "fan", tuple(CardSpot(Deck().parse(card)) for card in ("AS", "KH", "QC", "JD")), 4
)


class Lobby:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.is_roomy = height >= 30
        self.inner = min(width - 10, 92) if width >= 70 else width - 6
        self.room = height - 4

    def draw(
        self, title: str, content: Canvas, note: Canvas, buttons: Canvas, keys: Canvas, page: Page
    ) -> Canvas:
        """The content scrolls; the note, the buttons and the keys stay at the foot."""
        frame = 3 + note.height + max(buttons.height, 1)
        pad = int(content.height + frame < self.height)
        shown = max(min(content.height, self.height - frame - pad), 1)
        card = box(title, self.inner + 6, shown + frame + pad)
        card.paste(page.scroller.show(content, self.inner + 2, shown, page.focus), 3, 1 + pad)
        y = shown + pad + 2
        card.paste(note, 3, y)
        card.paste(buttons, 3, y + note.height)
        card.paste(keys, self.inner + 3 - keys.width, y + note.height + buttons.height // 2)
        spare = self.height - card.height - 3
        if spare >= MEDIUM.height:
            card = above([draw_piles([_FLOURISH], Scene(), LARGE, self.width, spare), card], gap=1)
        canvas = Canvas(self.width, self.height)
        canvas.paste(felt(self.width, self.height, 0, 0), 0, 0)
        canvas.paste(framed(card, self.width, self.height), 0, 0)
        return canvas
