"""Groups what has happened into cues, and says how long a person needs to take each one in."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pcgsl.engine.moment import Beat
from pcgsl.runtime.protocol import EVERYONE, Event

# How many times as fast as usual. At the last, nothing is animated.
PACES = {
    "slowest": 0.35,
    "slow": 0.6,
    "normal": 1.0,
    "fast": 2.0,
    "fastest": 5.0,
    "instant": float("inf"),
}

THINKING = 0.55
_DEALING, _QUICK_DEALING = 0.3, 0.07
_LONG_RUN = 14
_HOLDS = {Event.PRINT: 0.35, Event.REVEAL: 0.4, Event.SHUFFLE: 0.2, Event.ANSWER: 0.15}
BEFORE_SWEEP, BEFORE_SWEEPING_BANNERS = 0.8, 2.0


class Cue(NamedTuple):
    beats: list[Beat]
    seconds: float
    clears_table: bool = False  # It takes away cards that everyone was looking at.

    @property
    def moves(self) -> list[list[Any]]:
        return [values for beat in self.beats for kind, values in beat.events if kind is Event.MOVE]


def _kind(beat: Beat) -> Event | None:
    return beat.events[-1][0] if beat.number and beat.events else None


def cues(beats: Iterable[Beat], viewers: list[int]) -> Iterator[Cue]:
    """`viewers` says for each entity who sees it. Cards swept to one hidden pile go together."""

    def sweep_target(beat: Beat) -> int | None:
        target = beat.events[-1][1][2].number
        return target if viewers[target] == 0 else None

    for kind, grouped in itertools.groupby(beats, _kind):
        run = list(grouped)
        if kind is not Event.MOVE:
            seconds = _HOLDS.get(kind, 0) if kind is not None else 0
            yield from (Cue([beat], seconds * min(1, 4 / len(run))) for beat in run)
            continue
        dealing = _QUICK_DEALING if len(run) > _LONG_RUN else _DEALING
        for target, moves in itertools.groupby(run, sweep_target):
            if target is None:
                yield from (Cue([beat], dealing) for beat in moves)
                continue
            sweep = Cue(list(moves), _DEALING)
            is_seen = any(viewers[source.number] == EVERYONE for _, source, _ in sweep.moves)
            yield sweep._replace(seconds=_DEALING if is_seen else dealing / 2, clears_table=is_seen)
