"""From the mouse to intents."""

import pygame
from pygame.event import Event

from pcgsl.table.intents import Intent, Nudge
from pcgsl.views.window.canvas import Point
from pcgsl.views.window.controls import Controls

_NOTCH = 48


class Mouse:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self.point: Point = (-1, -1)

    def track(self) -> bool:
        """Note what is under the pointer, and tell whether that has changed."""
        control = self._controls.at(self.point)
        before, self._controls.hover = self._controls.hover, control.name if control else None
        return before != self._controls.hover

    def handle(self, event: Event) -> Intent | None:
        controls = self._controls
        if event.type == pygame.MOUSEWHEEL:
            return self._turn(event.y)
        if event.type == pygame.MOUSEMOTION:
            held = controls.named(controls.held)
            return held.touch(self.point) if held and held.touch and held.kind == "grip" else None
        if event.button != pygame.BUTTON_LEFT:
            return None
        if event.type == pygame.MOUSEBUTTONUP:
            controls.held = None
            return None
        control = controls.at(self.point)
        controls.focus = control.name if control and control.edit else None
        if control is None:
            return controls.fallback
        controls.held = control.name
        return control.touch(self.point) if control.touch else control.intent

    def _turn(self, notches: int) -> Intent | None:
        controls = self._controls
        for name, pane in controls.panes.items():
            if name == "overlay" or pane.rect.collidepoint(self.point):
                controls.scroll(name, -notches * _NOTCH)
                return None
        return Nudge(notches) if notches and controls.entry and controls.entry.bounds else None
