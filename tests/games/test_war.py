import math

import pytest

import pcgsl

CARDS = [str(card) for card in pcgsl.Deck()]


def turning_up(*cards):
    """A stack after which the players take turns to lay these cards."""
    pairs = list(zip(cards[::2], cards[1::2], strict=True))
    last = [card for pair in reversed(pairs) for card in pair]
    return [card for card in CARDS if card not in cards] + last


def test_aces_are_high_and_equals_start_a_war():
    stack = turning_up("A-H", "K-H", "5-H", "5-S", "2-H", "3-H", "4-H", "9-H")
    assert pcgsl.load("war", stakes=1).start(seed=1, stack=stack).output[:3] == [
        "A-H against K-H: player0 takes them",
        "5-H against 5-S: war!",
        "4-H against 9-H: player1 takes them",
    ]


def test_wars_to_the_last_card_leave_no_winner():
    stack = sorted(pcgsl.Deck(), key=lambda card: card.face.number)
    state = pcgsl.load("war").start(seed=1, stack=stack)
    # Seven wars use 25 cards, as the last lays none face down; the eighth has the 26th.
    assert (state.winners, state.records) == ([], {"battles": [8], "wars": [8]})


@pytest.mark.parametrize("stakes", [0, 3, 10])
def test_it_ends_and_is_fair(stakes):
    results = pcgsl.simulate(pcgsl.load("war", stakes=stakes), 10_000, seed=1)
    assert (results.unfinished, results.decisions.max) == (0, 0)
    first, second = (seat.wins for seat in results.seats)
    assert math.isclose(first.mean + second.mean, 1, abs_tol=0.005)
    assert abs(first.mean - 0.5) < 4 * first.se
