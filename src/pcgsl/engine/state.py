"""A game in progress."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pcgsl.engine.commands import replay_command
from pcgsl.engine.decision import Choice, Decision, decision_from
from pcgsl.engine.machine import Dealing, Machine, Step, StoppedError
from pcgsl.engine.options import plain
from pcgsl.engine.seating import HUMAN
from pcgsl.errors import IllegalChoiceError
from pcgsl.ir.nodes import Status
from pcgsl.outline.constants import spell
from pcgsl.runtime.protocol import EVERYONE, Answerer, Event


class Answer(NamedTuple):
    """An option's number, or for an open read the value itself."""

    answerer: Answerer
    given: int | float | str = 0


@dataclass(frozen=True, eq=False, slots=True)
class Turn:
    """A link in the chain of what has happened, which clones share."""

    before: "Turn | None"
    answer: Answer | None
    log: Any


class Setting(NamedTuple):
    """What stays the same through one game."""

    machine: Machine
    settings: Mapping[str, object]
    dealing: Dealing
    logs_moves: bool


class State:
    """Made by `Game.start`. It rests at a decision, or at the game's end."""

    __slots__ = ("_decision", "_setting", "_step", "_turn", "game")

    def __init__(self, game: Any, setting: Setting) -> None:
        self.game, self._setting = game, setting
        self._turn: Turn | None = None
        self._decision: Decision | None = None
        self._step = Step(setting.machine.image, Status.RUNNING, None, 0)  # type: ignore[arg-type]
        self._take(None)

    def __repr__(self) -> str:
        decision = self.decision
        where = f"seat {decision.seat} to choose {decision.label}" if decision else "over"
        return f"<State of {self.game.name}: {where}>"

    @property
    def seed(self) -> int:
        return self._setting.dealing.seed

    @property
    def over(self) -> bool:
        return self._step.status is Status.OVER

    @property
    def decision(self) -> Decision | None:
        """None once the game is over."""
        if self._decision is None and not self.over:
            machine = self._setting.machine
            parts = machine.wire.event_at(self._step.log, self._step.question_at)
            self._decision = decision_from(parts, machine.facts, machine.outline.deck)
        return self._decision

    @property
    def awaits_person(self) -> bool:
        """Whether the decision belongs to a seat that was given no agent."""
        return (
            self.decision is not None and self._setting.machine.agents[self.decision.seat] == HUMAN
        )

    def _pending(self) -> Decision:
        if self.decision is None:
            raise IllegalChoiceError("the game is over, so there is nothing to choose")
        return self.decision

    def choose(self, option: object) -> None:
        """Answer the decision and play on to the next. If that raises, the state is unchanged."""
        decision = self._pending()
        value = option.value if isinstance(option, Choice) else option
        given = decision.value_read(value) if decision.reads else decision.position_of(value)
        self._take(Answer(Answerer.PERSON, given))

    def auto(self) -> None:
        """Let the seat's agent answer: its strategy, or else a random choice."""
        self._pending()
        self._take(Answer(Answerer.AGENT))

    def suggest(self) -> Any:
        """What `auto` would choose."""
        decision = self._pending()
        log = self._run(Answer(Answerer.ADVICE)).log
        _, (_, _, index, value) = next(self._setting.machine.wire.events(log, Event.ANSWER))
        return value if decision.reads else decision.options[index]

    def clone(self) -> "State":
        twin = object.__new__(State)
        twin.game, twin._setting, twin._step = self.game, self._setting, self._step
        twin._turn, twin._decision = self._turn, self._decision
        return twin

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "State":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the rules and the answers, and is played again to be read."""
        machine, _, dealing, logs_moves = self._setting
        answers = [(int(turn.answer[0]), turn.answer[1]) for turn in self._turns() if turn.answer]
        agents = [str(agent) for agent in machine.agents]
        return self.game._replay, (
            agents,
            tuple(machine.limits),
            tuple(dealing),
            logs_moves,
            answers,
        )

    @property
    def payoffs(self) -> list[float]:
        """For each seat, so far."""
        return self._outcome()[1:]

    @property
    def winners(self) -> list[str]:
        """Their names, in the game's order. Empty until the game is over."""
        return list(self._outcome()[0])

    @property
    def history(self) -> list[Choice]:
        facts = self._setting.machine.facts
        return [
            Choice(
                facts.seats.index(entity.number),
                facts.questions[number].label,
                plain(value, EVERYONE),
            )
            for _, (number, entity, _, value) in self._events(Event.ANSWER)
        ]

    @property
    def output(self) -> list[str]:
        """Everything that the game has printed, whoever it was meant for."""
        return [text for _, (text, _) in self._events(Event.PRINT)]

    @property
    def new_output(self) -> list[str]:
        """What it has printed since the last answer."""
        return self._printed(self._step.log)

    @property
    def records(self) -> dict[str, list[float]]:
        names = self._setting.machine.facts.records
        values: dict[str, list[float]] = {name: [] for name in names}
        for _, (number, value, *_) in self._events(Event.RECORD):
            values[names[number]].append(value)
        return values

    def _printed(self, log: Any) -> list[str]:
        return [text for _, (text, _) in self._setting.machine.wire.events(log, Event.PRINT)]

    def _turns(self) -> list[Turn]:
        turns, turn = [], self._turn
        while turn:
            turns.append(turn)
            turn = turn.before
        return turns[::-1]

    def _events(self, *kinds: Event) -> Iterator[tuple[Event, list[Any]]]:
        wire = self._setting.machine.wire
        return (event for turn in self._turns() for event in wire.events(turn.log, *kinds))

    def _outcome(self) -> list[Any]:
        machine = self._setting.machine
        return machine.wire.event_at(
            machine.run("outcome", self._step.block, self._setting.dealing).log, 0
        )

    def _take(self, answer: Answer | None) -> None:
        self._step = self._run(answer)
        self._turn, self._decision = Turn(self._turn, answer, self._step.log), None

    def _run(self, answer: Answer | None, beats: int = 0) -> Step:
        machine, _, dealing, logs_moves = self._setting
        answerer, given = answer or Answer(Answerer.HOST)
        if isinstance(given, str):
            encoded = given.encode(errors="replace")
            words = [len(encoded), *encoded]
        else:
            words = machine.wire.encode(given)
        try:
            return machine.run(
                "resume" if answer else "start",
                self._step.block,
                dealing,
                words,
                answerer=answerer,
                answer=words[0],
                logsMoves=logs_moves,
                beatsLeft=beats,
            )
        except StoppedError as stop:
            stop.error.output = self.output + self._printed(stop.log)
            stop.error.replay = self._replay_command(answer)
            raise stop.error from None

    def _replay_command(self, last: Answer | None) -> str:
        """What a person chose is typed in again. Agents choose the same by themselves."""
        machine, settings, dealing, _ = self._setting
        answers = [turn.answer for turn in self._turns() if turn.answer]
        choices = list(zip(self.history, answers, strict=True))
        if last and (decision := self.decision):
            value = last.given if decision.reads else decision.options[int(last.given)]
            choices.append((Choice(decision.seat, decision.label, value), last))
        seated = all(
            (machine.agents[choice.seat] == HUMAN) == (answer.answerer < Answerer.AGENT)
            for choice, answer in choices
        )
        typed = [
            spell(choice.value)
            for choice, answer in choices
            if not seated or answer.answerer < Answerer.AGENT
        ]
        return replay_command(machine, settings, dealing, answers=typed, seated=seated)
