"""What the table remembers of a game's events: the log, who said and played what, and the banks."""

from collections import deque
from copy import copy
from typing import Any

from pcgsl.engine.moment import Beat, Moment
from pcgsl.engine.options import Unseen
from pcgsl.engine.view import Answered, Printed, witnessed
from pcgsl.runtime.protocol import EVERYONE, ONLOOKER, Event
from pcgsl.table.match import Match
from pcgsl.table.wording import units_of, worded
from pcgsl.text import humanized, one_line
from pcgsl.values.cards import Card
from pcgsl.values.money import Money

_LOG_LENGTH = 100
# The chart keeps between this many points and twice as many, however long the game.
_CHART_POINTS = 250


class Commentary:
    def __init__(self, match: Match) -> None:
        self._match, self._machine = match, match.session.machine
        self._log: deque[tuple[Event, list[Any]]] = deque(maxlen=_LOG_LENGTH)
        self.said: dict[int, str] = {}
        self.played_by: dict[int, int | None] = {}  # By the identity of the card.
        self.last_to_answer: int | None = None
        self.course: list[list[Money | float]] = []
        self._rounds, self._rounds_per_point = 0, 1

    def copied(self) -> "Commentary":
        twin = copy(self)
        twin._log, twin.course = copy(self._log), copy(self.course)
        twin.said, twin.played_by = copy(self.said), copy(self.played_by)
        return twin

    def seat_of(self, entity: int) -> int | None:
        holder, seats = self._machine.outline.entities[entity].holder, self._machine.facts.seats
        number = entity if holder is None else holder
        return seats.index(number) if number in seats else None

    def follow(self, beat: Beat) -> None:
        for kind, values in beat.events:
            if kind in (Event.PRINT, Event.ANSWER):
                self._log.append((kind, values))
            if kind is Event.MOVE:
                self.played_by[id(values[0].card)] = self.seat_of(values[1].number)
            elif kind is Event.ANSWER:
                self._hear(values)
            elif kind is Event.ROUND:
                self._begin_round(beat)

    def _hear(self, values: list[Any]) -> None:
        for answer in witnessed(self._machine, Event.ANSWER, values, ONLOOKER):
            assert isinstance(answer, Answered)
            self.last_to_answer = answer.seat
            self.said[answer.seat] = "" if _holds(answer, Card, Unseen) else self._phrase(answer)

    def _phrase(self, answer: Answered) -> str:
        text = worded(answer.value, self._machine.outline.deck)
        needs_label = isinstance(answer.value, int | float | Money)
        return f"{humanized(answer.label)} {text}" if needs_label else text

    def _begin_round(self, beat: Beat) -> None:
        self.said, self.last_to_answer = {}, None
        if self._rounds % self._rounds_per_point == 0:
            self.course.append(self.standings(beat.moment()))
        self._rounds += 1
        if len(self.course) > 2 * _CHART_POINTS:
            self.course, self._rounds_per_point = self.course[::2], 2 * self._rounds_per_point

    def standings(self, moment: Moment) -> list[Money | float]:
        """Each seat's bank, or if it has none its payoff."""
        entities, look = self._machine.outline.entities, self._match.look
        standings: list[Money | float] = list(moment.payoffs())
        for seat, entity in enumerate(self._machine.facts.seats):
            if entity < len(entities):
                bank = look.one("bank", entities[entity].kind, entity, moment, EVERYONE)
                standings[seat] = bank if isinstance(bank, Money | int) else standings[seat]
        return standings

    def charted(self, moment: Moment) -> list[tuple[float, ...]]:
        """For each seat, its standing round by round until now."""
        points = [*self.course, self.standings(moment)]
        return [tuple(map(units_of, column)) for column in zip(*points, strict=True)]

    def lines(self, viewers: int) -> tuple[str, ...]:
        lines: list[str] = []
        for event in self._log:
            for each in witnessed(self._machine, *event, viewers):
                if isinstance(each, Printed):
                    lines += filter(None, map(one_line, each.text[:2000].splitlines()))
                elif isinstance(each, Answered) and _is_told(each):
                    lines.append(f"{self._match.players[each.seat].name}: {self._phrase(each)}")
        return tuple(lines[-_LOG_LENGTH:])


def _is_told(answer: Answered) -> bool:
    return answer.value is not None and not _holds(answer, Unseen)


def _holds(answer: Answered, *kinds: type) -> bool:
    parts = answer.value if isinstance(answer.value, tuple) else (answer.value,)
    return any(isinstance(each, kinds) for each in parts)
