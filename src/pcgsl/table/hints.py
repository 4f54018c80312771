"""A person's hint: a strategy's choice at once, or in time a search's value for each option."""

from typing import Any, NamedTuple

from pcgsl.engine.decision import Decision
from pcgsl.engine.state import State
from pcgsl.errors import Error, IllegalChoiceError
from pcgsl.table.intents import Command
from pcgsl.table.match import Match
from pcgsl.table.screens import Button, Notice
from pcgsl.table.wording import worded
from pcgsl.text import one_line

_SIMULATIONS = 10_000


class Hint(NamedTuple):
    option: Any
    message: str
    values: Notice | None = None


def can_hint(match: Match, decision: Decision) -> bool:
    agent = match.players[decision.seat].agent
    return (
        not decision.reads
        if agent.budget
        else match.game.outline.decides(agent.name, decision.label)
    )


def hint_for(state: State, decision: Decision, advisor: str, searches: bool) -> Hint:
    """Raises `IllegalChoiceError` if there is none."""
    try:
        valued = state.search(_SIMULATIONS) if searches else []
        option = valued[0].option if searches else state.suggest()
    except Error as error:
        reason = error.diagnostic.message if hasattr(error, "diagnostic") else error
        raise IllegalChoiceError(f"there is no hint: {reason}") from None
    message = one_line(f"Hint from {advisor}: {worded(option, decision.deck)}")
    if not searches:
        return Hint(option, message)
    names = [worded(each.option, decision.deck) for each in valued]
    width = max(map(len, [*names, "Option"]))
    lines = [f"{'Option':{width}}  {'Payoff':>9}  {'Tried':>6}"]
    lines += [
        f"{name:{width}}  {each.value:>+9.2f}  {each.visits:>6,}"
        for name, each in zip(names, valued, strict=True)
    ]
    back = Button("Back", Command.DISMISS, "enter")
    return Hint(option, message, Notice(message, "\n".join(lines), (back,), is_verbatim=True))
