"""Simulates a game many times, as native code on every core."""

import os
import time
from collections.abc import Callable

from pcgsl.engine.commands import replay_command
from pcgsl.engine.faults import GameError
from pcgsl.engine.game import Game, Stack
from pcgsl.engine.machine import Limits, Machine
from pcgsl.engine.seating import RANDOM, Seats, seat_agents
from pcgsl.engine.session import Session
from pcgsl.errors import UsageError
from pcgsl.lab.batch import Batch, GameFailedError, Worker
from pcgsl.lab.hosted import HostedBatch
from pcgsl.lab.results import Results, summarize
from pcgsl.lab.threads import MAX_THREADS, Pool, available_cores
from pcgsl.outline.parameters import whole_number
from pcgsl.runtime.protocol import Build, Purpose
from pcgsl.syntax import modules

_MAX_GAMES = 10**15


class Simulation:
    """Everything is checked and compiled here, before any game is played."""

    def __init__(
        self,
        game: Game,
        seats: Seats | None = None,
        seed: int | None = None,
        stack: Stack = None,
        limits: Limits | None = None,
    ) -> None:
        self.game = game = game.joined_by(seats)
        self.dealing, limits = game.dealing(seed, stack), limits or Limits()
        agents = game.agents(seats, allows_people=False)
        self._is_hosted = any(each.is_hosted for each in agents.values())
        # A Python agent gains nothing from threads, and need not be safe among them.
        self._has_bots = any(each.bot is not None for each in agents.values())
        strategies = tuple(sorted({each.name for each in agents.values() if each.is_strategy}))
        native = Build(Purpose.SIMULATE, True, bool(self.dealing.stack), strategies)
        compiled = game.compiled(game.play_build if self._is_hosted else native)
        if any(each.budget for each in agents.values()):
            game.thinking_build()
        self.machine = Machine(
            compiled, seat_agents(agents, game.seat_names(compiled), RANDOM), limits
        )
        self._session = Session(self.machine, game.settings, self.dealing, self._has_bots)
        self.results: Results | None = None  # Of the latest run, even if Ctrl-C cut it short.

    def run(
        self,
        games: int,
        first: int = 0,
        threads: int | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> Results:
        games, first = (
            _count("games", games, 1, _MAX_GAMES),
            _count("the first game", first, 0, _MAX_GAMES),
        )
        threads = (
            available_cores() if threads is None else _count("threads", threads, 1, MAX_THREADS)
        )
        pool = Pool(self._new_batch, range(first, first + games), 1 if self._has_bots else threads)
        started = time.perf_counter()
        try:
            pool.run(progress)
        except GameFailedError as failure:
            if isinstance(failure.error, GameError):
                failure.error.replay = self.replay_command(failure.number)
            raise failure.error from failure.__cause__
        finally:
            self.results = summarize(
                self.machine, pool.totals, self.dealing.seed, time.perf_counter() - started
            )
        return self.results

    def replay_command(self, number: int) -> str:
        return replay_command(self._session, number)

    def _new_batch(self) -> Worker:
        if self._is_hosted:
            return HostedBatch(self.game, self._session)
        return Batch(self.machine, self.dealing)


def _count(what: str, given: object, lowest: int, highest: int) -> int:
    number = whole_number(str(given))
    if number is None or not lowest <= number <= highest:
        raise UsageError(f"{what} must be a whole number from {lowest} to {highest:,}, not {given}")
    return number


def simulate(
    game: Game | str | os.PathLike[str],
    games: int = 10_000,
    *,
    seats: Seats | None = None,
    seed: int | None = None,
    stack: Stack = None,
    threads: int | None = None,
    max_passes: int = Limits().passes,
    max_steps: int = Limits().steps,
    progress: Callable[[int], None] | None = None,
) -> Results:
    """Play many games. Seats that `seats` does not name play at random.

    The results depend on the seed alone, and not on the threads. `progress` is called now and
    then with the number of games played.
    """
    if not isinstance(game, Game):
        game = Game(modules.read(game), {})
    simulation = Simulation(game, seats, seed, stack, Limits(max_passes, max_steps))
    return simulation.run(games, threads=threads, progress=progress)
