import copy
import pickle
import random

import pytest

import pcgsl
from tests.support import finish, outcome

MIXED = """
CardEntities { stock hidden, player[2] private { won public } }
Globals { notes <- [] }
Start { $stock <- deck(1); $stock.shuffle(); dealRound($stock, $player, 6) }
$player.play() {
    foreach (round in 1..2) {
        var bid << (int 1..1000) or "pass" about round prompt "Bid for " + me.name
        var stake << $1..$5
        var cards << 0..2 of me secret
        var call << [(level, suit) for level in 1..2 for suit in [Hearts, Clubs]]
        var sure << (bool)
        #notes.add("" + bid + stake + cards + call + sure + random(100))
        cards -> me.won
        $stock.randomCard -> me
    }
    me.payoff <- me.won.count
    #notes >>
}
"""


@pytest.fixture(scope="module")
def hearts():
    return pcgsl.load("hearts")


def test_a_decision_describes_itself(load):
    state = load(MIXED).start(seed=1)
    bid = state.decision
    assert (bid.seat, bid.label, bid.about, bid.prompt) == (0, "bid", 1, "Bid for player0")
    assert (len(bid.options), bid.options[0], bid.options[-1]) == (1001, 1, "pass")
    state.choose("pass")
    assert state.decision.options[1] == pcgsl.Money(101)
    state.choose(pcgsl.Money(250))
    assert state.decision.is_secret
    assert len(list(state.decision.options)) == len(state.decision.options) == 1 + 6 + 15
    state.choose([])
    assert state.decision.options[:2] == ((1, "Hearts"), (1, "Clubs"))


def test_a_bounded_int_is_a_range(load):
    state = load("Start { var n << (int -5..1_000_000_000_000); n >> }").start(seed=1)
    assert state.decision.options == range(-5, 10**12 + 1)
    state.choose(10**12)
    assert state.output == ["1000000000000"]


def test_every_option_is_taken_as_given(load):
    state = load(MIXED).start(seed=1)
    while not state.over:
        options = state.decision.options
        for option in (*options[:25], options[-1]):
            twin = state.clone()
            twin.choose(option)
            assert twin.history[-1] == (state.decision.seat, state.decision.label, option)
        state.auto()


def test_an_illegal_choice_changes_nothing(load):
    game = load(MIXED)
    state = game.start(seed=1)
    wrong = (None, 0, 1001, 2.5, "PASS?", object(), [[]], (1, 2, 3), {}, pcgsl.Money(1), 10**30)
    while not state.over:
        for answer in wrong:
            with pytest.raises(pcgsl.IllegalChoiceError):
                state.choose(answer)
        state.auto()
    assert outcome(state) == outcome(finish(game.start(seed=1)))
    assert state.decision is None
    for act in (lambda: state.choose(1), state.auto, state.suggest):
        with pytest.raises(pcgsl.IllegalChoiceError, match="over"):
            act()


def test_a_choice_that_fails_changes_nothing(load):
    state = load("Start { var n << [0, 5]; 10 / n >> }").start(seed=1)
    with pytest.raises(pcgsl.GameError, match="zero"):
        state.choose(0)
    state.choose(5)
    assert (state.output, state.history) == (["2"], [(0, "n", 5)])


@pytest.mark.parametrize("optimize", [False, True])
def test_a_clone_plays_on_identically(load, optimize):
    state, clones = load(MIXED, optimize=optimize).start(seed=3), []
    while not state.over:
        clones.append(state.clone())
        stray = copy.deepcopy(state)
        stray.choose(stray.decision.options[-1])
        state.auto()
    assert all(outcome(finish(each)) == outcome(state) for each in clones)


def test_a_history_plays_the_game_again(hearts):
    state, dice, clones = hearts.start(seed=3), random.Random(1), []
    while not state.over:
        clones.append(state.clone())
        state.choose(dice.choice(state.decision.options))
    history = state.history
    for made, clone in enumerate(clones):
        for choice in history[made:]:
            clone.choose(choice)
        assert (clone.payoffs, clone.output) == (state.payoffs, state.output)


def test_a_pickle_needs_no_file(write):
    path = write(MIXED)
    state, pickles = pcgsl.load(path).start(seed=2, stack="AS KH"), []
    while not state.over:
        pickles.append(pickle.dumps(state))
        state.auto()
    path.unlink()
    for data in (*pickles[::3], pickle.dumps(state)):
        assert outcome(finish(pickle.loads(data))) == outcome(state)


def test_open_reads_pickle(load):
    state = load("Start { var a << (string); var b << (double); a + b >> }").start(seed=1)
    state.choose("é♠ ")
    state.choose(2.5)
    assert pickle.loads(pickle.dumps(state)).output == ["é♠ 2.5"]


def test_a_suggestion_is_what_auto_chooses(load):
    state = load(MIXED).start(seed=4)
    while not state.over:
        suggestion = state.suggest()
        state.auto()
        assert state.history[-1].value == suggestion


def test_payoffs_in_mid_game(load):
    state = load(MIXED).start(seed=1)
    assert (state.payoffs, state.winners) == ([0, 0], [])
    while state.decision.seat == 0:
        state.choose(state.decision.options[-1])
    assert state.payoffs == [4, 0]


def test_winners_share_one_without_a_payoff(load):
    game = load("CardEntities { p[3] seat } WinningCondition { return (true, [$p[2], $p[0]]) }")
    state = game.start(seed=1)
    assert (state.payoffs, state.winners) == ([0.5, 0, 0.5], ["p2", "p0"])


def test_a_winner_named_twice_has_one_share(load):
    source = "CardEntities { p[2] seat } WinningCondition { return (true, [$p[0], $p[0]]) }"
    state = load(source).start(seed=1)
    assert (state.payoffs, state.winners) == ([1, 0], ["p0"])


def test_unknown_cards_are_offered_as_positions(load):
    state = load("""
        CardEntities { thief private, victim private }
        Start { $victim <- {(Ace Spades) (2 Hearts)} }
        $thief.play() { var card << $victim; card >> }
    """).start(seed=1)
    assert state.decision.options == (pcgsl.Unseen(1), pcgsl.Unseen(2))
    state.choose(pcgsl.Unseen(2))
    assert state.output == ["2-H"]


def test_several_unknown_cards_are_told_apart(load):
    state = load("""
        CardEntities { thief private, victim private }
        Start { $victim <- cards(Two..Four, [Hearts]) }
        $thief.play() { var cards << 2 of $victim where cards.count = 2; cards >> }
    """).start(seed=1)
    assert len(set(state.decision.options)) == 3
    state.choose(state.decision.options[2])
    assert state.output == ["[3-H, 4-H]"]


@pytest.mark.parametrize(
    "call",
    [
        {"seed": "1"},
        {"seed": 2**64},
        {"game": -1},
        {"seats": {9: "random"}},
        {"seats": {0: "nobody"}},
        {"seats": {0: "random:x=1"}},
        {"max_steps": 0},
        {"stack": "1X"},
    ],
    ids=str,
)
def test_wrong_calls(hearts, call):
    with pytest.raises(pcgsl.UsageError):
        hearts.start(**call)


def test_every_public_name_exists_and_errors_share_a_root():
    for name in pcgsl.__all__:
        value = getattr(pcgsl, name)
        assert not name.endswith("Error") or issubclass(value, pcgsl.Error)
