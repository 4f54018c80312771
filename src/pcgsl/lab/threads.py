"""Shares a simulation's games among threads, with sums that do not depend on how."""

import os
import threading
from collections.abc import Callable, Iterator

from pcgsl.lab.batch import GameFailedError, Totals, Worker

MAX_THREADS = 1024
_MAX_CHUNK = 16_384
_POLL_SECONDS = 0.1


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunks(numbers: range) -> Iterator[range]:
    """They grow with the games already handed out, so that short runs share well too.

    Doubles are summed within a chunk, and the chunks in order. As the chunks do not depend on the
    threads or the clock, neither does any digit of the result.
    """
    done = 0
    while done < len(numbers):
        size = min(1 + done // 16, _MAX_CHUNK)
        yield numbers[done : done + size]
        done += size


class Pool:
    def __init__(self, new_batch: Callable[[], Worker], numbers: range, threads: int) -> None:
        self.totals = Totals()  # Of the first games, with no gap.
        self._batches = [new_batch() for _ in range(min(threads, len(numbers)))]
        self._chunks = enumerate(chunks(numbers))
        self._early: dict[int, Totals] = {}
        self._merged = 0
        self._failures: list[Exception] = []
        self._lock = threading.Lock()

    def run(self, progress: Callable[[int], None] | None) -> None:
        """Raises the failure of the first game that has one."""
        workers = [
            threading.Thread(target=self._work, args=(each,), daemon=True) for each in self._batches
        ]
        try:
            for worker in workers:
                worker.start()
            for worker in workers:
                while worker.is_alive():
                    worker.join(_POLL_SECONDS)
                    if progress:
                        progress(self.totals.games)
        finally:
            with self._lock:
                self._chunks, self._merged = enumerate(()), -1
            for batch in self._batches:
                batch.cancel()
        if self._failures:
            raise min(
                self._failures,
                key=lambda each: each.number if isinstance(each, GameFailedError) else -1,
            )

    def _work(self, batch: Worker) -> None:
        try:
            while (chunk := self._next()) and (totals := batch.play(chunk[1])):
                self._merge(chunk[0], totals)
        except Exception as failure:
            self._failures.append(failure)

    def _next(self) -> tuple[int, range] | None:
        with self._lock:
            return None if self._failures else next(self._chunks, None)

    def _merge(self, position: int, totals: Totals) -> None:
        with self._lock:
            self._early[position] = totals
            while self._merged in self._early:
                self.totals.add(self._early.pop(self._merged))
                self._merged += 1
