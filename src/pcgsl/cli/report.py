"""Prints tables of results and of a game's settings."""

import math
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pcgsl.lab.results import Results
from pcgsl.lab.statistics import Stat
from pcgsl.text import plural, printable

_MISSING = "–"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold")
    for position, heading in enumerate(headings):
        table.add_column(
            heading, justify="left" if position < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if table.row_count:
        console = Console(highlight=False)
        if not console.is_terminal:
            console.width = 120
        console.print()
        console.print(table)


def with_error(stat: Stat, scale: float = 1, unit: str = "") -> str:
    """The mean, to the two digits of its standard error."""
    if stat.mean is None:
        return _MISSING
    mean, error = stat.mean * scale, (stat.se or 0) * scale
    if not error:
        return f"{_figure(mean)}{unit}"
    digits = min(12, max(0, 1 - math.floor(math.log10(error))))
    return f"{mean:,.{digits}f}{unit} ± {error:,.{digits}f}"


def _figure(figure: float | None) -> str:
    if figure is None:
        return _MISSING
    return f"{figure:,.0f}" if 1000 <= abs(figure) < 1e15 else f"{figure:.4g}"


def _measures(name: str, stat: Stat) -> Iterator[list[str]]:
    yield [name, f"{stat.n:,}", with_error(stat), *map(_figure, (stat.sd, stat.min, stat.max))]
    for key, keyed in stat.by.items():
        yield from _measures(f"  by {key}", keyed)


def print_results(name: str, results: Results) -> None:
    rate = results.games / max(results.seconds, 1e-9)
    unfinished = f", {results.unfinished:,} unfinished" if results.unfinished else ""
    pace = f"in {results.seconds:.2f} s ({rate:,.0f} a second), seed {results.seed}"
    print(f"{printable(name)}: {plural(results.games, 'game')}{unfinished} {pace}")

    seats = [
        [each.name, each.agent, with_error(each.wins, 100, "%"), with_error(each.payoff)]
        for each in results.seats
    ]
    seats += [
        [who, _MISSING, with_error(wins, 100, "%"), _MISSING]
        for who, wins in results.other_winners.items()
    ]
    print_table(["Seat", "Agent", "Wins", "Payoff"], seats, text_columns=2)

    stats = [("decisions per game", results.decisions), ("options per decision", results.options)]
    stats += results.records.items()
    stats += [
        (f"{seat.name}: {record}", each)
        for seat in results.seats
        for record, each in seat.records.items()
    ]
    rows = (row for measure, stat in stats if stat.n for row in _measures(measure, stat))
    print_table(["Measure", "Count", "Mean", "SD", "Min", "Max"], rows, text_columns=1)
    print("\n± is one standard error.")
