"""Saved games: one JSON object a line, appended as the game goes. docs/saves.md has the format."""

import itertools
import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pcgsl.engine.decision import Decision
from pcgsl.engine.game import Game
from pcgsl.engine.machine import Limits
from pcgsl.engine.seating import agent_named
from pcgsl.engine.session import Answer
from pcgsl.errors import DataError, IllegalChoiceError, UsageError
from pcgsl.files import read_text, write_atomically
from pcgsl.outline.constants import Constant, fits, spell
from pcgsl.runtime.protocol import Answerer
from pcgsl.syntax import modules
from pcgsl.table.match import Arrangement, Match
from pcgsl.table.model import Player
from pcgsl.text import one_line

FORMAT, VERSION = "pcgsl-save", 1
SUFFIX = ".pcgsave"
_MAX_BYTES = 256 << 20


def folder() -> Path:
    if chosen := os.environ.get("PCGSL_SAVES"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("pcgsl", appauthor=False) / "saves"


def latest() -> Path:
    saves = sorted(folder().glob(f"*{SUFFIX}"), key=lambda path: path.stat().st_mtime_ns)
    if not saves:
        raise DataError(f"there is no saved game in {folder()}")
    return saves[-1]


class Move(NamedTuple):
    """One decision, with the chance outcomes that followed it."""

    seat: int
    label: str
    answer: str  # As it prints. It confirms the option, and makes the file readable.
    option: int | float | str  # Its number; or for an open read, the value.
    by_person: bool
    chance: tuple[int, ...]


class Writer:
    """Each line is handed to the system before the game goes on, so a kill loses none."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, match: Match, path: Path | None) -> "Writer":
        """Never over an existing file."""
        header = _line(_header(match))
        try:
            if path is None:
                folder().mkdir(parents=True, exist_ok=True)
                stem = re.sub(r"[^\w-]", "_", match.game.name) + time.strftime("-%Y%m%d-%H%M%S")
                names = (f"{stem}{f'-{n}' * (n > 1)}{SUFFIX}" for n in itertools.count(1))
                path = next(each for name in names if not (each := folder() / name).exists())
            path.touch(exist_ok=False)
        except OSError as error:
            raise DataError(f"cannot save to {path or folder()}: {error.strerror}") from None
        write_atomically(path, header)
        return cls(path)

    @classmethod
    def reopen(cls, saved: "Saved") -> "Writer":
        """Write it afresh, without a line that a kill cut short."""
        lines = [saved.header, *(move._asdict() for move in saved.moves)]
        write_atomically(saved.path, b"".join(map(_line, lines)))
        return cls(saved.path)

    def add(self, decision: Decision, match: Match) -> None:
        answerer, given, chance = match.state._settled()
        answer = spell(given if decision.reads else decision.options[int(given)])
        move = Move(
            decision.seat, decision.label, answer, given, answerer is Answerer.PERSON, chance
        )
        self._append(move._asdict())

    def take_back(self, kept: int) -> None:
        self._append({"undo_to": kept})

    def _append(self, entry: dict[str, Any]) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(_line(entry))
        except OSError as error:
            raise DataError(f"cannot save to {self.path}: {error.strerror}") from None


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _plain(value: Constant) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if isinstance(value, int | float | str) else str(value)


def _header(match: Match) -> dict[str, Any]:
    arrangement, outline = match.arrangement, match.game.outline
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": outline.sources.reference,
        "parameters": {name: _plain(value) for name, value in outline.values.items()},
        "players": [
            {"name": each.name, "agent": str(each.agent), "is_person": each.is_person}
            for each in match.players
        ],
        "seed": arrangement.dealing.seed,
        "stack": [str(outline.cards.by_serial[serial]) for serial in arrangement.dealing.stack],
        "limits": arrangement.limits._asdict(),
        "chance": match.state._settled().chance,
        "sources": list(outline.sources.texts.items()),
    }


@dataclass(frozen=True)
class Saved:
    path: Path
    header: dict[str, Any]
    arrangement: Arrangement
    moves: list[Move]

    def start(self) -> Match:
        return Match(self.arrangement, _outcomes(self.header["chance"]))

    def play_next(self, match: Match) -> None:
        """No agent is asked, and no card is left to chance."""
        move, decision = self.moves[match.answers], match.state.decision
        try:
            if decision is None or (decision.seat, decision.label) != (move.seat, move.label):
                raise IllegalChoiceError("the game asks something else")
            given = (
                decision.value_read(move.option) if decision.reads else _position(decision, move)
            )
        except IllegalChoiceError as error:
            number = match.answers + 1
            raise DataError(f"{self.path} is damaged at decision {number}: {error}") from None
        match.state._take(
            Answer(Answerer.PERSON if move.by_person else Answerer.HOST, given, move.chance)
        )
        match.answers += 1


def _position(decision: Decision, move: Move) -> int:
    options, position = decision.options, move.option
    if (
        type(position) is int
        and 0 <= position < len(options)
        and spell(options[position]) == move.answer
    ):
        return position
    raise decision.illegal(move.answer)


def _outcomes(values: Any) -> tuple[int, ...]:
    if not all(type(each) is int and fits(each) for each in values):
        raise ValueError("its chance outcomes are not whole numbers")
    return tuple(values)


def read(path: Path) -> Saved:
    first, *lines = read_text(path, _MAX_BYTES).split("\n")
    try:
        header = json.loads(first)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise DataError(f"{path} is not a saved game")
    if header.get("version") != VERSION:
        version = header.get("version")
        raise DataError(f"{path} has format version {version}, which needs a newer PCGSL")
    number = 1
    try:
        arrangement, moves = _arrangement(header), list[Move]()
        for number, line in enumerate(lines, start=2):
            # A last line that stops short is one that a kill interrupted.
            if line.strip() and (number <= len(lines) or line.rstrip().endswith("}")):
                _add_line(moves, json.loads(line))
    except (
        KeyError,
        TypeError,
        ValueError,
        AttributeError,
        StopIteration,
        RecursionError,
    ) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise DataError(f"{path} is damaged at line {number}: {reason}") from None
    return Saved(path, header, arrangement, moves)


def _add_line(moves: list[Move], entry: dict[str, Any]) -> None:
    if "undo_to" in entry:
        del moves[entry["undo_to"] :]
    else:
        move = Move(*(entry[name] for name in Move._fields))
        moves.append(move._replace(chance=_outcomes(move.chance)))


def _arrangement(header: dict[str, Any]) -> Arrangement:
    sources = modules.restore(str(header["game"]), dict(header["sources"]))
    game = Game(sources, header["parameters"])
    players = [
        Player(
            one_line(each["name"]),
            agent_named(each["agent"], game.outline),
            bool(each["is_person"]),
        )
        for each in header["players"]
    ]
    if len(players) != len(game.seats):
        raise UsageError(f"it seats {len(players)}, and the game has {len(game.seats)} seats")
    _outcomes(header["chance"])
    dealing = game.dealing(header["seed"], header["stack"])
    return Arrangement(game, players, dealing, Limits(**header["limits"]).checked())
