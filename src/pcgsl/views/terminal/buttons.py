"""Buttons, and the keys that they show."""

from collections.abc import Hashable, Iterable

from pcgsl.table.screens import Button
from pcgsl.views.terminal import palette
from pcgsl.views.terminal.canvas import Canvas, beside, flow, label
from pcgsl.views.terminal.palette import BLACK, GOLD, SLATE, WHITE, Ink

_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "space": "Space", "left": "←", "right": "→"}


def key_name(button: Button) -> str:
    if button.key == button.label:
        return ""
    return _KEY_NAMES.get(button.key or "", button.key or "")


def inks(button: Button, focus: Hashable) -> tuple[Ink, Ink]:
    """For its key and for its label."""
    if button.intent == focus:
        return palette.FOCUS, palette.FOCUS
    if button.is_marked:
        return Ink(BLACK, palette.MINT, bold=True), Ink(BLACK, palette.MINT)
    return Ink(GOLD, SLATE, bold=True), Ink(WHITE, SLATE)


def draw_button(button: Button, focus: Hashable, width: int, is_tall: bool = False) -> Canvas:
    key_ink, ink = inks(button, focus)
    pad = " " * (1 + is_tall)
    key = key_name(button)
    lead = label(("★" if button.is_marked else " ") + pad[1:] + (key and f"{key} "), key_ink)
    words = label(button.label, ink, width - lead.width - len(pad))
    face = beside([lead, words, label(pad, ink)], gap=0)
    if not is_tall:
        return face.clickable(button.intent)
    canvas = Canvas(face.width, 3)
    canvas.write(0, 0, "▀" * face.width, Ink(palette.PANEL, ink.ground))
    canvas.paste(face, 0, 1)
    canvas.write(0, 2, "▀" * face.width, Ink(ink.ground or SLATE))
    return canvas.clickable(button.intent)


def draw_buttons(
    buttons: Iterable[Button], focus: Hashable, width: int, is_tall: bool = False
) -> Canvas:
    parts = (draw_button(button, focus, width, is_tall) for button in buttons)
    return flow(parts, width, align="start")


def draw_tools(tools: Iterable[Button], focus: Hashable, width: int) -> Canvas:
    """A quiet line of keys, for the foot of the screen."""
    parts = []
    for tool in tools:
        is_lit = tool.intent == focus or tool.is_marked
        key_ink, ink = inks(tool, focus) if is_lit else (palette.ACCENT, palette.SOFT)
        key = key_name(tool)
        words = [label(key and f"{key} ", key_ink), label(tool.label, ink, width - len(key) - 1)]
        parts.append(beside(words, gap=0).clickable(tool.intent))
    spaced = flow(parts, width, gap=2, align="start")
    return spaced if spaced.height <= 1 else flow(parts, width, gap=1, align="start")


def draw_keys(width: int, *pairs: tuple[str, str]) -> Canvas:
    """Keys that belong to the view, each with what it does. Those that do not fit are left off."""
    parts = [beside([label(key, palette.SOFT), label(use, palette.FAINT)]) for key, use in pairs]
    lines = flow(parts, width, gap=2, align="start")
    return lines.window(0, min(lines.width, width), min(lines.height, 1))
