import json
import math
import statistics

import pytest

import pcgsl
from pcgsl.lab.simulation import Simulation
from tests.support import figures, finish

DICE = """
CardEntities { player[2] }
Start { foreach (p in $player) p.payoff <- 0.0 }
$player.turn() {
    foreach (i in 0..random(3)) {
        var bet << (int 1..2 + i)
        var won <- bet * (random(7) - 3) * 0.1
        me.payoff += won
        record bet <- bet for me
        record won <- won
        record return <- won per bet
        record lucky <- won > 0 by bet
        record stake <- $0.25 * bet by i = 0 ? "first" : "later"
    }
}
PlayOrder { foreach (p in $player) p.turn() }
WinningCondition { return (true, leaders($player)) }
Strategy timid { choose bet(options) { return options.first + random(2) } }
"""
GAMES, SEED, SEATS = 200, 11, {1: "timid"}


@pytest.fixture(scope="module")
def dice(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "dice.pcgsl"
    path.write_text(DICE)
    return pcgsl.load(path)


@pytest.fixture(scope="module")
def results(dice):
    return pcgsl.simulate(dice, GAMES, seats=SEATS, seed=SEED)


@pytest.fixture(scope="module")
def played(dice):
    """The same games, stepped through one by one."""
    return [finish(dice.start(SEED, seats=SEATS, game=number)) for number in range(GAMES)]


def assert_describes(stat, games):
    """`games` holds each game's values. The error comes from the games' residuals."""
    games = [each for each in games if each]
    values = [float(value) for each in games for value in each]
    mean = statistics.fmean(values)
    squares = sum((sum(each) - mean * len(each)) ** 2 for each in games)
    error = math.sqrt(squares * len(games) / (len(games) - 1)) / len(values)
    expected = (len(values), mean, statistics.stdev(values), error, min(values), max(values))
    assert (stat.n, stat.mean, stat.sd, stat.se, stat.min, stat.max) == pytest.approx(expected)


def test_threads_change_no_digit(dice):
    one, two = (pcgsl.simulate(dice, 20_000, seed=SEED, threads=count) for count in (1, 2))
    assert figures(one) == figures(two)
    assert one.records["won"] != pcgsl.simulate(dice, 20_000, seed=SEED + 1).records["won"]


def test_a_number_picks_that_game(dice, played):
    simulation = Simulation(dice, SEATS, SEED)
    for number in (0, 1, 57, GAMES - 1):
        alone = simulation.run(1, first=number)
        assert [seat.payoff.mean for seat in alone.seats] == played[number].payoffs


def test_seats(results, played):
    for number, seat in enumerate(results.seats):
        payoffs = [each.payoffs[number] for each in played]
        assert seat.payoff.se == pytest.approx(statistics.stdev(payoffs) / math.sqrt(GAMES))
        assert_describes(seat.payoff, [[payoff] for payoff in payoffs])
        assert_describes(seat.wins, [[seat.name in each.winners] for each in played])
        bets = [[bet.value for bet in each.history if bet.seat == number] for each in played]
        assert_describes(seat.records["bet"], bets)


def test_decisions_and_options(results, played):
    def option_counts(state):
        seats = [each.seat for each in state.history]
        return [2 + turn for seat in (0, 1) for turn in range(seats.count(seat))]

    assert_describes(results.decisions, [[len(each.history)] for each in played])
    assert_describes(results.options, map(option_counts, played))


def test_several_values_in_a_game(results, played):
    assert_describes(results.records["won"], [each.records["won"] for each in played])


def test_per_is_a_ratio_of_totals(results, played):
    won, bet = ([sum(each.records[name]) for each in played] for name in ("won", "bet"))
    ratio = sum(won) / sum(bet)
    residuals = [a - ratio * b for a, b in zip(won, bet, strict=True)]
    error = statistics.stdev(residuals) / math.sqrt(GAMES) / statistics.fmean(bet)
    stat = results.records["return"]
    assert (stat.mean, stat.se) == pytest.approx((ratio, error))


def test_by_splits_a_record(results, played):
    lucky = results.records["lucky"]
    assert list(lucky.by) == ["1", "2", "3", "4"]
    games = [list(zip(each.records["bet"], each.records["won"], strict=True)) for each in played]
    for key, stat in lucky.by.items():
        assert_describes(
            stat, [[won > 0 for bet, won in game if bet == int(key)] for game in games]
        )
    first = results.records["stake"].by["first"]
    assert (first.n, first.min, first.max) == (2 * GAMES, 0.25, 0.5)


def test_kinds_of_key(load):
    game = load("""
        CardEntities { north }
        Start {
            record a <- 1 by true
            record b <- 1 by Queen
            record c <- 1 by Clubs
            record d <- 1 by $north
            record e <- 1 by -7
        }
    """)
    records = pcgsl.simulate(game, 3, seed=1).records.values()
    assert [key for each in records for key in each.by] == ["true", "Queen", "Clubs", "north", "-7"]


def test_a_large_mean_keeps_its_small_spread(load):
    game = load("Start { record big <- 1_000_000_000 + random(2) }")
    assert pcgsl.simulate(game, 10_000, seed=1).records["big"].sd == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    "source",
    ["Start { foreach (i in 1..5000) record n <- 1 by i }", "Start { record n <- 1 by seed }"],
    ids=["in one game", "over all games"],
)
def test_too_many_keys(load, source):
    with pytest.raises(pcgsl.Error, match="4,096"):
        pcgsl.simulate(load(source), 6000, seed=1)


