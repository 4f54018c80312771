"""Resampling in Hearts, against deals that are listed here from the rules."""

import itertools

import pytest

import pcgsl
from pcgsl.ir.nodes import Status
from tests.ai.support import assert_uniform, bundled, piles, states, twins

pytestmark = pytest.mark.xdist_group("hearts")

OTHERS = (1, 2, 3)


def position(seed, cards_played, passing):
    game = bundled("hearts") if passing else bundled("hearts", passing=False)
    return list(states(game, seed))[cards_played + 4 * passing]


def plays(state):
    return [(each.seat, each.value) for each in state.history if each.label == "card"]


def hands(state):
    lying = piles(state)
    return tuple(frozenset(lying[f"player{seat}"]) for seat in OTHERS)


def suit(card):
    return str(card)[-1]


def has_points(card):
    return suit(card) == "H" or str(card) == "Q-S"


def could_be_left(hand, seat, played):
    """Whether each card that the seat played was legal, if it still holds `hand`."""
    for number, (who, card) in enumerate(played):
        if who != seat:
            continue
        led = suit(played[number - number % 4][1])
        is_broken = any(has_points(each) for _, each in played[:number])
        if suit(card) != led and any(suit(each) == led for each in hand):
            return False
        if number < 4 and has_points(card) and not all(map(has_points, hand)):
            return False
        if number % 4 == 0 and led == "H" and not is_broken and set(map(suit, hand)) - {"H"}:
            return False
    return True


def deals_that_fit(state):
    """For seat 0, between two tricks."""
    played, unseen = plays(state), frozenset().union(*hands(state))
    passed = unseen & set(state.history[0].value if state.history[0].label == "pass" else ())
    for first in map(frozenset, itertools.combinations(unseen, len(unseen) // 3)):
        for second in map(frozenset, itertools.combinations(unseen - first, len(first))):
            deal = first, second, unseen - first - second
            if passed <= first and all(map(could_be_left, deal, OTHERS, [played] * 3)):
                yield deal


@pytest.mark.parametrize(
    ("seed", "cards_played", "passing"), [(1, 44, False), (2, 40, False), (3, 44, True)]
)
def test_every_ending_is_equally_likely(seed, cards_played, passing):
    state = position(seed, cards_played, passing)
    deals = list(deals_that_fit(state))
    assert len(deals) > 5
    assert_uniform(map(hands, twins(state, 0, max(300, 10 * len(deals)))), deals)


def test_an_unseen_card_lands_with_each_opponent_a_third_of_the_time():
    """The two of clubs apart, whose holder is about to lead."""
    state = position(1, 0, passing=False)
    dealt = [hands(twin) for twin in twins(state, 0, 600)]
    cards = frozenset().union(*hands(state)) - {pcgsl.Deck().parse("2C")}
    room = [len(hand & cards) for hand in hands(state)]
    stayed = 0
    for card, seat in itertools.product(cards, range(3)):
        share = sum(card in deal[seat] for deal in dealt) / len(dealt)
        assert share == pytest.approx(room[seat] / len(cards), abs=0.075)
        stayed += share * (card in hands(state)[seat])
    assert stayed / len(cards) == pytest.approx(1 / 3, abs=0.015)


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_voids_and_passed_cards_are_respected(seed):
    state = position(seed, 34, passing=True)
    played, passed = plays(state), set(state.history[0].value)
    assert any(suit(card) != suit(played[n - n % 4][1]) for n, (_, card) in enumerate(played))
    deals = set()
    for twin in twins(state, 0, 25):
        deal = hands(twin)
        deals.add(deal)
        assert all(map(could_be_left, deal, OTHERS, [played] * 3))
        assert passed - {card for _, card in played} <= deal[0]
        for seat in range(4):
            assert piles(twin)[f"player{seat}.taken"] == piles(state)[f"player{seat}.taken"]
    assert len(deals) > 15


def test_the_passes_of_others_are_redrawn():
    state = position(1, 0, passing=True)
    passes = [{twin.history[seat] for twin in twins(state, 0, 10)} for seat in range(4)]
    assert [len(each) for each in passes] == [1, 10, 10, 1]


def test_results_do_not_depend_on_how_much_memory_earlier_work_took():
    state = position(1, 16, passing=True)
    before = state.resample(0, 1).history, state.search(200)
    assert state.game.imagination(state._session)._workspace.grow(Status.NEEDS_MEMORY)
    assert (state.resample(0, 1).history, state.search(200)) == before
