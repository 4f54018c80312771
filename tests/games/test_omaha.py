"""What Omaha shares with Hold'em is tested with that."""

import pytest

from tests.games.poker_support import dealt, load, play, raise_bounds


def test_a_raise_adds_at_most_the_pot_after_the_call():
    state = load("omaha", players=3).start(seed=1)
    assert raise_bounds(state) == (4, 7)
    assert raise_bounds(play(state, "7")) == (12, 23)
    assert raise_bounds(play(state, "call call")) == (2, 21)
    assert raise_bounds(play(state, "21")) == (42, 84)
    assert raise_bounds(play(state, "84")) == (147, 193)


@pytest.mark.parametrize(
    ("hole", "board", "name"),
    [
        ("AH KS QD 3C", "2H 5H 8H 9H JH", "Ace high"),
        ("AH KH QH JH", "2H 5H 8S 9C 3D", "Ace high"),
        ("AH KH 4D 4C", "2H 5H 8H 9C JD", "a flush, Ace high"),
        ("AH AS AD AC", "2H 5H 8S 9C JD", "a pair of Aces"),
        ("AH KS 4D 3C", "9H 9S 9D 9C JD", "three Nines"),
        ("9H 2S 2D KC", "5H 6S 7D 8C AD", "a pair of Twos"),
    ],
)
def test_a_hand_is_exactly_two_hole_cards_and_three_from_the_board(hole, board, name):
    stack = dealt([hole, "10C 10D 10S 7C"], board)
    state = play(load("omaha", players=2, stack=2).start(seed=1, stack=stack), "call")
    shown = next(line for line in state.output if line.startswith("player0 shows"))
    assert shown.endswith(f": {name}")
