"""Sums from the runtime, and the statistics that follow from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pcgsl.runtime.protocol import Column

_ADDED = (*range(Column.LOWEST), *range(Column.TOTALS, Column.SHIFT - Column.TOTALS))
_SHIFT = Column.SHIFT - Column.TOTALS


@dataclass(frozen=True)
class Stat:
    """A figure that too few values leave undefined is None. `se` is computed over games."""

    n: int = 0
    mean: float | None = None
    sd: float | None = None
    se: float | None = None
    min: float | None = None
    max: float | None = None
    by: dict[str, "Stat"] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("n", "mean", "sd", "se", "min", "max")}
        return figures | (
            {"by": {key: each.to_json() for key, each in self.by.items()}} if self.by else {}
        )


class Sums:
    """A row's columns from `Column.TOTALS` on."""

    def __init__(self, columns: Sequence[float]) -> None:
        self.columns = list(columns)

    @classmethod
    def of_wins(cls, wins: float, games: float) -> "Sums":
        """A 1 in each game won, and a 0 in every other."""
        each_game = [games, wins, games, wins, wins, games, float(wins == games), float(wins > 0)]
        return cls([*each_game, games, wins, wins, games, 0])

    @classmethod
    def of_game(cls, pairs: Sequence[tuple[float, float]]) -> "Sums":
        """From one game's values and their weights."""
        ratios = [value / weight if weight else 0.0 for value, weight in pairs]
        shift = float(math.trunc(ratios[0]))
        terms = [(value - shift * weight, weight) for value, weight in pairs]
        products = [(v, w, v * v, v * w, w * w) for v, w in terms]
        total, weight, *second_order = map(float, map(sum, zip(*products, strict=True)))
        each_value = [
            len(pairs),
            total,
            weight,
            *second_order,
            float(min(ratios)),
            float(max(ratios)),
        ]
        return cls([*each_value, 1, total * total, total * weight, weight * weight, shift])

    def add(self, other: "Sums") -> None:
        mine, theirs = self.columns, other._shifted_to(self.columns[_SHIFT])
        for column in _ADDED:
            mine[column] += theirs[column]
        mine[Column.LOWEST] = min(mine[Column.LOWEST], theirs[Column.LOWEST])
        mine[Column.HIGHEST] = max(mine[Column.HIGHEST], theirs[Column.HIGHEST])

    def _shifted_to(self, shift: float) -> list[float]:
        columns, gap = list(self.columns), self.columns[_SHIFT] - shift
        columns[Column.SUM] += gap * columns[Column.WEIGHT]
        for squares in (Column.SQUARES, Column.GAME_SQUARES - Column.TOTALS):
            products, weight_squares = columns[squares + 1 : squares + 3]
            columns[squares] += gap * (2 * products + gap * weight_squares)
            columns[squares + 1] += gap * weight_squares
        return columns

    def stat(self, by: dict[str, Stat] | None = None) -> Stat:
        """The mean is a ratio of totals, and its error comes from the games' own residuals."""
        (
            count,
            total,
            weight,
            squares,
            products,
            weight_squares,
            lowest,
            highest,
            games,
            *per_game,
            shift,
        ) = self.columns
        if not weight:
            return Stat(int(count), by=by or {})
        mean = total / weight

        def spread(squares: float, products: float, weight_squares: float) -> float:
            is_constant = lowest == highest
            return (
                0.0
                if is_constant
                else max(0.0, squares - 2 * mean * products + mean * mean * weight_squares)
            )

        sd = se = None
        if count > 1:
            sd = math.sqrt(spread(squares, products, weight_squares) / (count - 1)) / abs(
                weight / count
            )
        if games > 1:
            se = math.sqrt(spread(*per_game) * games / (games - 1)) / abs(weight)
        return Stat(
            int(count),
            _finite((total + shift * weight) / weight),
            _finite(sd),
            _finite(se),
            _finite(lowest),
            _finite(highest),
            by or {},
        )


def _finite(figure: float | None) -> float | None:
    # Adding zero turns -0.0 into 0.0.
    return figure + 0.0 if figure is not None and math.isfinite(figure) else None