def test_unfinished_games_are_left_out(load):
    game = load("""
        Globals { kind <- random(3) }
        Start { record kind <- #kind; while (#kind = 1) {} }
        PlayOrder { }
        WinningCondition { return #kind = 0 }
    """)
    limits = {"max_passes": 10, "max_steps": 1000}

    def is_unfinished(number):
        try:
            game.start(seed=1, game=number, **limits)
        except pcgsl.UnfinishedError:
            return True
        return False

    expected = list(filter(is_unfinished, range(100)))
    results = pcgsl.simulate(game, 100, seed=1, **limits)
    assert (results.games, results.unfinished) == (100, len(expected))
    assert results.first_unfinished == expected[0]
    assert (results.records["kind"].n, results.records["kind"].max) == (100 - len(expected), 0)


def test_no_game_finishes(load):
    game = load("CardEntities { p seat } WinningCondition { return false }")
    results = pcgsl.simulate(game, 5, seed=1, max_passes=3)
    assert (results.unfinished, results.seats[0].wins.n, results.decisions.mean) == (5, 0, None)
    json.dumps(results.to_json(), allow_nan=False)


def test_games_that_outgrow_the_workspace_count_once(load):
    game = load("Start { record early <- 1; record size <- repeat(1, random(100_000)).count }")
    assert pcgsl.simulate(game, 30, seed=1).records["early"].n == 30


def test_json_shape(results):
    data = json.loads(json.dumps(results.to_json(), allow_nan=False))
    stat = {"n", "mean", "sd", "se", "min", "max", "interval"}
    spread = stat | {"quantiles", "histogram"}
    counts = {"games": GAMES, "unfinished": 0, "seed": SEED}
    stats = {"decisions", "options", "rounds", "forced", "ties", "no_winner"}
    named = {"longest", "shortest", "unfinished_games"}
    assert set(data) == {*counts, *stats, *named, "seconds", "stopped_by", "seats", "records"}
    assert counts.items() <= data.items()
    assert set(data["decisions"]) == set(data["options"]) == set(data["records"]["won"]) == spread
    assert set(data["records"]["lucky"]) == spread | {"by"}
    seat = data["seats"][1]
    assert (seat["name"], seat["agent"]) == ("player1", "timid")
    assert set(seat["wins"]) == stat
    assert set(seat["payoff"]) == set(seat["records"]["bet"]) == spread


@pytest.mark.parametrize(
    "call", [{"games": 0}, {"games": 1.5}, {"threads": 0}, {"seats": {0: "human"}}], ids=str
)
def test_wrong_calls(dice, call):
    with pytest.raises(pcgsl.UsageError):
        pcgsl.simulate(dice, **call)
