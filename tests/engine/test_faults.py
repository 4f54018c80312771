import pickle

import pytest

import pcgsl
from tests.support import finish, in_shell

NESTED = """Params { top <- 3 }
CardEntities { stock, player }
share(pot, ways) {
    return pot / ways
}
$player.play() {
    var ways << (int 0..#top)
    share(12, ways) >>
}
WinningCondition { return false }
Strategy wary { Params { least <- 1 } choose ways() { return #least + random(3) } }
"""
EVERY_ANSWER = """
Params { tags <- ["a"], ante <- $1 }
CardEntities { stock hidden, hand private }
Start { $stock <- deck(1); $stock.shuffle(); deal($stock, $hand, 5) }
$hand.play() {
    var card << me
    var pair << 2 of me
    var nothing << 0..1 of me
    var stake << $1..$2_000
    var bid << [(1, "NT"), (2, "NT")] or "pass"
    var text << (string)
    var share << (double)
    assert(false, "" + card + pair + nothing + stake + bid + text + share + #tags + #ante)
}
"""


def assert_replays(error):
    replayed = in_shell(error.replay)
    assert replayed.returncode == 1
    assert str(error.diagnostic._replace(hint=None)) in replayed.stderr
    return replayed


def test_an_error_has_its_line_its_calls_and_the_output(write, monkeypatch):
    monkeypatch.chdir(write(NESTED).parent)
    state = pcgsl.load("game.pcgsl", top=5).start(seed=7)
    state.choose(4)
    with pytest.raises(pcgsl.GameError) as caught:
        state.choose(0)
    error = caught.value
    assert (error.diagnostic.span.line, error.output) == (4, ["3"])
    assert error.calls[0].startswith("in share at game.pcgsl:4:")
    assert error.calls[1].startswith("in $player.play at game.pcgsl:8:")
    assert error.replay == r"printf '%s\n' 4 0 | pcgsl run game.pcgsl --seed 7 --set top=5"
    assert assert_replays(error).stdout == "3\n"


@pytest.mark.parametrize("seats", [None, {0: "random"}, {0: "wary:least=0"}], ids=str)
def test_the_command_replays_agents(load, seats):
    with pytest.raises(pcgsl.GameError) as caught:
        finish(load(NESTED).start(seed=5, seats=seats, game=3))
    assert assert_replays(caught.value).stdout.splitlines() == caught.value.output


def test_the_command_replays_every_kind_of_answer(write):
    game = pcgsl.load(write(EVERY_ANSWER, "my game.pcgsl"), tags=["x y", "z"], ante="1,500")
    state = game.start(seed=-5, stack="AS 10H")
    for position in (1, 4, 0, -1, 1):
        state.choose(state.decision.options[position])
    state.choose("it's $5")
    with pytest.raises(pcgsl.GameError) as caught:
        state.choose(1e-7)
    assert_replays(caught.value)


def test_the_command_replays_a_blind_pick(load):
    state = load("""
        CardEntities { stock hidden }
        Start { $stock <- deck(1); var card << $stock; var n << [0]; 1 / n >> }
    """).start(seed=1)
    state.choose(pcgsl.Unseen(3))
    with pytest.raises(pcgsl.GameError) as caught:
        state.choose(0)
    assert_replays(caught.value)


def test_a_simulation_names_its_first_failing_game(load):
    game = load('Start { var n <- random(1_000_000); assert(n > 2000, "drew " + n) }')
    errors = []
    for threads in (1, 2):
        with pytest.raises(pcgsl.GameError) as caught:
            pcgsl.simulate(game, 100_000, seed=1, threads=threads)
        errors.append(str(caught.value))
    assert errors[0] == errors[1]
    assert "--game" in caught.value.replay
    assert_replays(caught.value)


@pytest.mark.parametrize("source", ["Start { 1 / random(1) >> }", "Start { nothing >> }"])
def test_errors_pickle(load, source):
    with pytest.raises(pcgsl.Error) as caught:
        load(source).start(seed=1)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
