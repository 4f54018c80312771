#!/usr/bin/env python3
"""Plays a long game of Blackjack through the presenter, and fails if its memory keeps growing.

python3 scripts/run.py python scripts/soak_table.py [DECISIONS]
"""

import argparse
import gc
import os
import sys
import tempfile
from pathlib import Path

from pcgsl.syntax import modules
from pcgsl.table.intents import Command, Intent
from pcgsl.table.presenter import Presenter
from pcgsl.table.screens import Screen, TableScreen
from pcgsl.table.setup import Wishes

WISHES = Wishes(
    settings={"players": 5, "rebuy": True},
    seats={"1": "dealer", "2": "basic:leaveAfter=0", "3": "counter:leaveAfter=0"}
    | {"4": "drinker:leaveAfter=0"},
    seed=1,
)
REPORTS = 10
# The undo history and the log fill up in the first half. The chart, which fills and then drops
# every other point, swings the count by about 3%.
MAX_GROWTH_IN_SECOND_HALF = 0.05


class Sitter:
    """A view, and a person who bets $10 and takes every hint."""

    def __init__(self, presenter: Presenter) -> None:
        self.screens = 0
        self._presenter, self._is_due = presenter, False
        self._screen: Screen | None = None
        presenter.attach(self)
        self._wait()

    def show(self, screen: Screen) -> None:
        self._screen = screen
        self.screens += 1

    def wake_after(self, seconds: float) -> None:
        self._is_due = True

    def close(self) -> None:
        pass

    def _wait(self) -> None:
        while self._is_due:
            self._is_due = False
            self._presenter.wake()

    def _send(self, intent: Intent) -> None:
        self._presenter.handle(intent)
        self._wait()

    def decide(self) -> None:
        screen = self._screen
        assert isinstance(screen, TableScreen) and screen.prompt, "the game has stopped"
        if screen.prompt.entry:
            return self._send(Command.SUBMIT)
        self._send(Command.HINT)
        assert isinstance(self._screen, TableScreen) and self._screen.prompt
        return self._send(next(x.intent for x in self._screen.prompt.buttons if x.is_marked))


def resident_megabytes() -> str:
    statm = Path("/proc/self/statm")
    if not statm.exists():
        return "?"
    return f"{int(statm.read_text().split()[1]) * os.sysconf('SC_PAGE_SIZE') / 2**20:.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("decisions", type=int, nargs="?", default=2000, help="by the person")
    parser.add_argument("--instant", action="store_true", help="show no animation")
    arguments = parser.parse_args()
    stride, blocks = max(1, arguments.decisions // REPORTS), list[int]()
    with tempfile.TemporaryDirectory() as folder:
        pace = "instant" if arguments.instant else "normal"
        presenter = Presenter(WISHES, pace, Path(folder) / "soak")
        presenter.set_up(modules.read("blackjack"))
        presenter.deal()
        sitter = Sitter(presenter)
        print(f"{'decisions':>10} {'screens':>10} {'allocations':>12} {'resident MB':>12}")
        for report in range(1, REPORTS + 1):
            for _ in range(stride):
                sitter.decide()
            gc.collect()
            blocks.append(sys.getallocatedblocks())
            counts = f"{report * stride:>10,} {sitter.screens:>10,} {blocks[-1]:>12,}"
            print(f"{counts} {resident_megabytes():>12}", flush=True)
    growth = blocks[-1] / blocks[REPORTS // 2 - 1] - 1
    print(f"Allocations grew by {growth:.1%} in the second half.")
    return int(growth > MAX_GROWTH_IN_SECOND_HALF)


if __name__ == "__main__":
    sys.exit(main())
