"""Editing a line. The text is the presenter's; the view keeps only the caret."""

from dataclasses import dataclass

import pygame


@dataclass
class Caret:
    behind: int = 0  # Counted from the end, so that it survives the presenter's own changes.
    has_all: bool = False  # The whole text is selected.

    def position(self, text: str) -> int:
        return max(0, len(text) - self.behind)

    def insert(self, text: str, typed: str) -> str:
        if self.has_all:
            text, self.behind, self.has_all = "", 0, False
        at = self.position(text)
        return text[:at] + "".join(filter(str.isprintable, typed)) + text[at:]

    def press(self, text: str, key: int) -> str | None:
        """The text after an editing key, or None for any other key."""
        at = self.position(text)
        if key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            if self.has_all:
                return self.insert(text, "")
            if key == pygame.K_BACKSPACE:
                return text[: max(0, at - 1)] + text[at:]
            self.behind = max(0, len(text) - at - 1)
            return text[:at] + text[at + 1 :]
        targets = {
            pygame.K_LEFT: 0 if self.has_all else max(0, at - 1),
            pygame.K_RIGHT: len(text) if self.has_all else min(len(text), at + 1),
            pygame.K_HOME: 0,
            pygame.K_END: len(text),
        }
        if key not in targets:
            return None
        self.behind, self.has_all = len(text) - targets[key], False
        return text
