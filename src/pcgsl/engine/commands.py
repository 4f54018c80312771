"""Spells the command that plays one particular game again."""

import itertools
import shlex
from collections.abc import Sequence

from pcgsl.engine.decision import decision_from
from pcgsl.engine.machine import Limits
from pcgsl.engine.seating import HUMAN, RANDOM, Agent
from pcgsl.engine.session import Session, Turn
from pcgsl.outline.constants import spell
from pcgsl.runtime.protocol import Answerer, Event

# Past this many, typed answers no longer fit on a command line.
_MAX_ANSWERS = 500


def replay_command(session: Session, game: int | None = None, agents: Sequence[Agent] = ()) -> str:
    machine, settings, dealing, _ = session
    words = ["pcgsl", "run", machine.outline.sources.reference, "--seed", str(dealing.seed)]
    if game is not None:
        words += ["--game", str(game)]
    for name, value in settings.items():
        words += ["--set", f"{name}={spell(list(value) if isinstance(value, tuple) else value)}"]
    agents = agents or machine.agents
    for who, agent in [("all", agents[0])] if len(set(agents)) == 1 else enumerate(agents):
        words += ["--seat", f"{who}={agent}"] * (agent != HUMAN)
    if dealing.stack:
        words += ["--stack", " ".join(str(machine.wire.cards[serial]) for serial in dealing.stack)]
    for name, limit, usual in zip(Limits._fields, machine.limits, Limits(), strict=True):
        if limit != usual:
            words += [f"--max-{name}", str(limit)]
    return shlex.join(words)


def replay_with_answers(session: Session, failed: Turn) -> str:
    """A seat that only its agent answered for is left to it again. The rest are typed in."""
    machine, turns = session.machine, failed.lineage()
    typed, told, asked_seats = list[tuple[int, str]](), set[int](), set[int]()
    for asked, answered in itertools.pairwise(turns):
        *_, (_, question) = session.events(asked, Event.QUESTION)
        decision = decision_from(question, machine.facts, machine.outline.deck)
        asked_seats.add(decision.seat)
        if answered.answer.answerer is Answerer.PERSON:
            told.add(decision.seat)
        for _, (_, _, index, value) in session.events(answered, Event.ANSWER):
            typed.append(
                (decision.seat, spell(value if index is None else decision.options[index]))
            )
    agents = [
        HUMAN if seat in told else RANDOM if agent == HUMAN and seat in asked_seats else agent
        for seat, agent in enumerate(machine.agents)
    ]
    command = replay_command(session, agents=agents)
    answers = [text for seat, text in typed if seat in told]
    if len(answers) > _MAX_ANSWERS:
        return f"{command}, with the same {len(answers):,} answers"
    return f"printf '%s\\n' {shlex.join(answers)} | {command}" if answers else command
