import pickle

import pytest

import pcgsl
from tests.support import finish, outcome

# Seat 0 ends by naming a number, which is how a strategy tells a test what it knows.
GAME = """
CardEntities { stock hidden, table public, player[2] private }
Globals { pot <- 7, passes <- 0 }
Shown { #pot, chips, plan private }
Start {
    $stock <- cards(Two..Nine, [Hearts])
    $stock.shuffle()
    dealRound($stock, $player, 2)
    $stock.top -> $table
    foreach (p in $player) { p.chips <- 10 + p.index; p.plan <- 20 + p.index }
}
PlayOrder {
    #passes++
    foreach (p in $player) p.turn()
    if (#passes = 2) $player[0].report()
}
$player.turn() {
    var bid << (int 1..5) or ["pass", "double" if #passes = 2] about #passes
    var wish << [100, 200] secret
    record bids <- 1 for me
}
$player.report() { var number << (int 0..1_000_000) }
WinningCondition { return #passes = 2 }
worth(cards) { return sum(c.face for c in cards) }

Strategy steady { choose bid() { return 2 } choose wish() { return 200 } }
"""
STACK = "2H 3H 4H 5H 6H"


def reported(load, body, agent="probe"):
    game = load(f"{GAME} Strategy probe extends steady {{ {body} }}")
    state = finish(game.start(seed=1, stack=STACK, seats={0: agent, 1: "steady"}))
    return state.history[-1].value


def answers(state, label, seat=0):
    return [each.value for each in state.history if (each.seat, each.label) == (seat, label)]


@pytest.mark.parametrize(
    ("handler", "expected"),
    [
        ("on start() { #n += 1 + me.count }", 1),
        ("on round() { #n++ }", 2),
        ("on shuffle(pile) { #n += pile.count }", 8),
        ("on reveal(card) { #n <- 10 * #n + card.face }", 246),
        ("on answer bid(seat, value, about) { #n += value * about * (1 + 9 * seat.index) }", 66),
        ("on answer wish(seat, value) { #n += value + seat.index }", 400),
    ],
)
def test_handlers_hear_what_the_seat_does(load, handler, expected):
    body = f"Globals {{ n <- 0 }} {handler} choose number() {{ return #n }}"
    assert reported(load, body) == expected


def test_it_sees_what_its_seat_sees(load):
    facts = (
        "worth(me) = 6, worth($table) = 6, #pot = 7, me.next.chips = 11, me.plan = 20, "
        "$stock.count = 3, me.next.count = 2, known(me.next).count = 0, known(me).count = 2"
    )
    assert reported(load, f"choose number() {{ return count(f in [{facts}] where f) }}") == 9


@pytest.mark.parametrize(
    "secret",
    [
        "$stock.top.face",
        "worth(me.next)",
        "me.next[0].id",
        "me.next.plan",
        "count(c in me.next where c.suit = Hearts)",
        "(Three Hearts) in me.next ? 1 : 0",
        "(Three Hearts).owner = me.next ? 1 : 0",
        "me.next.cards.indexOf((Three Hearts))",
        '("" + me.next) = "3-H 5-H" ? 1 : 0',
        "me.next.top > me.top ? 1 : 0",
        "me.next.cards = me.cards ? 1 : 0",
        "(me.next.cards - [(Three Hearts)]).count",
        "me.next.randomCard.id",
        "seed",
    ],
)
def test_it_cannot_see_more(load, secret):
    with pytest.raises((pcgsl.GameError, pcgsl.CompileError), match=r"cannot see|strategy cannot"):
        reported(load, f"choose number() {{ return {secret} }}")


def test_it_cannot_see_more_in_a_simulation(load):
    game = load(
        GAME.replace("[2] private", "[2] private sorted")
        + "Strategy spy { choose number() { return count(c in me.next where c.face = Two) } }"
    )
    with pytest.raises(pcgsl.GameError, match="cannot see"):
        pcgsl.simulate(game, 5, seats={0: "spy"}, seed=1)


LINEAGE = """
Strategy parent {
    Params { step <- 1 in 1..9 }
    Globals { trail <- 0 }
    on round() { #trail <- 10 * #trail + #step }
    favourite() { return 1 }
    choose bid() { return favourite() }
    choose number() { return #trail }
    key bids() { return "mine" }
}
Strategy child extends parent {
    Params { step <- 2 in 1..9 }
    on round() { #trail <- 10 * #trail + 9 }
    favourite() { return 4 }
    choose bid() { return offered("double") ? option("double") : null }
}
"""


def test_extends(load):
    game = load(GAME + LINEAGE)
    state = finish(game.start(seed=1, seats={0: "child", 1: "parent"}))
    assert (answers(state, "bid"), answers(state, "bid", seat=1)) == ([4, "double"], [1, 1])
    assert answers(state, "number") == [2929]


def test_each_seat_has_its_own_parameters_and_memory(load):
    seats = {"all": "parent:step=5", "player0": "parent:step=3"}
    assert answers(finish(load(GAME + LINEAGE).start(seed=1, seats=seats)), "number") == [33]
    with pytest.raises(pcgsl.UsageError, match="1 to 9"):
        load(GAME + LINEAGE).start(seats={0: "child:step=10"})


def test_memory_survives_clones_and_pickles(load):
    state = load(GAME + LINEAGE).start(seed=1, seats={"all": "child:step=7"})
    for _ in range(5):
        state.auto()
    twins = [state.clone(), pickle.loads(pickle.dumps(state))]
    assert [outcome(finish(each)) for each in twins] == [outcome(finish(state))] * 2


def test_a_key_files_a_record_and_memory_is_new_in_each_game(load):
    source = GAME.replace("1_000_000)", "1_000_000); record number <- number") + LINEAGE
    results = pcgsl.simulate(load(source), 20, seats={0: "child"}, seed=1)
    assert (results.records["number"].min, results.records["number"].max) == (2929, 2929)
    assert results.seats[0].records["bids"].by["mine"].n == 40
    assert not results.seats[1].records["bids"].by


def test_its_random_leaves_the_cards_alone(load):
    game = load("""
        Start { var n << [0, 1]; random(1_000_000) >> }
        Strategy dicey { on start() { random(9) } choose n() { return random(2) } }
    """)
    outputs = [finish(game.start(seed=1, seats={0: each})).output for each in ("random", "dicey")]
    assert outputs[0] == outputs[1]


def test_several_cards_in_any_order(load):
    game = load("""
        CardEntities { p sorted }
        Start { $p <- cards(Two..Six, [Clubs]) }
        $p.play() { var pass << 2 of me; pass >> }
        Strategy high { choose pass(options) { return [c in options by -c.face][0..1] } }
        Strategy twice { choose pass(options) { return [options[0], options[0]] } }
    """)
    assert finish(game.start(seed=1, seats={0: "high"})).output == ["[5-C, 6-C]"]
    with pytest.raises(pcgsl.GameError, match="not an option"):
        finish(game.start(seed=1, seats={0: "twice"}))


@pytest.mark.parametrize("answer", ["6", '"double"'])
def test_an_answer_must_be_an_option(load, answer):
    with pytest.raises(pcgsl.GameError, match="not an option"):
        reported(load, f"choose bid() {{ return {answer} }}")


def test_it_cannot_think_for_ever(load):
    with pytest.raises(pcgsl.UnfinishedError):
        reported(load, "choose bid() { while (true) {} }")
