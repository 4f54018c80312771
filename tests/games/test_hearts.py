import math
import random

import pytest

import pcgsl
from tests.support import finish

# OpenSpiel numbers the cards by face and then by suit, and its passes by how far they go.
CARDS = [pcgsl.Deck().parse(face + suit) for face in "23456789TJQKA" for suit in "CDHS"]
PASSES = [1, 3, 2, 0]


def test_random_play_matches_the_reference_figures():
    """They are OpenSpiel 2.0.2's, with their standard errors."""
    results = pcgsl.simulate(pcgsl.load("hearts", passing=False), 300_000, seed=1)
    assert (results.decisions.min, results.decisions.max) == (52, 52)
    moon = results.records["moon"]
    for stat, mean, error in ((results.options, 3.4722, 0.0003), (moon, 0.01082, 0.00009)):
        assert abs(stat.mean - mean) < 4 * math.hypot(stat.se, error)
    assert sum(seat.payoff.mean for seat in results.seats) == pytest.approx(-26 - 52 * moon.mean)


def play_beside(oracle, state, dice):
    """Plays one deal in both, and gives the oracle's points."""
    while not oracle.is_terminal():
        decision = state.decision
        assert decision.seat == oracle.current_player()
        legal = {CARDS[action] for action in oracle.legal_actions()}
        choice = dice.choice(decision.options)
        is_pass = isinstance(choice, tuple)
        assert legal == set(decision.values.pool if is_pass else decision.options)
        state.choose(choice)
        for card in choice if is_pass else [choice]:
            oracle.apply_action(CARDS.index(card))
    return [26 - each for each in oracle.returns()]


@pytest.mark.parametrize("passing", [False, True])
def test_legal_moves_and_points_match_openspiel(passing):
    rules = pytest.importorskip("pyspiel").load_game("hearts")
    game, dice = pcgsl.load("hearts", passing=passing, deals=4), random.Random(1)
    for _ in range(50):
        deals = [dice.sample(CARDS, 52) for _ in PASSES]
        state, scores = game.start(seed=1, stack=[card for deal in deals for card in deal]), [0] * 4
        for deal, distance in zip(deals, PASSES, strict=True):
            oracle = rules.new_initial_state()
            for action in (distance if passing else 0, *map(CARDS.index, deal)):
                oracle.apply_action(action)
            points = play_beside(oracle, state, dice)
            scores = [score - lost for score, lost in zip(scores, points, strict=True)]
            assert state.payoffs == scores
        assert state.over


def test_a_passed_card_arrives_only_after_all_have_chosen():
    state, hands = pcgsl.load("hearts").start(seed=1), []
    for _ in range(4):
        assert state.decision.is_secret
        hands += state.decision.values.pool
        state.auto()
    assert sorted(hands) == sorted(CARDS)


def test_a_whole_game_goes_to_100_and_the_lowest_wins():
    game = pcgsl.load("hearts", deals=0)
    for seed in range(3):
        state = finish(game.start(seed=seed))
        payoffs = dict(zip(game.seats, state.payoffs, strict=True))
        assert -126 < min(payoffs.values()) <= -100
        assert state.winners == [name for name in payoffs if payoffs[name] == max(state.payoffs)]


def test_careful_beats_random_play():
    """A random seat takes 6.6 points a deal."""
    results = pcgsl.simulate(pcgsl.load("hearts"), 5_000, seats={0: "careful"}, seed=1)
    payoff = results.seats[0].payoff
    assert payoff.mean - 4 * payoff.se > -3
