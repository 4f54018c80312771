"""Plays runs of consecutive games on one thread, and reads their sums."""

from array import array
from dataclasses import dataclass, field
from typing import Any, Protocol

from pcgsl.engine.faults import fault
from pcgsl.engine.machine import Dealing, Machine, deal
from pcgsl.errors import DataError, Error
from pcgsl.ir.nodes import Status
from pcgsl.lab.statistics import Sums
from pcgsl.runtime.protocol import MAX_KEYS, Column, record_row

# A fixed row's number, and then a tag and a value for each key below it.
RowName = tuple[Any, ...]


@dataclass
class Totals:
    games: int = 0
    unfinished: int = 0
    first_unfinished: int | None = None
    rows: dict[RowName, Sums] = field(default_factory=dict)

    def add(self, later: "Totals") -> None:
        self.games += later.games
        self.unfinished += later.unfinished
        if self.first_unfinished is None:
            self.first_unfinished = later.first_unfinished
        for name, sums in later.rows.items():
            if name in self.rows:
                self.rows[name].add(sums)
            else:
                self.rows[name] = sums
        # The runtime counts only the keys of the games at hand.
        if len(self.rows) > MAX_KEYS and sum(len(name) > 1 for name in self.rows) > MAX_KEYS:
            raise DataError(f"the records have more than {MAX_KEYS:,} different keys")


class GameFailedError(Exception):
    def __init__(self, number: int, error: Error) -> None:
        self.number, self.error = number, error


class Worker(Protocol):
    def play(self, numbers: range) -> Totals | None: ...

    def cancel(self) -> None: ...


class Batch:
    def __init__(self, machine: Machine, dealing: Dealing) -> None:
        self.machine, self.workspace = machine, machine.new_workspace()
        workspace, layout = self.workspace, machine.compiled.layout
        self._fixed_rows = record_row(len(machine.outline.entities), len(machine.facts.records))
        self._rows = array("d", [0]) * ((self._fixed_rows + MAX_KEYS) * Column.COLUMNS)
        self._keys, self._key_index = (array("q", [0]) * (2 * MAX_KEYS) for _ in range(2))
        image = machine.image[layout.image_start - layout.state_start :]
        workspace.load(machine.image)
        workspace.bind("image", array("B", image))
        workspace.bind("rows", self._rows)
        workspace.bind("keys", self._keys)
        workspace.bind("keyIndex", self._key_index)
        workspace.bind("touched", array("q", [0]) * (self._fixed_rows + MAX_KEYS))
        workspace["imageStart"], workspace["imageSize"] = layout.image_start, len(image)
        deal(workspace, dealing)
        self._is_cancelled = False

    def cancel(self) -> None:
        """From any thread: the game at hand meets its limits at once, and `play` returns None."""
        self._is_cancelled = True
        self.workspace["passLimit"] = self.workspace["decisionLimit"] = 0

    def play(self, numbers: range) -> Totals | None:
        workspace = self.workspace
        workspace["gameNumber"], workspace["lastGame"] = numbers[0], numbers[-1]
        workspace["unfinished"] = 0
        while (status := workspace.call("simulate")) is not Status.RUNNING:
            if self._is_cancelled:
                return None
            if not workspace.grow(status):
                raise GameFailedError(
                    workspace["gameNumber"], fault(workspace, self.machine.wire, status)
                )
        unfinished = workspace["unfinished"]
        return Totals(
            len(numbers),
            unfinished,
            workspace["firstUnfinished"] if unfinished else None,
            self._drain(),
        )

    def _drain(self) -> dict[RowName, Sums]:
        names: list[RowName] = [(row,) for row in range(self._fixed_rows)]
        for entry in range(self.workspace["keyCount"]):
            parent, tag = divmod(self._keys[2 * entry], 16)
            names.append((*names[parent], tag, self._keys[2 * entry + 1]))
        rows, width = {}, Column.COLUMNS
        for row, name in enumerate(names):
            if self._rows[row * width + Column.GAMES]:
                rows[name] = Sums(self._rows[row * width + Column.TOTALS : (row + 1) * width])
        self._rows[: len(names) * width] = array("d", [0]) * (len(names) * width)
        if self.workspace["keyCount"]:
            self._key_index[:] = array("q", [0]) * len(self._key_index)
            self.workspace["keyCount"] = 0
        return rows
