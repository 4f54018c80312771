"""Finds a game's file and everything that it imports."""

import os
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pcgsl.errors import DataError, UsageError
from pcgsl.files import read_text
from pcgsl.games import GAMES, LIBRARY, SUFFIX, names_in
from pcgsl.syntax import tree
from pcgsl.syntax.diagnostics import Diagnostic
from pcgsl.syntax.parser import parse
from pcgsl.syntax.source import Origin, Source
from pcgsl.text import unknown

MAX_FILE_BYTES = 1_000_000
MAX_FILES = 100

_PRELUDE = "prelude"
_LIBRARY_PREFIX = "<library>/"
_GAMES_PREFIX = "<games>/"
_OPENING_COMMENT = re.compile(r"\s*(?:/\*(.*?)\*/|((?://[^\n]*\n?)+))", re.DOTALL)
# Enough for the deepest tree that the parser accepts, in several functions at once.
_RECURSION_LIMIT = 200_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


@dataclass
class Sources:
    """A game's parsed files: its own first, then its imports."""

    reference: str  # What a command calls the game: a bundled name or a path.
    modules: list[tree.Module] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def texts(self) -> dict[str, str]:
        """Every file by name. `restore` rebuilds the game from this alone."""
        return {module.source.name: module.source.text for module in self.modules}

    @property
    def name(self) -> str:
        return Path(self.modules[0].source.name).stem

    @property
    def description(self) -> str:
        """The comment that opens the game's file, or else a bundled game that it imports."""
        own, *others = (module.source for module in self.modules)
        games = [own, *(each for each in others if each.name.startswith(_GAMES_PREFIX))]
        match = next(filter(None, (_OPENING_COMMENT.match(each.text) for each in games)), None)
        if not match:
            return ""
        if match[1] is None:
            return re.sub(r"(?m)^// ?", "", match[2]).strip()
        first, _, rest = match[1].partition("\n")
        return f"{first.strip()}\n{textwrap.dedent(rest)}".strip()


def read(game: str | os.PathLike[str]) -> Sources:
    """Read a bundled game by its name, or any other by its path."""
    reference, bundled = os.fspath(game), names_in(GAMES)
    if reference in bundled and isinstance(game, str):
        name = reference + SUFFIX
        return _gather(reference, Source(name, read_text(GAMES / name, MAX_FILE_BYTES)), None)
    path = Path(reference)
    if not path.suffix and len(path.parts) <= 1 and not os.path.isfile(path):  # noqa: PTH113
        if not os.path.isfile(reference + SUFFIX):  # noqa: PTH113
            raise UsageError(f"{unknown('game', reference, bundled)}, or give a file's path")
        path = Path(reference + SUFFIX)
    return _gather(reference, Source(source_name(path), read_text(path, MAX_FILE_BYTES)), None)


def source_name(path: str | Path) -> str:
    return os.path.normpath(path).replace(os.sep, "/")


def with_strategies(sources: Sources, file: str) -> Sources:
    """Add a file of strategies. It may declare nothing else, so the rules stay as they are."""
    if source_name(file) in sources.texts:
        return sources
    return _with_source(sources, Source(source_name(file), read_text(Path(file), MAX_FILE_BYTES)))


def _with_source(sources: Sources, added: Source) -> Sources:
    with deep_recursion():
        module, diagnostics = parse(added)
    message, hint = "a file of agents holds only `Strategy` blocks", "put helpers inside a strategy"
    strays = (each for each in module.declarations if not isinstance(each, tree.Strategy))
    diagnostics += [Diagnostic(each.span, message, hint) for each in strays]
    return Sources(
        sources.reference, [*sources.modules, module], [*sources.diagnostics, *diagnostics]
    )


def restore(reference: str, texts: Mapping[str, str]) -> Sources:
    """Rebuild a game from `Sources.texts`, reading no file."""
    name, text = next(iter(texts.items()))
    sources = _gather(reference, Source(name, text), texts)
    for name in [each for each in texts if each not in sources.texts]:
        sources = _with_source(sources, Source(name, texts[name]))
    return sources


def _gather(reference: str, main: Source, kept: Mapping[str, str] | None) -> Sources:
    sources = Sources(reference)
    pending = [main, _library_source(_PRELUDE, kept)]
    names = {source.name for source in pending}
    for source in pending:
        with deep_recursion():
            module, diagnostics = parse(source)
        sources.modules.append(module)
        sources.diagnostics += diagnostics
        for each in module.declarations:
            if not isinstance(each, tree.Import):
                continue
            try:
                imported = _imported_source(each, kept)
                if len(names) >= MAX_FILES:
                    raise DataError(f"a game can have at most {MAX_FILES} files")
            except DataError as error:
                sources.diagnostics.append(Diagnostic(each.span, str(error)))
                continue
            if imported.name not in names:
                names.add(imported.name)
                pending.append(imported)
    return sources


def _imported_source(declaration: tree.Import, kept: Mapping[str, str] | None) -> Source:
    if not declaration.is_file:
        file = declaration.target + SUFFIX
        name = _GAMES_PREFIX + file
        is_game = declaration.target in names_in(GAMES) if kept is None else name in kept
        if is_game:
            return Source(name, _text(name, GAMES / file, kept))
        return _library_source(declaration.target, kept)
    path = Path(declaration.span.source.name).parent / declaration.target
    if path.suffix != SUFFIX or (kept is None and path.resolve().suffix != SUFFIX):
        raise DataError(f"only `{SUFFIX}` files can be imported")
    name = source_name(path)
    return Source(name, _text(name, path, kept))


def _library_source(library: str, kept: Mapping[str, str] | None) -> Source:
    if kept is None and library not in names_in(LIBRARY):
        others = [name for name in names_in(LIBRARY) if name != _PRELUDE]
        raise DataError(unknown("library", library, others))
    name = f"{_LIBRARY_PREFIX}{library}{SUFFIX}"
    return Source(name, _text(name, LIBRARY / (library + SUFFIX), kept), Origin.LIBRARY)


def _text(name: str, path: Path, kept: Mapping[str, str] | None) -> str:
    if kept is None:
        return read_text(path, MAX_FILE_BYTES)
    if name not in kept:
        raise DataError(f"{name} was not stored with the game")
    return kept[name]
