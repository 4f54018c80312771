"""Plain writing to the terminal, where a game's text must stay text."""

import os
import re
import sys

from pcgsl.text import printable

_LEVEL = re.compile(r"^(\S.*?: )?(error|warning|note): ", re.MULTILINE)
_COLORS = {"error": "1;31", "warning": "1;33", "note": "1;36"}


def say(text: object) -> None:
    sys.stdout.write(printable(str(text)) + "\n")


def remark(text: object, end: str = "\n") -> None:
    """To standard error, after whatever was printed before it."""
    sys.stdout.flush()
    line = printable(str(text))
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.name == "posix":
        line = _LEVEL.sub(lambda at: f"{at[1] or ''}\x1b[{_COLORS[at[2]]}m{at[2]}:\x1b[0m ", line)
    sys.stderr.write(line + end)
    sys.stderr.flush()


def complain(error: object) -> None:
    """An error that has no place in a source file is led by the command's name."""
    has_place = hasattr(error, "diagnostic") or hasattr(error, "diagnostics")
    remark(error if has_place else f"pcgsl: error: {error}")
