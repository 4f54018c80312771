import random

import pytest

import pcgsl
from pcgsl.engine.options import Unseen
from tests.support import finish

SEATS = ["North", "East", "South", "West"]
# OpenSpiel numbers the cards by face and then by suit, and then the calls.
CARDS = [pcgsl.Deck().parse(face + suit) for face in "23456789TJQKA" for suit in "CDHS"]
STRAINS = ["Clubs", "Diamonds", "Hearts", "Spades", "NT"]
BIDS = [(level, strain) for level in range(1, 8) for strain in STRAINS]
ACTIONS = [*CARDS, "pass", "double", "redouble", *BIDS]
# As printed on a set of duplicate boards.
VULNERABLE = "- NS EW NSEW  NS EW NSEW -  EW NSEW - NS  NSEW - NS EW"


def after(*calls, **parameters):
    """North has the clubs, East the diamonds, South the hearts and West the spades."""
    state = pcgsl.load("bridge", **parameters).start(seed=1, stack=CARDS)
    for call in calls:
        state.choose(call)
    return state


def modest_call(options, dice):
    """Uniform calls nearly always end at level seven, which would leave most scores untried."""
    words = [each for each in options if isinstance(each, str)]
    bids = [each for each in options if isinstance(each, tuple)]
    return dice.choice(bids[:9] if bids and dice.random() < 0.35 else [*words, "pass"])


@pytest.mark.parametrize("board", range(1, 17))
def test_legal_moves_and_scores_match_openspiel(board):
    """Its dealer is always its seat 0."""
    dealer, vulnerable = (board - 1) % 4, VULNERABLE.split()[board - 1]
    rules = pytest.importorskip("pyspiel").load_game(
        "bridge",
        {
            "use_double_dummy_result": False,
            "dealer_vul": "NESW"[dealer] in vulnerable,
            "non_dealer_vul": "ESWN"[dealer] in vulnerable,
        },
    )
    game, dice = pcgsl.load("bridge", board=board), random.Random(board)
    for number in range(30):
        deal = dice.sample(CARDS, 52)
        state, oracle = game.start(seed=1, stack=deal), rules.new_initial_state()
        for card in deal[dealer:] + deal[:dealer]:
            oracle.apply_action(CARDS.index(card))
        while not oracle.is_terminal():
            decision = state.decision
            assert decision.seat == (oracle.current_player() + dealer) % 4
            assert set(decision.options) == {ACTIONS[each] for each in oracle.legal_actions()}
            is_modest = decision.label == "call" and number > 4
            choice = (
                modest_call(decision.options, dice) if is_modest else dice.choice(decision.options)
            )
            state.choose(choice)
            oracle.apply_action(ACTIONS.index(choice))
        assert state.over
        assert state.payoffs[dealer:] + state.payoffs[:dealer] == oracle.returns()


@pytest.mark.parametrize(
    ("board", "bid", "doubles", "score"),
    [
        (1, (1, "Clubs"), [], 190),
        (1, (5, "Clubs"), [], 440),
        (1, (6, "Clubs"), [], 940),
        (13, (6, "Clubs"), [], 1390),
        (1, (7, "Clubs"), [], 1440),
        (13, (7, "Clubs"), ["double"], 2330),
        (1, (2, "Clubs"), ["double"], 680),
        (1, (3, "Clubs"), ["double"], 870),
        (13, (1, "Clubs"), ["double", "redouble"], 2630),
        (1, (1, "NT"), [], -350),
        (1, (7, "NT"), ["double"], -3500),
        (13, (7, "NT"), ["double", "redouble"], -7600),
    ],
)
def test_scores(board, bid, doubles, score):
    state = finish(after(bid, *doubles, "pass", "pass", "pass", board=board))
    assert state.payoffs == [score, -score] * 2
    assert state.winners == (["North", "South"] if score > 0 else ["East", "West"])


def test_a_passed_out_deal_scores_nothing_and_the_next_board_follows():
    assert after(*["pass"] * 4).payoffs == [0] * 4
    assert not after(*["pass"] * 3).over
    state = after(*["pass"] * 4, deals=2)
    assert (state.decision.seat, state.decision.label) == (1, "call")
    assert [len(state.view(0).cards(seat)) for seat in SEATS] == [13] * 4


def test_the_first_of_the_side_to_name_the_strain_declares():
    state = after((1, "Hearts"), (2, "Hearts"), (3, "Hearts"), "pass", "pass", "pass")
    assert state.output[-1] == "North plays 3♥"
    assert state.decision.seat == 1


def test_the_dummy_is_shown_after_the_lead_and_played_by_declarer():
    def hands_seen(seat):
        view = state.view(seat)
        return [name for name in SEATS if not any(isinstance(c, Unseen) for c in view.cards(name))]

    state = after((1, "NT"), "pass", "pass", "pass")
    assert [hands_seen(seat) for seat in range(4)] == [[name] for name in SEATS]
    state.auto()
    assert [set(hands_seen(seat)) for seat in range(4)] == [{name, "South"} for name in SEATS]
    assert (state.decision.seat, list(state.decision.options)) == (0, CARDS[2::4])


def test_the_next_deal_hides_the_dummy_again():
    state = after((1, "NT"), "pass", "pass", "pass", deals=2)
    while state.decision.label == "card":
        state.auto()
    for name in SEATS[1:]:
        assert all(isinstance(card, Unseen) for card in state.view(0).cards(name))


def test_natural_beats_random_play_and_makes_most_contracts():
    game = pcgsl.load("bridge", deals=4)
    lead = pcgsl.simulate(game, 500, seats={0: "natural", 2: "natural"}, seed=1).seats[0].payoff
    assert lead.mean - 4 * lead.se > 4 * 1_000
    made = pcgsl.simulate(game, 500, seats={"all": "natural"}, seed=1).records["made"]
    assert made.mean - 4 * made.se > 0.55
