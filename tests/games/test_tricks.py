from pathlib import Path

import pytest

import pcgsl

PAGE = Path(__file__).parents[2] / "docs" / "library" / "tricks.md"
WHIST = PAGE.read_text(encoding="utf-8").split("```")[1]


@pytest.mark.parametrize(
    ("rules", "trick", "winner"),
    [
        (WHIST, "2S AD AC KD", 0),
        (WHIST, "AS AD 2H 3H", 3),
        (WHIST.replace("<- Hearts", "<- null"), "AS AD 2H 3H", 0),
    ],
    ids=["suit led", "highest trump", "no trumps"],
)
def test_who_takes_a_trick_in_the_documented_game(tmp_path, rules, trick, winner):
    path, deck = tmp_path / "whist.pcgsl", pcgsl.Deck()
    path.write_text(rules, encoding="utf-8")
    cards = [deck.parse(each) for each in trick.split()]
    rest = [card for card in deck if card not in cards]
    spades = [card for card in rest if str(card).endswith("S")]
    others = [card for card in rest if card not in spades]
    # The leader has every spade, so the others may play what they like.
    stack = cards + [x for i in range(12) for x in (spades[i], *others[3 * i : 3 * i + 3])]
    state = pcgsl.load(path).start(seed=1, stack=stack)
    for card in cards:
        state.choose(card)
    assert state.decision.seat == winner
