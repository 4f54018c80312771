import pytest

import pcgsl

SHUFFLED = """
CardEntities { stock, hand }
Start { $stock <- deck(1); $stock.shuffle(); deal($stock, $hand, 5); $hand >> }
"""
DRAWN = """
CardEntities { stock, hand }
Start { $stock <- deck(1); foreach (i in 1..5) $stock.randomCard -> $hand; $hand >> }
"""
RESHUFFLED = """
CardEntities { stock, hand }
Start {
    $stock <- deck(1)
    foreach (round in 1..3) {
        $hand -> $stock
        $stock.shuffle()
        deal($stock, $hand, 2)
        $hand >>
    }
}
"""
EVERY_CHANCE = """
CardEntities { stock, pool sorted, hand[2] sorted, pile }
Start {
    $stock <- deck(1)
    $stock.shuffle()
    dealRound($stock, $hand, 5)
    deal($stock, $pool, 20)
    foreach (i in 1..5) { $pool.randomCard -> $pile; $stock.randomCard -> $pile }
    $pile.shuffle()
    var card << $hand[0]
    var digest <- sum((i + 1) * $pile[i].id for i in 0..9) + 1000 * random(1000)
    record digest <- digest + card.id + sum(c.id for c in $hand[1])
}
"""


@pytest.mark.parametrize(
    ("seed", "shuffled", "drawn"),
    [
        (0, "9-H Q-C 2-S 7-C 7-D", "9-D J-D 8-S 8-D K-D"),
        (1, "Q-D Q-C 10-S 2-C 6-S", "8-S J-C 4-H A-D Q-H"),
        (42, "9-S 9-C 6-H 5-D Q-S", "6-S J-C K-S 5-H 8-D"),
        (-1, "A-C 3-S 4-D K-S 6-C", "8-S K-D A-S 8-C K-S"),
    ],
)
def test_the_cards_of_a_seed_never_change(load, seed, shuffled, drawn):
    assert load(SHUFFLED).start(seed=seed).output == [shuffled]
    assert load(DRAWN).start(seed=seed).output == [drawn]


def test_every_build_deals_the_same_cards(load):
    plain, optimized = load(EVERY_CHANCE), load(EVERY_CHANCE, optimize=True)
    for seed in range(10):
        simulated = pcgsl.simulate(plain, 1, seed=seed).records["digest"].mean
        for game in (plain, optimized):
            state = game.start(seed=seed)
            state.auto()
            assert state.records == {"digest": [simulated]}


def test_a_picked_seed_is_told(load):
    game = load(SHUFFLED)
    state = game.start()
    assert game.start(seed=state.seed).output == state.output


@pytest.mark.parametrize("source", [SHUFFLED, DRAWN], ids=["shuffled", "drawn"])
def test_the_stack_comes_first_and_then_chance(load, source):
    game = load(source)
    hands = [game.start(seed=seed, stack="AS 10-h, Kd").output[0].split() for seed in range(5)]
    assert all(hand[:3] == ["A-S", "10-H", "K-D"] and len(set(hand)) == 5 for hand in hands)
    assert len({hand[3] for hand in hands}) > 1


def test_a_stack_may_be_a_list(load):
    stack = [pcgsl.Deck().parse("QC"), "2h"]
    assert load(SHUFFLED).start(seed=1, stack=stack).output[0].startswith("Q-C 2-H ")


def test_an_entry_lasts_until_its_card_is_dealt(load):
    state = load(RESHUFFLED).start(seed=1, stack="AS KS QS AS AS 2C")
    assert state.output == ["A-S K-S", "Q-S A-S", "A-S 2-C"]


@pytest.mark.parametrize("source", [SHUFFLED, DRAWN], ids=["shuffled", "drawn"])
def test_a_stacked_card_must_be_there(load, source):
    with pytest.raises(pcgsl.GameError, match="A-S, is not in"):
        load(source).start(seed=1, stack="AS AS")
    with pytest.raises(pcgsl.DataError, match="no such card"):
        load(source).start(seed=1, stack="Joker")


def test_copies_may_be_stacked(load):
    state = load(SHUFFLED.replace("deck(1)", "deck(3)")).start(seed=1, stack="AS AS AS")
    assert state.output[0].startswith("A-S A-S A-S ")


def test_each_simulated_game_has_the_stack(load):
    source = SHUFFLED.replace("$hand >>", "record second <- $hand[1].face + 0")
    second = pcgsl.simulate(load(source), 50, seed=1, stack="AS 7H").records["second"]
    assert (second.n, second.min, second.max) == (50, 7, 7)
