"""Agents that think beside the view: search, and those that users bring."""

import threading

from pcgsl.table.intents import Command

from .fakes import labels, reopened, seated, setting_up

GAME = """
CardEntities { stock hidden, player[2] private }
Shown { payoff }
Start { $stock <- deck(1); $stock.shuffle(); dealRound($stock, $player, 1) }
$player.play() {
    var prize << ["tin", "gold", "silver"]
    me.payoff <- prize = "gold" ? 5 : prize = "silver" ? 2 : 0
}
"""


def test_search_is_the_opponent_and_the_hint_of_a_game_without_strategies(write):
    view = seated(write(GAME))
    assert [place.agent for place in view.screen.places] == ["", "search"]

    values = view.press("Hint").overlay
    assert values.title == "Hint from search: gold"
    rows = {line.split()[0]: line.split()[1] for line in values.text.splitlines()[1:]}
    assert rows == {"gold": "+5.00", "silver": "+2.00", "tin": "+0.00"}
    assert [each.label for each in view.press("Back").prompt.buttons if each.is_marked] == ["Gold"]

    view.press("Tin")
    assert view.state.payoffs == [0, 5]


def test_the_table_answers_while_an_agent_thinks(write, monkeypatch):
    may_answer = threading.Event()
    monkeypatch.setattr(threading, "may_answer", may_answer, raising=False)
    bot = "from threading import may_answer\ndef slow(*_): return may_answer.wait() and 'tin'"
    view = setting_up(write(GAME), seats={"0": f"{write(bot, 'slow.py')}:slow"})
    view.presenter.handle(Command.START)
    for _ in range(12):
        view.wake()
    view.presenter.handle(Command.RULES)
    assert view.screen.overlay and not view.state.history

    may_answer.set()
    assert labels(view.press("Back").prompt.buttons) == ["Tin", "Gold", "Silver"]
    assert [choice.value for choice in view.state.history] == ["tin"]


def test_an_agent_that_fails_stops_the_game_with_its_name(write):
    bot = write("def greedy(view, decision):\n    return 'platinum'", "greedy.py")
    overlay = seated(write(GAME), seats={"0": f"{bot}:greedy"}).screen.overlay
    assert "greedy failed at decision 1" in overlay.text and "platinum" in overlay.text


def test_a_saved_game_keeps_a_users_strategy_and_runs_no_python(write):
    strategy = write('Strategy modest { choose prize() { return "silver" } }', "bots.pcgsl")
    view = seated(write(GAME), seats={"1": str(strategy)})
    strategy.unlink()
    resumed = reopened(view.path)
    resumed.press("Tin")
    assert resumed.state.payoffs == [0, 2]

    bot = write("def last(view, decision):\n    return decision.options[-1]", "last.py")
    view = seated(write(GAME), seats={"1": f"{bot}:last"})
    assert [place.agent for place in reopened(view.path).screen.places] == ["", "search"]
