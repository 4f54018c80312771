"""The table in a terminal."""

from pcgsl.views.terminal.app import TerminalView, run

__all__ = ["TerminalView", "run"]
