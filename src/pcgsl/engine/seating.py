"""Who sits where: reads `{0: "random", "all": "counter:spread=8"}`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pcgsl.errors import UsageError
from pcgsl.outline.outline import Outline
from pcgsl.text import unknown

Seats = Mapping[int, str] | Mapping[str, str] | Mapping[int | str, str]


class Agent(NamedTuple):
    name: str
    settings: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        settings = ",".join(f"{name}={value}" for name, value in self.settings)
        return f"{self.name}:{settings}" if settings else self.name

    @property
    def is_strategy(self) -> bool:
        return self not in (RANDOM, HUMAN)


RANDOM, HUMAN = Agent("random"), Agent("human")


def agent_named(text: object, outline: Outline, allows_people: bool = True) -> Agent:
    """`name`, or `name:parameter=value,...`. A value may hold commas of its own."""
    name, _, rest = str(text).strip().partition(":")
    known = [RANDOM.name, *outline.strategies, *[HUMAN.name] * allows_people]
    if name not in known:
        raise UsageError(unknown("agent", name, known))
    pairs = [each.partition("=") for each in re.split(r",(?=\s*\w+\s*=)", rest) if each]
    agent = Agent(name, tuple((key.strip(), value.strip()) for key, _, value in pairs))
    if name in outline.strategies:
        outline.strategy_parameters(name, dict(agent.settings))
    elif pairs:
        raise UsageError(f"the agent `{name}` takes no parameters")
    return agent


def seat_number(who: object, names: Sequence[str]) -> int:
    """A seat by its name, in any letter case, or by its number."""
    text = str(who).strip().removeprefix("$")
    spellings = {name.casefold(): number for number, name in reversed(list(enumerate(names)))}
    spellings |= {name: number for number, name in enumerate(names)}
    spellings |= {str(number): number for number in range(len(names))}
    for spelling in (text, text.casefold(), re.sub(r"[][]", "", text)):
        if spelling in spellings:
            return spellings[spelling]
    if not names:
        raise UsageError(f"there is no seat `{who}`: nobody is asked anything in this game")
    raise UsageError(f"{unknown('seat', who, names)}, a number from 0 to {len(names) - 1}, or all")


def seat_agents(
    agents: Mapping[object, Agent], names: Sequence[str], default: Agent
) -> tuple[Agent, ...]:
    """`all` fills the seats that are not named."""
    seated = [agents.get("all", default)] * len(names)
    for who, agent in agents.items():
        if who != "all":
            seated[seat_number(who, names)] = agent
    return tuple(seated)
