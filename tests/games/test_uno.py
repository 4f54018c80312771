from collections import Counter

import pytest

import pcgsl
from tests.support import finish

HANDS = (
    "1R SkipR RevR +2R Wild +4 5B",
    "1G 2G 3G 4G 5G 6G +2B",
    "1Y 2Y 3Y 4Y 5Y 6Y 7R",
)


def start(*hands, stock, **parameters):
    dealt = [card for cards in zip(*map(str.split, hands), strict=True) for card in cards]
    game = pcgsl.load("uno", players=len(hands), **parameters)
    return game.start(seed=1, stack=" ".join([*dealt, stock]))


def options(state):
    return {str(option).replace("-", ""): option for option in state.decision.options}


def play(state, answers):
    for answer in answers.split():
        state.choose(options(state)[answer])


def counts(state):
    return [len(pile.cards) for pile in state.view(0).piles if pile.name.startswith("player")]


def seen(state, viewer, pile):
    return [card for card in state.view(viewer).cards(pile) if isinstance(card, pcgsl.Card)]


def test_the_deck_has_its_108_cards():
    faces = [*"123456789", "Skip", "Rev", "+2"]
    deck = [f"{face}-{color}" for color in "RYGB" for face in ["0", *faces, *faces]]
    deck += ["Wild", "+4"] * 4
    state = pcgsl.load("uno", players=2).start(seed=1, stack=" ".join(deck))
    while "draw" in options(state) or "keep" in options(state):
        play(state, "draw" if "draw" in options(state) else "keep")
    cards = seen(state, 0, "player0") + seen(state, 1, "player1") + seen(state, 0, "discards")
    assert Counter(map(str, cards)) == Counter(deck)
    assert not {"draw", "pass"} & set(options(state))


def test_a_card_must_match_the_color_or_the_face_or_be_wild():
    assert set(options(start(*HANDS, stock="1B"))) == {"1R", "5B", "Wild", "+4", "draw"}


@pytest.mark.parametrize(
    ("answers", "seat", "held"),
    [
        ("1R", 1, [6, 7, 7]),
        ("SkipR", 2, [6, 7, 7]),
        ("RevR", 2, [6, 7, 7]),
        ("RevR 7R", 1, [6, 7, 6]),
        ("+2R", 2, [6, 9, 7]),
        ("Wild Green 2G", 2, [6, 6, 7]),
        ("+4 Blue accept", 2, [6, 11, 7]),
    ],
)
def test_what_each_card_does(answers, seat, held):
    state = start(*HANDS, stock="9R")
    play(state, answers)
    assert (state.decision.seat, counts(state)) == (seat, held)


def test_between_two_players_a_reverse_is_a_skip():
    state = start(*HANDS[:2], stock="9R")
    play(state, "RevR")
    assert state.decision.seat == 0


@pytest.mark.parametrize(
    ("first", "seat", "label", "held"),
    [
        ("SkipG", 1, "card", [7, 7, 7]),
        ("+2G", 1, "card", [9, 7, 7]),
        ("RevG", 2, "card", [7, 7, 7]),
        ("Wild", 0, "color", [7, 7, 7]),
        ("+4 +4 9G", 0, "card", [7, 7, 7]),
    ],
)
def test_the_first_card(first, seat, label, held):
    state = start(*HANDS, stock=first)
    assert (state.decision.seat, state.decision.label, counts(state)) == (seat, label, held)
    assert len(seen(state, 0, "discards")) == 1


def test_who_plays_after_a_first_reverse_or_wild():
    state = start(*HANDS, stock="RevY")
    play(state, "1Y")
    assert state.decision.seat == 1
    state = start(*HANDS, stock="Wild")
    play(state, "Blue")
    assert set(options(state)) == {"5B", "Wild", "+4", "draw"}


def test_only_the_drawn_card_may_be_played_and_keeping_it_tells_nothing():
    fits, misses = start(*HANDS, stock="9R 8R"), start(*HANDS, stock="9R 8G")
    for state, offered in ((fits, {"8R", "keep"}), (misses, {"keep"})):
        play(state, "draw")
        assert set(options(state)) == offered
        play(state, "keep")
    assert fits.view(1) == misses.view(1)


@pytest.mark.parametrize(("first", "seat", "held"), [("9R", 1, [10, 7, 7]), ("5G", 2, [6, 13, 7])])
def test_a_challenge_goes_by_the_old_color_and_shows_the_hand_to_one(first, seat, held):
    state = start(*HANDS, stock=first)
    play(state, "+4 Blue challenge")
    assert (state.decision.seat, counts(state)) == (seat, held)
    assert (len(seen(state, 1, "player0")), seen(state, 2, "player0")) == (6, [])


def test_without_bluffing_a_wild_draw_four_needs_a_hand_without_the_color():
    assert "+4" not in options(start(*HANDS, stock="9R", bluffing=False))
    state = start(*HANDS, stock="5G", bluffing=False)
    play(state, "+4 Blue")
    assert (state.decision.seat, counts(state)) == (2, [6, 11, 7])


def test_going_out_scores_the_other_hands_after_the_last_penalty():
    run = "SkipR SkipG SkipB SkipY RevY RevG +2G"
    state = start(run, "0B 9B Wild +4 RevB 1Y 2Y", stock="9R 3B +2B")
    play(state, run)
    assert "player0: Uno!" in state.output
    assert state.payoffs == [0 + 9 + 50 + 50 + 20 + 1 + 2 + 3 + 20, 0]
    assert state.winners == ["player0"]


def test_all_discards_but_the_top_refill_the_stock():
    state = start(*HANDS, stock="9R")
    play(state, "1R 1G" + " draw keep" * (108 - 22 + 1))
    assert [str(card) for card in seen(state, 0, "discards")] == ["1-G"]
    assert (len(state.view(0).cards("stock")), seen(state, 0, "stock")) == (1, [])


def test_a_match_goes_to_500():
    state = finish(pcgsl.load("uno", players=3, deals=0).start(seed=1, seats={"all": "steady"}))
    assert state.winners == [f"player{seat}" for seat in range(3) if state.payoffs[seat] >= 500]
    assert len(state.winners) == 1


def test_steady_beats_random_play_at_a_full_table():
    results = pcgsl.simulate(pcgsl.load("uno", players=9), 1000, seats={8: "steady"}, seed=1)
    wins = results.seats[8].wins
    assert results.unfinished == 0
    assert wins.mean - 4 * wins.se > 0.4
