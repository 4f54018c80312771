"""The table in an SDL window."""

import os

# pygame prints its banner as it is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from pcgsl.views.window.view import WindowView, run

__all__ = ["WindowView", "run"]
