"""What is laid over the table: the rules, the results, a fault, the handing over of the screen."""

import re

from pcgsl.errors import Error
from pcgsl.table.intents import Command
from pcgsl.table.progress import Progress
from pcgsl.table.screens import Button, Notice, Results, Standing
from pcgsl.table.wording import units_of, worded
from pcgsl.text import capitalized, humanized, listing, one_line, printable
from pcgsl.values.money import Money

_BACK = Button("Back", Command.DISMISS, "escape")
_QUIT = Button("Quit", Command.QUIT, "q")


def rules(progress: Progress) -> Notice:
    game, title = progress.match.game, progress.match.look.title
    paragraphs = [" ".join(each.split()) for each in re.split(r"\n\s*\n", game.description)]
    wanted = progress.match.look.constant("setup") or game.parameters
    settings = [
        f"{humanized(name)} {worded(value, game.outline.deck)}"
        for name, value in game.parameters.items()
        if name in wanted and not isinstance(value, list)
    ]
    paragraphs += [f"In this game: {'; '.join(settings)}."] * bool(settings)
    paragraphs.append(f"The seed is {progress.match.state.seed}.")
    return Notice(title, printable("\n\n".join(filter(None, paragraphs))), (_BACK,))


def hand_over(name: str) -> Notice:
    text = f"Pass the screen to {name}. Nobody else should look."
    return Notice(
        f"{name}'s turn", text, (Button("Show my cards", Command.DISMISS, "enter"),), True
    )


def fault(error: Error, can_go_back: bool, can_undo: bool) -> Notice:
    buttons = (*[_BACK] * can_go_back, *[Button("Undo", Command.UNDO, "u")] * can_undo, _QUIT)
    return Notice("The game has stopped", printable(str(error)), buttons, is_verbatim=True)


def results(progress: Progress) -> Results:
    match, commentary = progress.match, progress.commentary
    state, moment = match.state, match.moment()
    final, courses = commentary.standings(moment), commentary.charted(moment)
    winners, deck = state.winners, match.game.outline.deck
    ranked = sorted(range(len(final)), key=lambda seat: -units_of(final[seat]))
    standings = tuple(
        Standing(
            player.name,
            "" if player.is_person else one_line(player.agent.name),
            _result(final[seat], commentary.course[0][seat] if commentary.course else None)
            or worded(final[seat], deck),
            player.name in winners,
            courses[seat],
        )
        for seat in ranked
        for player in [match.players[seat]]
    )
    is_money = any(isinstance(each, Money) for each in final)
    has_banks = any(match.look.has("bank", kind) for kind in match.game.outline.kinds.values())
    changes = any(len(set(course)) > 1 for course in courses)
    chart_title = (
        f"{'Banks' if has_banks else 'Payoffs'} by round"
        if changes and len(commentary.course) > 1
        else ""
    )
    title = "The game so far"
    if state.over:
        title = f"{listing(map(one_line, winners))} won" if winners else "Game over"
    footer = (
        f"Saved as {progress.writer.path}" if progress.writer else capitalized(progress.trouble)
    )
    buttons = (_BACK, Button("New game", Command.NEW_GAME, "n"), _QUIT)
    return Results(title, standings, chart_title, "$" * is_money, one_line(footer), buttons)


def _result(final: Money | float, first: Money | float | None) -> str:
    if not (isinstance(final, Money) and isinstance(first, Money)):
        return ""
    change = final - first
    return f"{final} ({'+' * (change.cents >= 0)}{change})"
