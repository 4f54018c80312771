import random

import pytest

import pcgsl
from tests.support import finish


@pytest.fixture(scope="module")
def game():
    return pcgsl.load("twentyone")


@pytest.mark.parametrize(
    ("stack", "actions", "result", "payoff"),
    [
        ("AH 9C KH 9D", "", "Win 21 18", 1),
        ("AH 5C KH 6D QS", "", "Tie 21 21", 0),
        ("AH 9C AS 9D AD KH 7H", "hit hit hit stay", "Win 20 18", 1),
        ("KH AC 6S 6D", "stay", "Lose 16 17", -1),
        ("KH 2C QH 3D 2S", "hit", "Lose 22 5", -1),
        ("2H KC 3H 6D QS", "stay", "Win 5 26", 1),
    ],
    ids=["21 stays", "any 21s tie", "aces shrink", "soft 17 stays", "bust", "dealer busts"],
)
def test_a_round(game, stack, actions, result, payoff):
    state = game.start(seed=1, stack=stack)
    for action in (*actions.split(), "no"):
        state.choose(action)
    assert result in state.output
    assert (state.over, state.payoffs) == (True, [payoff])


def test_each_round_has_a_fresh_deck(game):
    state = game.start(seed=1, stack="AH 9C KH 9D " * 3)
    for again in ("yes", "yes", "no"):
        state.choose(again)
    assert (state.payoffs, state.winners) == ([3], ["player"])


def drawn_to_17(cards):
    hand = []
    while True:
        hand.append(next(cards))
        total = sum(hand) + 10 * (1 in hand and sum(hand) <= 11)
        if total >= 17:
            return total


def test_the_dealer_strategy_matches_a_model(game):
    dice, deck, outcomes = random.Random(1), [min(face, 10) for face in range(1, 14)] * 4, []
    for _ in range(40_000):
        cards = iter(dice.sample(deck, 22))
        mine, theirs = drawn_to_17(cards), drawn_to_17(cards)
        outcomes.append(
            -1 if mine > 21 else 1 if theirs > 21 else (mine > theirs) - (mine < theirs)
        )
    result = pcgsl.simulate(game, len(outcomes), seats={0: "dealer"}, seed=1).records["result"]
    assert abs(result.mean - sum(outcomes) / len(outcomes)) < 4 * 2**0.5 * result.se
    assert finish(game.start(seed=1, seats={0: "dealer"})).history[-1].value == "no"
