import math
import random

import pytest

import pcgsl
from tests.support import finish

# OpenSpiel numbers the cards by suit and then by face, and then the bids from nil on.
CARDS = [pcgsl.Deck().parse(face + suit) for suit in "CDHS" for face in "23456789TJQKA"]
ACTIONS = [*CARDS, "nil", *range(1, 14)]
FACES = "23456789TJQKA"
# North has all the spades, and so takes every trick.
ONE_SUIT_EACH = [face + suit for face in FACES for suit in "SHDC"]


def after(state, *answers):
    for answer in answers:
        state.choose(pcgsl.Deck().parse(answer) if str(answer).isupper() else answer)
    return state


def play_out(state, *bids):
    after(state, *bids)
    for _ in range(52):
        state.auto()
    return state


def shown(state, name):
    return [state.view(0).value(name, seat) for seat in ("North", "East", "South", "West")]


def test_random_card_play_matches_the_reference_figure():
    results = pcgsl.simulate(pcgsl.load("spades"), 100_000, seed=1)
    assert (results.decisions.min, results.decisions.max) == (56, 56)
    # Two players choose from 14 bids, and their partners from 7.5 on average.
    per_card = (56 * results.options.mean - 43) / 52
    assert abs(per_card - 3.561) < 4 * math.hypot(results.options.se * 56 / 52, 0.002)


def test_legal_moves_and_scores_match_openspiel():
    """It never lets spades be broken, and a failed nil's tricks help the partner."""
    rules = pytest.importorskip("pyspiel").load_game("spades")
    game, dice = pcgsl.load("spades", nilHelps=True), random.Random(1)
    for _ in range(300):
        deal = dice.sample(CARDS, 52)
        state, oracle, played = game.start(seed=1, stack=deal), rules.new_initial_state(), []
        for card in deal:
            oracle.apply_action(CARDS.index(card))
        highest_bid = dice.choice([2, 4, 13])
        while not oracle.is_terminal():
            decision, legal = state.decision, [ACTIONS[each] for each in oracle.legal_actions()]
            assert decision.seat == oracle.current_player()
            if len(played) % 4 == 0 and any(card in CARDS[39:] for card in played):
                assert set(decision.options) == set(deal[decision.seat :: 4]) - set(played)
            else:
                assert set(decision.options) == set(legal)
            choice = dice.choice(legal if decision.label == "card" else legal[: highest_bid + 1])
            played += [choice] if decision.label == "card" else []
            state.choose(choice)
            oracle.apply_action(ACTIONS.index(choice))
        assert state.over
        assert shown(state, "score") == oracle.returns()


def test_spades_may_be_led_only_once_one_has_been_played():
    stack = ONE_SUIT_EACH.copy()
    stack[0], stack[1] = "2H", "2S"
    stack[4], stack[6] = "3D", "3S"
    state = after(pcgsl.load("spades").start(seed=1, stack=stack), 3, 3, 3, 3)
    assert [str(card) for card in state.decision.options] == ["2-H", "3-D"]
    after(state, "2H", "3H", "2D", "2C")
    assert "2-S" not in map(str, state.decision.options)
    after(state, "4H", "4D", "3C", "4S")
    assert state.decision.seat == 0
    assert {"3-D", "5-S"} <= set(map(str, state.decision.options))


@pytest.mark.parametrize(
    ("bids", "nil_helps", "north_south", "east_west"),
    [
        ((13, 1, "nil", 2), False, 230, -30),
        ((4, "nil", 3, "nil"), False, 76, 200),
        ((2, "nil", 1, 5), False, 30 + 10 - 100, 50),
        (("nil", 1, 4, 1), False, -100 - 40 + 13 - 100, -20),
        (("nil", 1, 4, 1), True, -100 + 40 + 9, -20),
    ],
)
def test_scores(bids, nil_helps, north_south, east_west):
    game = pcgsl.load("spades", nilHelps=nil_helps)
    state = play_out(game.start(seed=1, stack=ONE_SUIT_EACH), *bids)
    assert shown(state, "score") == [north_south, east_west] * 2
    assert state.payoffs == [north_south - east_west, east_west - north_south] * 2


def test_bags_carry_over_and_the_first_bid_moves_left():
    state = pcgsl.load("spades", deals=2).start(seed=1, stack=ONE_SUIT_EACH * 2)
    play_out(state, 6, 1, 1, 1)
    assert (state.decision.seat, shown(state, "bags")) == (1, [6, 0, 6, 0])
    play_out(state, 1, 1, 1, 6)
    assert shown(state, "bags") == [2, 0, 2, 0]
    assert shown(state, "score") == [2 * 76 - 100, -40] * 2
    assert state.winners == ["North", "South"]


@pytest.mark.parametrize("agent", ["random", "steady"])
def test_a_whole_game_ends_at_500_or_minus_200(agent):
    game = pcgsl.load("spades", rules="match")
    for seed in range(3):
        state = finish(game.start(seed=seed, seats={"all": agent}))
        scores = shown(state, "score")
        assert max(scores) >= 500 or min(scores) <= -200
        assert state.winners == (["North", "South"] if scores[0] > scores[1] else ["East", "West"])


def test_steady_beats_random_play_and_makes_most_contracts():
    game = pcgsl.load("spades")
    lead = pcgsl.simulate(game, 2_000, seats={0: "steady", 2: "steady"}, seed=1).seats[0].payoff
    assert lead.mean - 4 * lead.se > 100
    made = pcgsl.simulate(game, 2_000, seats={"all": "steady"}, seed=1).records["contractMade"]
    assert made.mean - 4 * made.se > 0.7
