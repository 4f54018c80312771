"""The runtime: memory, text, piles, chance, decisions and statistics.

It is written in a private dialect of PCGSL and compiled with each game, so that only what the
game uses is there. In the dialect nothing is checked, `@name` is a field of `fields.py` or a
constant, `@name()` is an intrinsic, and a branch on a constant is not compiled at all.
"""

from functools import cache
from pathlib import Path

from pcgsl.syntax import tree
from pcgsl.syntax.diagnostics import CompileError
from pcgsl.syntax.parser import parse
from pcgsl.syntax.source import Origin, Source


@cache
def functions() -> dict[str, tree.Function]:
    found: dict[str, tree.Function] = {}
    for path in sorted(Path(__file__).parent.glob("*.pcgsl")):
        source = Source(f"<runtime>/{path.name}", path.read_text("utf-8"), Origin.RUNTIME)
        module, diagnostics = parse(source)
        if diagnostics:
            raise CompileError(diagnostics)
        found |= {
            each.name: each for each in module.declarations if isinstance(each, tree.Function)
        }
    return found
