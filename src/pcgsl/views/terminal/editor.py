"""One line of text that is being typed."""

from pcgsl.views.terminal import palette
from pcgsl.views.terminal.canvas import Canvas
from pcgsl.views.terminal.palette import BLACK, Ink
from pcgsl.views.terminal.words import measure

_GROUND = "#000000"


class Editor:
    def __init__(self) -> None:
        self.text = ""
        self.caret = 0
        self.is_fresh = False  # All of it is selected, so typing replaces it.

    def hold(self, text: str, is_fresh: bool) -> None:
        if text != self.text or is_fresh:
            self.text, self.caret = text, len(text)
        self.is_fresh = is_fresh

    def insert(self, text: str) -> None:
        if self.is_fresh:
            self.hold("", is_fresh=False)
        self._splice(self.caret, self.caret, "".join(filter(_is_typed, text)))

    def press(self, key: str) -> bool:
        """Obey an editing key. False if it is none."""
        moves = {"left": self.caret - 1, "right": self.caret + 1, "home": 0, "end": len(self.text)}
        if key in moves:
            self.caret = min(max(moves[key], 0), len(self.text))
        elif key == "ctrl+u" or (self.is_fresh and key in ("backspace", "delete")):
            self._splice(0, len(self.text), "")
        elif key == "backspace":
            self._splice(max(self.caret - 1, 0), self.caret, "")
        elif key == "delete":
            self._splice(self.caret, self.caret + 1, "")
        else:
            return False
        self.is_fresh = False
        return True

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.caret = start + len(text)

    def draw(self, width: int, has_caret: bool = True) -> Canvas:
        canvas = Canvas(width, 1, _GROUND)
        caret = measure(self.text[: self.caret])
        x = min(1, width - 2 - caret)  # Long text slides left, to keep the caret in sight.
        is_selected = self.is_fresh and has_caret
        ink = Ink(BLACK, palette.SKY, bold=True) if is_selected else palette.STRONG
        canvas.write(x, 0, self.text, ink)
        if has_caret and not (is_selected and self.text):
            canvas.write(x + caret, 0, self.text[self.caret :][:1] or " ", palette.FOCUS)
        return canvas


def _is_typed(character: str) -> bool:
    return character.isprintable() or character in "\u00a0\u3000"
