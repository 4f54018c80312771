"""What a seat knows."""

import pytest

import pcgsl
from pcgsl import Unseen, UsageError
from pcgsl.engine.view import Answered, Moved, Printed, Revealed, Shuffled

SECRETS = """
CardEntities { stock hidden, table public, player[2] private }
Globals { pot <- 3, trump <- 0 }
Shown { chips, plan private, #pot }
Start {
    $stock <- cards(Two..Nine, [Spades])
    $stock.shuffle()
    foreach (p in $player) {
        $stock.top -> p
        $stock.top -> p
        p.chips <- 10
        p.plan <- p.bottom
        p.grudge <- p.top.id
    }
    #trump <- $stock.top.id
}
PlayOrder { foreach (p in $player) p.play() }
WinningCondition { return false }
$player.play() {
    var deed << ["wait", "flash", "peek", "bury", "shuffle", "whisper", "bid", "pass", "steal"]
    if (deed = "flash") { $stock.top -> $table; $table.top -> $stock }
    if (deed = "peek") reveal($stock.top, me)
    if (deed = "bury") me.top -> $table facedown
    if (deed = "shuffle") $stock.shuffle()
    if (deed = "whisper") { "I hold " + me.top >> me; "Hm" >> }
    if (deed = "bid") { var bid << 1..9 secret }
    if (deed = "pass") { var card << me }
    if (deed = "steal") { var loot << me.next; loot -> me }
}
"""
PLAIN = """
CardEntities { stock, table, ann, bob }
Globals { pot <- 3 }
Start {
    $stock <- {(2 Spades) (3 Spades) (4 Spades) (5 Spades)}
    $stock.top -> $ann
    $stock.top -> $bob
    $stock.top -> $table
    $ann.chips <- 7
    "Welcome" >>
}
$ann.play() { "Ann's" >>; var n << [1, 2] }
$bob.play() { var card << $stock; var n << [1, 2] }
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("view") / "secrets.pcgsl"
    path.write_text(SECRETS)
    return pcgsl.load(path)


def after(game, *answers, stack="2S 3S 4S 5S 6S 7S 8S 9S"):
    """The first player holds the first two cards, and the second the next two."""
    state = game.start(1, stack=stack)
    for answer in answers:
        state.choose(answer)
    return state


def cards(state, seat, pile):
    return " ".join(map(str, state.view(seat).cards(pile)))


def events(state, seat, kind):
    return [each for each in state.view(seat).events if isinstance(each, kind)]


def test_views_compare_and_hash(game):
    one, twin, other = (after(game, "flash", last) for last in ("bid", "bid", "wait"))
    for seat in (0, 1):
        assert one.view(seat) == twin.view(seat) != other.view(seat)
        assert len({each.view(seat) for each in (one, twin, one.clone(), other)}) == 2
    assert one.view(0) != one.view(1) == one.view("player1")


def test_views_of_money_and_of_several_cards_hash_too():
    for name in ("blackjack", "hearts"):
        assert len({pcgsl.load(name).start(1).view(0) for _ in range(2)}) == 1


def test_nothing_hidden_shows(game):
    state = after(game, "wait")
    view = state.view(0)
    assert [cards(state, 0, each) for each in ("player0", "player1")] == ["2-S 3-S", "? ?"]
    assert view.cards("stock") == (Unseen(),) * 4
    assert not [face for face in "456789" if f"{face}-S" in repr(view)]
    assert (view.to_act, view.decision, state.view(1).decision) == (1, None, state.decision)


def test_only_shown_values_show_and_private_ones_to_their_seat(game):
    view = after(game).view(0)
    assert {(name, holder): str(value) for name, holder, value in view.shown} == {
        ("#pot", None): "3",
        ("chips", "player0"): "10",
        ("chips", "player1"): "10",
        ("plan", "player0"): "2-S",
    }
    assert (view.value("chips", "player1"), view.value("#trump")) == (10, None)


def test_a_card_once_seen_is_remembered_until_a_shuffle(game):
    state = after(game, "flash")
    assert cards(state, 1, "stock") == "? ? ? 6-S"
    state.choose("shuffle")
    assert cards(state, 1, "stock") == "? ? ? ?"
    assert str(events(state, 1, Moved)[-1].card) == "6-S"
    assert events(state, 1, Shuffled) == [Shuffled("stock")] * 2


def test_a_card_shown_to_one_seat_or_laid_face_down_is_known_to_it_alone(game):
    state = after(game, "peek", "bury")
    assert [cards(state, seat, "stock")[-3:] for seat in (0, 1)] == ["6-S", "? ?"]
    assert [len(events(state, seat, Revealed)) for seat in (0, 1)] == [1, 0]
    assert [cards(state, seat, "table") for seat in (0, 1)] == ["?", "5-S"]


def test_a_secret_answer_is_known_to_its_seat_alone(game):
    low, high = (after(game, "bid", amount) for amount in (1, 9))
    assert events(low, 0, Answered)[-1] == Answered(0, "bid", 1)
    assert events(low, 1, Answered)[-1] == Answered(0, "bid", None)
    assert low.view(1) == high.view(1)


def test_a_chosen_card_is_named_only_to_those_who_know_it(game):
    state = after(game, "pass")
    state.choose(state.decision.options[0])
    assert [str(events(state, seat, Answered)[-1].value) for seat in (0, 1)] == ["2-S", "?"]


def test_unknown_cards_are_offered_as_positions(game):
    state = after(game, "steal")
    assert state.view(0).decision.options == (Unseen(1), Unseen(2))
    state.choose(Unseen(2))
    assert [cards(state, seat, "player0") for seat in (0, 1)] == ["2-S 3-S 5-S", "? ? 5-S"]


def test_a_private_line_is_read_by_its_seat_alone(game):
    state = after(game, "whisper")
    assert events(state, 0, Printed) == [Printed("I hold 3-S"), Printed("Hm")]
    assert events(state, 1, Printed) == [Printed("Hm")]


def test_changing_only_hidden_cards_leaves_a_view_equal(game):
    deeds = "flash", "peek", "bury", "whisper", "shuffle", "bury", "steal"
    stacks = "2S 3S 4S 5S 6S 7S 8S 9S", "2S 3S 9S 8S 6S 5S 4S 7S"
    for length in range(len(deeds) + 1):
        one, other = (after(game, *deeds[:length], stack=stack) for stack in stacks)
        assert one.view(0) == other.view(0) and hash(one.view(0)) == hash(other.view(0))
        assert one.view(1) != other.view(1)


def test_a_pass_in_hearts_does_not_leak_to_a_later_chooser():
    states = [pcgsl.load("hearts").start(1) for _ in range(2)]
    for state, position in zip(states, (0, -1), strict=True):
        state.choose(state.decision.options[position])
    assert states[0].view(1) == states[1].view(1)


def test_a_game_that_declares_nothing_has_the_defaults(load):
    state = load(PLAIN).start(1)
    piles = ("stock", "table", "ann", "bob")
    assert [cards(state, "ann", each) for each in piles] == ["?", "3-S", "5-S", "?"]
    view = state.view("bob")
    assert (view.value("#pot"), view.value("chips", "ann")) == (3, 7)
    assert [len(events(state, seat, Printed)) for seat in ("ann", "bob")] == [2, 1]
    state.choose(1)
    assert [cards(state, seat, "stock") for seat in ("ann", "bob")] == ["?", "2-S"]


def test_an_unknown_seat_or_pile_is_named(game):
    with pytest.raises(UsageError, match="no seat `2`"):
        after(game).view(2)
    with pytest.raises(UsageError, match="did you mean `stock`"):
        after(game).view(0).cards("stok")
