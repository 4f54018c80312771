"""What a simulation found."""

from dataclasses import dataclass
from typing import Any

from pcgsl.engine.machine import Machine
from pcgsl.lab.batch import RowName, Totals
from pcgsl.lab.statistics import Stat, Sums
from pcgsl.outline.constants import spell
from pcgsl.runtime.protocol import Column, Row, Tag, record_row


@dataclass(frozen=True)
class SeatResults:
    name: str
    agent: str
    wins: Stat
    payoff: Stat
    records: dict[str, Stat]

    def to_json(self) -> dict[str, Any]:
        entry = {
            "name": self.name,
            "agent": self.agent,
            "wins": self.wins.to_json(),
            "payoff": self.payoff.to_json(),
        }
        return entry | ({"records": _each_to_json(self.records)} if self.records else {})


@dataclass(frozen=True)
class Results:
    """The statistics cover the finished games."""

    games: int
    unfinished: int
    first_unfinished: int | None  # That game's number.
    seed: int
    seconds: float  # Spent playing, without compiling.
    decisions: Stat
    options: Stat
    seats: list[SeatResults]
    records: dict[str, Stat]
    other_winners: dict[str, Stat]  # The wins of entities that are not seats.

    def to_json(self) -> dict[str, Any]:
        result = {
            "games": self.games,
            "unfinished": self.unfinished,
            "seed": self.seed,
            "seconds": self.seconds,
            "decisions": self.decisions.to_json(),
            "options": self.options.to_json(),
            "seats": [seat.to_json() for seat in self.seats],
            "records": _each_to_json(self.records),
        }
        return result | (
            {"other_winners": _each_to_json(self.other_winners)} if self.other_winners else {}
        )


def _each_to_json(stats: dict[str, Stat]) -> dict[str, Any]:
    return {name: stat.to_json() for name, stat in stats.items()}


def summarize(machine: Machine, totals: Totals, seed: int, seconds: float) -> Results:
    rows, wire, facts = totals.rows, machine.wire, machine.facts
    finished = totals.games - totals.unfinished

    def stat(name: RowName) -> Stat:
        if name not in rows:
            return Stat()
        keyed = sorted(each for each in rows if each[:-2] == name and each[-2] != Tag.SEAT)
        return rows[name].stat(
            {spell(wire.scalar(*each[-2:])): rows[each].stat() for each in keyed}
        )

    def wins(entity: int) -> Stat:
        row = rows.get((Row.ENTITIES + 2 * entity,))
        return Sums.of_wins(row.columns[Column.COUNT] if row else 0, finished).stat()

    def records(*key: int) -> dict[str, Stat]:
        entities = len(machine.outline.entities)
        names = {
            name: (record_row(entities, number), *key) for number, name in enumerate(facts.records)
        }
        return {name: stat(row) for name, row in names.items() if row in rows}

    seats = [
        SeatResults(
            str(wire.entities[entity]),
            str(agent),
            wins(entity),
            stat((Row.ENTITIES + 2 * entity + 1,)),
            records(Tag.SEAT, entity),
        )
        for entity, agent in zip(facts.seats, machine.agents, strict=True)
    ]
    others = [each for each in wire.entities if each.number not in facts.seats]
    overall = records()
    for entity in others:
        overall |= {
            f"{entity}.{name}": each for name, each in records(Tag.SEAT, entity.number).items()
        }
    return Results(
        totals.games,
        totals.unfinished,
        totals.first_unfinished,
        seed,
        seconds,
        decisions=stat((Row.DECISIONS,)),
        options=stat((Row.OPTIONS,)),
        seats=seats,
        records=overall,
        other_winners={str(each): wins(each.number) for each in others if wins(each.number).mean},
    )
