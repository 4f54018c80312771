"""The progress bar of every command that plays many games."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pcgsl.text import printable


@contextmanager
def progress_bar(
    name: str, total: int | None, status: str, estimates_time: bool = False
) -> Iterator[Callable[..., None] | None]:
    """Gives a function that takes Rich's task fields and redraws, or None without a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[status]}"),
        *[progress.TimeRemainingColumn()] * estimates_time,
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task(printable(name), total=total, status=status)
        yield partial(bar.update, task, refresh=True)
