import pytest

import pcgsl
from tests.support import finish

# The decisions keep it within the limit on steps, and `ranks` is a hash table of those seen.
EVERY_HAND = """
import poker
CardEntities { stock }
Globals { hands <- repeat(0, 9), ranks <- repeat(0, 65_521) }
Start { $stock <- deck(1) }
PlayOrder {
    foreach (a in 0..47) foreach (b in a + 1..48) {
        var pause << ["go"]
        foreach (c in b + 1..49) foreach (d in c + 1..50) foreach (e in d + 1..51) {
            tally([$stock[a], $stock[b], $stock[c], $stock[d], $stock[e]])
        }
    }
    join(reverse(#hands), " ") >>
    count(rank in #ranks where rank > 0) >>
}
tally(hand) {
    var rank <- handRank(hand)
    var slot <- rank % #ranks.count
    while (#ranks[slot] > 0 && #ranks[slot] != rank) slot <- (slot + 1) % #ranks.count
    #ranks[slot] <- rank
    #hands[handClass(hand)]++
}
"""
# Short decks make the rare classes common.
SEVEN_CARDS = """
import poker
CardEntities { stock }
Start {
    $stock <- deck(1)
    foreach (i in 1..30_000) {
        $stock.shuffle()
        var pool <- [c in $stock where i % 3 = 0 || (i % 3 = 1 ? c.suit < 2 : c.face % 14 < 7)]
        handRank(pool[0..6]) + " " + join(pool[0..6], " ") >>
    }
}
"""
NAMES = {
    "2H 5S 9D JC KH": "King high",
    "6H 6S": "a pair of Sixes",
    "2H 2S 9D 9C KH KS 3D": "two pair, Kings and Nines",
    "QH QS QD 2C 3H": "three Queens",
    "AH 2S 3D 4C 5H KD QD": "a straight to the Five",
    "2H 5H 9H JH QH KS 10D": "a flush, Queen high",
    "4H 4S 4D AC AH AS 2D": "a full house, Aces over Fours",
    "7H 7S 7D 7C 2H": "four Sevens",
    "5C 6C 7C 8C 9C 10D AC": "a straight flush to the Nine",
    "10S JS QS KS AS": "a royal flush",
}
NAMING = """
import poker
CardEntities { stock, hand }
Start {
    $stock <- deck(1)
    $stock.shuffle()
    var size << (int 1..7)
    deal($stock, $hand, size)
    handName($hand) >>
}
"""


@pytest.fixture
def written(tmp_path):
    def load(source, **options):
        path = tmp_path / "game.pcgsl"
        path.write_text(source, encoding="utf-8")
        return pcgsl.load(path, **options)

    return load


def test_every_five_card_hand_falls_in_its_class(written):
    state = finish(written(EVERY_HAND, optimize=True).start(seed=1))
    classes = "40 624 3744 5108 10200 54912 123552 1098240 1302540"
    assert state.output == [classes, "7462"]


def test_seven_cards_rank_as_in_phevaluator(written):
    evaluate, pairs = pytest.importorskip("phevaluator").evaluate_cards, set()
    for line in written(SEVEN_CARDS).start(seed=1).output:
        rank, *cards = line.replace("10-", "T").replace("-", "").split()
        pairs.add((int(rank), -evaluate(*cards)))
    ours, theirs = zip(*sorted(pairs), strict=True)
    assert len(set(ours)) == len(pairs) > 3000
    assert list(theirs) == sorted(set(theirs))


def test_hands_are_named(written):
    game = written(NAMING)
    for cards, name in NAMES.items():
        state = game.start(seed=1, stack=cards)
        state.choose(len(cards.split()))
        assert state.output == [name]
