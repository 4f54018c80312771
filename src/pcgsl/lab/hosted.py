"""Plays runs of games whose agents need the host, and sums them as the runtime would."""

from collections import defaultdict

from pcgsl.engine.bots import AgentError
from pcgsl.engine.faults import GameError, UnfinishedError
from pcgsl.engine.game import Game
from pcgsl.engine.session import Session
from pcgsl.engine.state import State
from pcgsl.lab.batch import GameFailedError, RowName, Totals
from pcgsl.lab.statistics import Sums
from pcgsl.runtime.protocol import Event, Row, Tag, game_seed, record_row


class HostedBatch:
    def __init__(self, game: Game, session: Session) -> None:
        self._game, self._session = game, session
        self._is_cancelled = False

    def cancel(self) -> None:
        self._is_cancelled = True

    def play(self, numbers: range) -> Totals | None:
        totals = Totals()
        for number in numbers:
            try:
                rows = self._play_one(number)
            except UnfinishedError:
                totals.add(Totals(1, unfinished=1, first_unfinished=number))
            except (GameError, AgentError) as error:
                raise GameFailedError(number, error) from error.__cause__
            else:
                totals.add(Totals(1, rows=rows))
            if self._is_cancelled:
                return None
        return totals

    def _play_one(self, number: int) -> dict[RowName, Sums]:
        dealing, machine = self._session.dealing, self._session.machine
        session = self._session._replace(
            dealing=dealing._replace(seed=game_seed(dealing.seed, number))
        )
        state, decisions = State(self._game, session), 0
        values: defaultdict[RowName, list[tuple[float, float]]] = defaultdict(list)
        while (decision := state.decision) and not self._is_cancelled:
            if not decision.reads:
                values[Row.OPTIONS,].append((len(decision.options), 1))
            state.auto()
            decisions += 1

        values[Row.DECISIONS,].append((decisions, 1))
        winners, *payoffs = state._moment().outcome()
        for winner in winners:
            values[Row.ENTITIES + 2 * winner.number,].append((1, 1))
        for entity, payoff in zip(machine.facts.seats, payoffs, strict=True):
            values[Row.ENTITIES + 2 * entity + 1,].append((payoff, 1))
        for record, value, weight, key, seat in state._events(Event.RECORD):
            name: RowName = (record_row(len(machine.outline.entities), record),)
            name += () if seat is None else (Tag.SEAT, seat.number)
            values[name].append((value, weight))
            if key is not None:
                values[*name, *machine.wire.tagged(key)].append((value, weight))
        return {name: Sums.of_game(pairs) for name, pairs in values.items()}
