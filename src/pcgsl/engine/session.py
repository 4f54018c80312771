"""What stays the same through one game, and the chain of turns that is its history."""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pcgsl.engine.machine import Dealing, Machine, Step
from pcgsl.runtime.protocol import Answerer, Event


class Answer(NamedTuple):
    """What takes a game on to its next decision, or at the start to its first."""

    answerer: Answerer = Answerer.HOST
    given: int | float | str = 0  # An option's number, or for an open read the value itself.
    chance: tuple[int, ...] = ()  # Stored outcomes, which overrule the seed's.


@dataclass(frozen=True, eq=False, slots=True)
class Turn:
    """An answer and what followed from it. Clones share their common past."""

    before: "Turn | None"
    answer: Answer
    log: "array[int]"
    seen_by: dict[int, tuple[Any, ...]] = field(default_factory=dict)

    def lineage(self) -> list["Turn"]:
        """From the start of the game to this one."""
        turns = [self]
        while turns[-1].before:
            turns.append(turns[-1].before)
        return turns[::-1]


class Session(NamedTuple):
    machine: Machine
    settings: Mapping[str, object]
    dealing: Dealing
    logs_moves: bool

    def step(self, block: bytes | None, answer: Answer, beats: int = 0) -> Step:
        """Play on from `block`, or from the start. With `beats`, pause after so many."""
        if isinstance(answer.given, str):
            encoded = answer.given.encode(errors="replace")
            words = [len(encoded), *encoded]
        else:
            words = self.machine.wire.encode(answer.given)
        return self.machine.run(
            "resume" if block else "start",
            block or self.machine.image,
            self.dealing,
            {"input": words, "script": answer.chance},
            answerer=answer.answerer,
            answer=words[0],
            scriptLength=len(answer.chance),
            logsMoves=self.logs_moves,
            beatsLeft=beats,
        )

    def ask(self, entry: str, block: bytes, **context: int) -> list[list[Any]]:
        """The values of each event that an entry point sends about a state."""
        log = self.machine.run(entry, block, self.dealing, {}, **context).log
        return [values for _, values in self.machine.wire.events(log)]

    def events(self, turn: Turn, *kinds: Event) -> Iterator[tuple[Event, list[Any]]]:
        return self.machine.wire.events(turn.log, *kinds)
