"""What the studies that are made of several simulations have in common."""

import os
import shlex
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pcgsl.engine.game import Game
from pcgsl.engine.machine import Dealing, Limits
from pcgsl.errors import DataError, UsageError
from pcgsl.lab.goals import MAX_GAMES, checked_count
from pcgsl.outline.constants import spell
from pcgsl.syntax import modules

Progress = Callable[[int], None] | None


def as_game(game: Game | str | os.PathLike[str]) -> Game:
    return game if isinstance(game, Game) else Game(modules.read(game), {})


def counted(what: str, given: object, lowest: int = 1) -> int:
    return checked_count(what, given, lowest, MAX_GAMES)


def check_search_seconds(seconds: object) -> None:
    if not isinstance(seconds, int | float) or not 0 <= seconds <= 86_400:
        raise UsageError(f"the time for search is from 0 to 86,400 seconds, not {seconds}")


def check_writable(path: Path) -> None:
    """So that a long run does not end with nowhere to put its results."""
    try:
        if path.exists() and not path.is_file():
            raise DataError(f"cannot write {path}: it is not an ordinary file")
        if path.exists() and not os.access(path, os.W_OK):
            raise DataError(f"cannot write {path}: it is read-only")
        with tempfile.NamedTemporaryFile(
            dir=path.parent, prefix=f".{path.name}.", suffix=".probe.tmp"
        ):
            pass
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror}") from None


def offset(progress: Progress, before: int) -> Progress:
    """For a simulation that starts when `before` games of the study are played."""
    return (lambda done: progress(before + done)) if progress else None


def setting_text(value: object) -> str:
    return spell(list(value) if isinstance(value, tuple) else value)


def command_line(
    command: str,
    game: Game,
    arguments: Iterable[str],
    seats: Mapping[object, object],
    dealing: Dealing,
    limits: Limits,
) -> str:
    """The command that gives the same figures again."""
    words = ["pcgsl", command, game.outline.sources.reference, *arguments]
    words += ["--seed", str(dealing.seed)]
    for name, value in game.settings.items():
        words += ["--set", f"{name}={setting_text(value)}"]
    for who, agent in seats.items():
        words += ["--seat", f"{who}={agent}"]
    if dealing.stack:
        cards = game.outline.cards.by_serial
        words += ["--stack", " ".join(str(cards[serial]) for serial in dealing.stack)]
    for name, limit, usual in zip(Limits._fields, limits, Limits(), strict=True):
        if limit != usual:
            words += [f"--max-{name}", str(limit)]
    return shlex.join(words)
