import itertools
import math
from fractions import Fraction

import pytest

import pcgsl
from tests.games.poker_support import edge_over_random, load, play, turn

# In the order of OpenSpiel's chance actions.
DECKS = {"kuhn": ["JS", "QS", "KS"], "leduc": ["JH", "JS", "QH", "QS", "KH", "KS"]}
ACTIONS = {
    "kuhn": {"fold": 0, "check": 0, "call": 1, "raise": 1},
    "leduc": {"fold": 0, "check": 1, "call": 1, "raise": 2},
}


def every_deal(name):
    for order in itertools.permutations(DECKS[name], 2 if name == "kuhn" else 3):
        yield order, load(name).start(seed=1, stack=" ".join(order))


def branches(state):
    return [(option, play(state.clone(), option)) for option in state.decision.options]


def expected(state):
    """Seat 0's payoff and the number of decisions, under uniformly random play."""
    if state.over:
        return Fraction(state.payoffs[0]), Fraction(len(state.history))
    return means([expected(after) for _, after in branches(state)])


def means(rows):
    return tuple(sum(column) / len(rows) for column in zip(*rows, strict=True))


@pytest.mark.parametrize(
    ("name", "payoff", "decisions"), [("kuhn", "1/8", "9/4"), ("leduc", "-5/64", "65/16")]
)
def test_random_play_has_the_exact_figures(name, payoff, decisions):
    exact = Fraction(payoff), Fraction(decisions)
    assert means([expected(state) for _, state in every_deal(name)]) == exact
    results = pcgsl.simulate(load(name), 200_000, seed=1)
    for stat, mean in zip((results.seats[0].payoff, results.decisions), exact, strict=True):
        assert abs(stat.mean - mean) < 4 * stat.se


@pytest.mark.parametrize(("name", "information_sets"), [("kuhn", 12), ("leduc", 936)])
def test_the_whole_tree_and_its_information_sets_match_openspiel(name, information_sets):
    rules, pairs = pytest.importorskip("pyspiel").load_game(f"{name}_poker"), set()

    def walk(oracle, state, cards):
        if oracle.is_chance_node():
            return walk(oracle.child(DECKS[name].index(cards[0])), state, cards[1:])
        assert state.over == oracle.is_terminal()
        if state.over:
            assert state.payoffs == oracle.returns()
            return
        seat, actions = state.decision.seat, ACTIONS[name]
        assert seat == oracle.current_player()
        assert [actions[each] for each in state.decision.options] == oracle.legal_actions()
        pairs.add((oracle.information_state_string(), state.view(seat)))
        for option, after in branches(state):
            walk(oracle.child(actions[option]), after, cards)

    for order, state in every_deal(name):
        walk(rules.new_initial_state(), state, order)
    theirs, ours = map(set, zip(*pairs, strict=True))
    assert len(pairs) == len(theirs) == len(ours) == information_sets


@pytest.mark.parametrize("name", DECKS)
def test_the_players_take_turns_to_open_and_never_run_short(name):
    state = load(name, deals=3).start(seed=1)
    for opener in (0, 1, 0):
        assert turn(state) == (opener, "check raise")
        play(state, "raise fold")
    assert (state.payoffs, state.winners) == ([1, -1], ["player0"])


@pytest.mark.parametrize(("name", "strategy"), [("kuhn", "nash"), ("leduc", "solid")])
def test_the_strategy_beats_random_play_in_both_seats(name, strategy):
    for own, chance in edge_over_random(load(name), strategy, 200_000):
        assert own.mean - max(chance.mean, 0) > 5 * math.hypot(own.se, chance.se)


def test_kuhns_equilibrium_has_the_value_of_the_game():
    payoff = pcgsl.simulate(load("kuhn"), 200_000, seats={"all": "nash"}, seed=1).seats[0].payoff
    assert abs(payoff.mean + 1 / 18) < 4 * payoff.se
