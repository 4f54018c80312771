"""Kuhn and Leduc, where every deal can be listed."""

import itertools

import pytest

import pcgsl
from tests.ai.support import after, assert_uniform, bundled, piles, twins

KUHN, LEDUC = (pytest.mark.xdist_group(name) for name in ("kuhn", "leduc"))
CARDS = {"kuhn": "J-S Q-S K-S", "leduc": "J-S Q-S K-S J-H Q-H K-H"}


def hidden_from(seat, state):
    """The other's card, and the stock from the top."""
    lying = piles(state)
    return tuple(map(str, (*lying[f"player{1 - seat}"], *lying["stock"][::-1])))


@pytest.mark.parametrize(
    ("name", "seat", "actions", "seen"),
    [
        pytest.param("kuhn", 0, "", "J-S", marks=KUHN),
        pytest.param("kuhn", 1, "raise", "Q-S", marks=KUHN),
        pytest.param("kuhn", 0, "check raise fold", "J-S", marks=KUHN),
        pytest.param("leduc", 0, "", "J-S", marks=LEDUC),
        pytest.param("leduc", 1, "raise call check", "Q-S K-S", marks=LEDUC),
    ],
)
def test_every_deal_is_equally_likely(name, seat, actions, seen):
    state = after(bundled(name).start(1, stack=CARDS[name]), *actions.split())
    deals = list(itertools.permutations(set(CARDS[name].split()) - set(seen.split())))
    samples = twins(state, seat, max(400, 10 * len(deals)))
    assert_uniform((hidden_from(seat, twin) for twin in samples), deals)


@KUHN
def test_a_showdown_leaves_one_deal():
    state = after(bundled("kuhn").start(1), "check", "check")
    assert all(piles(twin) == piles(state) for twin in twins(state, 0, 10))


@KUHN
def test_later_shuffles_are_redrawn():
    state = bundled("kuhn", deals=2).start(1)
    futures = (after(twin, "check", "check") for twin in twins(state, 0, 120))
    deals = ((str(*piles(each)["player0"]), *hidden_from(0, each)) for each in futures)
    assert_uniform(deals, itertools.permutations(CARDS["kuhn"].split()))


@KUHN
def test_a_later_deal_of_a_match_is_resampled_too():
    state = after(bundled("kuhn", deals=2).start(1), "raise", "fold", "raise")
    samples = list(twins(state, 0, 100))
    assert all(twin.view(0) == state.view(0) for twin in samples)
    unseen = set(CARDS["kuhn"].split()) - {str(*state.view(0).cards("player0"))}
    assert_uniform((hidden_from(0, twin) for twin in samples), itertools.permutations(unseen))


@KUHN
@pytest.mark.parametrize(
    ("stack", "values"),
    [("Q-S K-S", [("call", 2), ("fold", -1)]), ("Q-S J-S", [("fold", -1), ("call", -2)])],
)
def test_search_values_a_sure_thing_exactly(stack, values):
    state = after(bundled("kuhn").start(1, stack=stack), "raise")
    assert [each[:2] for each in state.search(200)] == values


@KUHN
def test_search_goes_on_learning_when_its_tree_is_full(monkeypatch):
    monkeypatch.setattr("pcgsl.engine.imagination._MAX_TREE", 8)
    assert sum(each.visits for each in bundled("kuhn").start(1).search(500)) == 500


@KUHN
def test_a_search_by_the_clock_tries_something():
    assert bundled("kuhn").start(1).search(seconds=1e-9)


@KUHN
def test_there_is_nothing_to_search_once_the_game_is_over():
    with pytest.raises(pcgsl.IllegalChoiceError, match="over"):
        after(bundled("kuhn").start(1), "raise", "fold").search()
