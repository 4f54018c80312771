"""Follows the tutorial: a `pcgsl` fence replaces the game's file, and a plain one adds to it."""

import re
from pathlib import Path

import pytest

import pcgsl
from pcgsl.cli.main import run_command
from tests.support import in_shell
from tests.table.fakes import FakeView

TEXT = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text("utf-8")
FILE = "greed.pcgsl"


def steps(wanted):
    """The file as it stands at each fence of that kind, and the fence's text."""
    source = ""
    for kind, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", TEXT):
        source = {"pcgsl": text, "": source + text}.get(kind, source)
        if kind == wanted:
            yield source, text


def commands():
    return [
        pytest.param(source, command, output, id=command)
        for source, text in steps("console")
        for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text)
    ]


def untimed(output):
    return re.sub(r" in .* a second\)", "", output)


@pytest.fixture
def finished(write):
    *_, (source, _) = steps("console")
    return pcgsl.load(write(source, FILE))


@pytest.mark.parametrize(("source", "command", "output"), commands())
def test_a_command_prints_what_is_shown(source, command, output, write, monkeypatch):
    monkeypatch.chdir(write(source, FILE).parent)
    result = in_shell(command)
    assert result.returncode == 0, result.stderr
    assert untimed(result.stdout) == untimed(output)


@pytest.mark.parametrize("line", [0, 1])
def test_the_table_opens_and_its_keys_are_as_told(line, write, monkeypatch):
    [(source, text)] = steps("sh")
    opened = []
    monkeypatch.chdir(write(source, FILE).parent)
    monkeypatch.setattr("pcgsl.cli.playing._has_terminal", lambda: True)
    for view in ("terminal", "window"):
        monkeypatch.setattr(f"pcgsl.views.{view}.run", lambda it: opened.append(FakeView(it)))
    assert run_command(text.splitlines()[line].split()[1:]) == 0
    [view] = opened
    assert view.settle().screen.motto == "Enough is as good as a feast"
    keys = {button.key: button.label for button in view.buttons()}
    assert [keys[key] for key in "fs?"] == ["Flip", "Stop", "Rules"]


def test_the_strategy_wins_by_the_margin_that_is_claimed(finished):
    claim = re.search(r"wins over (\d+)% .* by more than (\d+) points", TEXT)
    steady, other = pcgsl.simulate(finished, 200_000, seats={0: "steady"}, seed=2).seats
    assert steady.wins.mean - 4 * steady.wins.se > int(claim[1]) / 100
    error = steady.payoff.se + other.payoff.se
    assert steady.payoff.mean - other.payoff.mean - 4 * error > int(claim[2])


def test_the_strategy_cannot_peek(write):
    *_, (source, _) = steps("console")
    peeking = source.replace("$row.count < #limit", "$stock.top.face < Ten")
    with pytest.raises(pcgsl.CompileError, match="cannot see the cards of `\\$stock`"):
        pcgsl.load(write(peeking)).check()
