"""The runtime: memory, text, piles, chance, decisions and statistics.

It is written in a private dialect of PCGSL and compiled with each game, so that only what the
game uses is there. In the dialect nothing is checked, `@name` is a field of `fields.py` or a
constant, `@name()` is an intrinsic, and a branch on a constant is not compiled at all.
"""

import re
from functools import cache
from pathlib import Path

from pcgsl.syntax import tree
from pcgsl.syntax.diagnostics import CompileError
from pcgsl.syntax.parser import parse
from pcgsl.syntax.source import Origin, Source

_DEFINITION = re.compile(r"^(?:\w+ )?(\w+)\(", re.MULTILINE)


class Functions(dict[str, tree.Function]):
    """By name. A file is parsed when it is first needed, since most builds use under half."""

    def __init__(self) -> None:
        self._homes: dict[str, Source] = {}
        for path in sorted(Path(__file__).parent.glob("*.pcgsl")):
            source = Source(f"<runtime>/{path.name}", path.read_text("utf-8"), Origin.RUNTIME)
            self._homes |= dict.fromkeys(_DEFINITION.findall(source.text), source)

    def __contains__(self, name: object) -> bool:
        return name in self._homes

    def __missing__(self, name: str) -> tree.Function:
        module, diagnostics = parse(self._homes[name])
        if diagnostics:
            raise CompileError(diagnostics)
        for each in module.declarations:
            if isinstance(each, tree.Function):
                self.setdefault(each.name, each)
        return self[name]


@cache
def functions() -> Functions:
    return Functions()
