"""Thinking that may take long, done beside the view so that the view stays responsive."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

T = TypeVar("T")

# A quick answer is waited for, and spares the view a round trip.
_PATIENCE_SECONDS = 0.02


class Pondering(Generic[T]):
    """The thread is a daemon, unlike an executor's, so that quitting need not wait for it."""

    def __init__(self, think: Callable[[], T]) -> None:
        self._future: Future[T] = Future()
        threading.Thread(target=self._run, args=(think,), daemon=True).start()

    def _run(self, think: Callable[[], T]) -> None:
        try:
            self._future.set_result(think())
        except BaseException as error:
            self._future.set_exception(error)

    @property
    def is_done(self) -> bool:
        return bool(wait([self._future], _PATIENCE_SECONDS).done)

    def result(self) -> T:
        return self._future.result()
