from pathlib import Path

import pytest

import pcgsl

PATH = Path(__file__).parents[2] / "examples" / "caper.pcgsl"


def send(state, thieves):
    for name in thieves.split():
        state.choose(next(card for card in state.decision.options if card.face.name == name))
    return list(state.payoffs)


@pytest.mark.parametrize(
    ("thieves", "coins"),
    [
        ("Boss Bruiser Forger", [6, 0, 0]),
        ("Boss Bruiser Urchin", [0, 0, 6]),
        ("Boss Boss Forger", [0, 0, 12]),
        ("Bruiser Urchin Fence", [5, 0, 3]),
        ("Boss Dipper Fence", [4, 2, 3]),
        ("Dipper Urchin Urchin", [6, 0, 0]),
        ("Fence Fence Fence", [0, 0, 0]),
    ],
)
def test_each_thief_does_what_its_card_says(thieves, coins):
    assert send(pcgsl.load(PATH).start(seed=1, stack="Pearls"), thieves) == coins


def test_loot_that_nobody_takes_stays():
    state = pcgsl.load(PATH, players=2).start(seed=1, stack="Crown Purse")
    assert send(state, "Boss Boss Forger Urchin") == [22, 0]


def test_a_thief_is_sent_face_down():
    states = [pcgsl.load(PATH).start(seed=1) for _ in range(2)]
    send(states[0], "Boss")
    send(states[1], "Urchin")
    assert states[0].view(1) == states[1].view(1)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_strategy_beats_random_play(players):
    game = pcgsl.load(PATH, players=players)
    shrewd, other, *_ = pcgsl.simulate(game, 50_000, seats={0: "shrewd"}, seed=1).seats
    assert shrewd.wins.mean - other.wins.mean > 4 * (shrewd.wins.se + other.wins.se)
