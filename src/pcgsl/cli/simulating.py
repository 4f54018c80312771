"""`simulate`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pcgsl.cli.options import AsJson, Dealing, GameName, count
from pcgsl.cli.streams import remark
from pcgsl.errors import UsageError
from pcgsl.text import plural, printable

if TYPE_CHECKING:
    from pcgsl.lab.simulation import Simulation

_USUAL_GAMES = "100_000"


def simulate(
    game: GameName,
    /,
    *,
    games: Annotated[str | None, Parameter(name=("--games", "-n"), help="How many (1e5).")] = None,
    threads: Annotated[str | None, Parameter(help="How many (one for each core).")] = None,
    as_json: AsJson = False,
    options: Dealing | None = None,
) -> None:
    """Play many games as native code. Seats without --seat play at random."""
    from pcgsl.lab.simulation import Simulation

    options = options or Dealing()
    total, first = count("-n", games or _USUAL_GAMES), options.first_game
    if options.game_number is not None:
        if games and first >= total:
            raise UsageError(f"games count from 0, so there is no game {first} among {total}")
        total = 1
    workers = None if threads is None else count("--threads", threads)
    seed = options.chosen_seed()
    simulation = Simulation(options.load(game), options.seats, seed, options.stack, options.limits)
    for warning in simulation.machine.facts.warnings:
        remark(warning)
    options.report_seed(seed)
    try:
        with _progress_bar(simulation.game.name, total) as progress:
            simulation.run(total, first, workers, progress)
    except KeyboardInterrupt:
        if simulation.results and simulation.results.games:
            remark(f"interrupted after {plural(simulation.results.games, 'game')}")
            _report(simulation, as_json)
        raise
    _report(simulation, as_json)


@contextmanager
def _progress_bar(name: str, total: int) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f} of {task.total:,.0f} games"),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task(printable(name), total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)


def _report(simulation: "Simulation", as_json: bool) -> None:
    results = simulation.results
    assert results is not None
    if as_json:
        print(json.dumps(results.to_json(), indent=2))
    else:
        from pcgsl.cli.report import print_results

        print_results(simulation.game.name, results)
    if results.first_unfinished is not None:
        left_out = plural(results.unfinished, "game")
        remark(f"pcgsl: warning: the figures leave out {left_out} that reached a limit")
        remark(f"  replay the first: {simulation.replay_command(results.first_unfinished)}")
