"""The list of games to choose from."""

from pcgsl.table.intents import Intent
from pcgsl.table.screens import PickerScreen
from pcgsl.views.terminal import palette
from pcgsl.views.terminal.buttons import draw_buttons, draw_keys, key_name
from pcgsl.views.terminal.canvas import Canvas, above, paragraph
from pcgsl.views.terminal.lobby import Lobby
from pcgsl.views.terminal.page import STEPS, Key, Page, Send, keyed
from pcgsl.views.terminal.words import measure, shorten


class PickerPage(Page):
    def __init__(self, send: Send, screen: PickerScreen) -> None:
        super().__init__(send)
        self.update(screen)

    def update(self, screen: PickerScreen) -> None:
        self.screen = screen
        self._buttons = [*(button for button, _ in screen.games), *screen.buttons]
        self._order = [button.intent for button in self._buttons]
        if self.focus not in self._order:
            self.step_focus(self._order, 1)

    def draw(self, width: int, height: int) -> Canvas:
        lobby = Lobby(width, height)
        games, inner = self.screen.games, lobby.inner
        names = min(max((measure(button.label) for button, _ in games), default=0), inner // 3)
        is_roomy = len(games) * 2 + 4 <= lobby.room
        rows = []
        for button, summary in games:
            is_focused = button.intent == self.focus
            ink = palette.FOCUS if is_focused else palette.SOFT
            words = paragraph(summary, ink._replace(bold=False), inner - names - 8, 1 + is_roomy)
            row = Canvas(inner, max(words.height, 1), ink.ground)
            row.write(0, 0, "▸" if is_focused else "", ink)
            row.write(2, 0, key_name(button)[:1], ink if is_focused else palette.ACCENT)
            row.write(4, 0, shorten(button.label, names), ink if is_focused else palette.STRONG)
            row.paste(words, names + 7, 0)
            rows.append(row.clickable(button.intent))
        is_spaced = sum(row.height + 1 for row in rows) + 2 <= lobby.room
        buttons = draw_buttons(self.screen.buttons, self.focus, inner, lobby.is_roomy)
        keys = draw_keys(inner - buttons.width - 2, ("↑↓", "choose"), ("Enter", "play"))
        content = above(rows, gap=int(is_spaced))
        return lobby.draw("Choose a game", content, Canvas(0, 0), buttons, keys, self)

    def press(self, key: Key) -> None:
        if key.name in ("enter", "space") and isinstance(self.focus, Intent):
            self.send(self.focus)
        elif button := keyed(self._buttons, key):
            self.send(button.intent)
        elif key.name in STEPS:
            self.step_focus(self._order, STEPS[key.name])
        elif key.character:
            letter = key.character.casefold()
            games = [game for game, _ in self.screen.games]
            self.step_focus([g.intent for g in games if g.label.casefold().startswith(letter)], 1)
