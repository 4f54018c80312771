"""Spells the command that plays one particular game again."""

import shlex
from collections.abc import Mapping, Sequence

from pcgsl.engine.machine import Dealing, Limits, Machine
from pcgsl.engine.seating import HUMAN
from pcgsl.outline.constants import spell

# Past this many, typed answers no longer fit on a command line.
_MAX_ANSWERS = 500


def replay_command(
    machine: Machine,
    settings: Mapping[str, object],
    dealing: Dealing,
    game: int | None = None,
    answers: Sequence[str] = (),
    seated: bool = True,
) -> str:
    words = ["pcgsl", "run", machine.outline.sources.reference, "--seed", str(dealing.seed)]
    if game is not None:
        words += ["--game", str(game)]
    for name, value in settings.items():
        words += ["--set", f"{name}={spell(list(value) if isinstance(value, tuple) else value)}"]
    agents = {seat: agent for seat, agent in enumerate(machine.agents) if seated and agent != HUMAN}
    if len(set(machine.agents)) == 1 and agents:
        words += ["--seat", f"all={agents[0]}"]
    else:
        words += [word for seat, agent in agents.items() for word in ("--seat", f"{seat}={agent}")]
    if dealing.stack:
        words += ["--stack", " ".join(str(machine.wire.cards[serial]) for serial in dealing.stack)]
    for name, limit, usual in zip(Limits._fields, machine.limits, Limits(), strict=True):
        if limit != usual:
            words += [f"--max-{name}", str(limit)]
    command = shlex.join(words)
    if len(answers) > _MAX_ANSWERS:
        return f"{command}, with the same {len(answers):,} answers"
    return f"printf '%s\\n' {shlex.join(answers)} | {command}" if answers else command
