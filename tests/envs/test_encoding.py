"""Actions and features for each kind of decision and value."""

import numpy as np
import pytest

import pcgsl
from tests.envs.support import bundled, play_beside_state

EVERY_DECISION = """
Params { calls <- ["up", "down"] }
CardEntities { stock hidden, player[3] private { piles[2] public } }
Globals { most <- 500 }
Start {
    $stock <- deck(1)
    $stock.shuffle()
    foreach (p in $player) deal($stock, p, 5)
}
strains() { return [Clubs, Spades, "NT"] }
pick(options) { var either << options; return either }
$player.play() {
    var flag << (bool)
    var die << (int 30..35)
    var bet << (int 3..#most) or ["fold", "check" if flag]
    var cash << $2..$1 * #most
    var listed << [5, 250, #most * 7]
    var share << [0.5, 1.5]
    var face << [c.face for c in me]
    var suit << Hearts..Clubs
    var target << [p in $player where p != me]
    var pile << me.piles
    var call << #calls
    var text << ["at " + die, "plain"]
    var bid << [(level, strain) for level in 1..2 for strain in strains()] or "pass"
    var perhaps << [me.top, null]
    var blind << me.next
    var some << 0..2 of me or "none"
    var blinds << 2 of me.next
    var even << 1..3 of me where sum(c.id for c in even) % 2 = 0 or "skip"
    var numbers << 2 of 1..4
    var run << [[1, 2], [3]]
    pick(["left", "right"])
    pick(me)
    me.top -> pile
}
"""


def named(env, agent):
    features = env.observe(agent)["observation"]
    return {env.encoding.features[at]: features[at] for at in np.flatnonzero(features)}


def test_every_kind_of_decision_agrees_with_a_state(load):
    env, rng = pcgsl.envs.aec(load(EVERY_DECISION)), np.random.default_rng(0)
    for seed in range(4):
        *_, last = play_beside_state(env, seed, rng)
        assert last.state.over
    names = set(map(str, env.encoding.actions))
    assert {"true", "35", "250", "most", "Ace", "player+2", "(2, NT)", "?1", "(done)"} <= names


def test_values_become_named_features(load):
    env = pcgsl.envs.aec(
        load("""
        CardEntities { stock hidden, player[2] private }
        Globals { pot <- $2.50, calls <- ["a", "b", "a"], bid <- (3, Spades), span <- 4..1000 }
        Shown { #pot, #calls, #bid, #span, #lead, mood }
        Globals { lead <- $player[1] }
        Start { $stock <- deck(1); $player[0].mood <- "glad"; (Ace Spades) -> $player[0] }
        $player.play() { var move << ["go", "stop"] about (me.cards, true) }
        """)
    )
    env.reset(seed=1)
    env.step(env.encoding.action("stop"))
    assert named(env, "player1") == {
        "counts stock": 51,
        "counts player+1": 1,
        "#pot": 2.5,
        "#calls count": 3,
        "#calls a": 2,
        "#calls b": 1,
        "#calls last a": 1,
        "#bid [0]": 3,
        "#bid [1] Spades": 1,
        "#span count": 997,
        "#span first": 4,
        "#span last": 1000,
        "#lead player+0": 1,
        "player+1.mood is set": 1,
        "player+1.mood glad": 1,
        "seat 1": 1,
        "to act player+0": 1,
        "label move": 1,
        "about [1]": 1,
        "answer 1 by player+1": 1,
        "answer 1 to move": 1,
        "answer 1 stop": 1,
    }


def test_a_game_without_visibility_shows_a_chooser_its_options(load):
    game = load("""
        CardEntities { stock, player[2] }
        Start { $stock <- deck(1) }
        $player.play() { var card << $stock.cards[0..2]; card -> me }
        """)
    assert list(play_beside_state(pcgsl.envs.aec(game), 1, np.random.default_rng(0)))


def test_a_card_can_be_offered_before_it_is_created(load):
    game = load("""
        CardEntities { stock, player }
        Start { $player.pick(); $stock <- deck(1); $player.pick() }
        $player.pick() { var card << [(Ace Spades)] }
        """)
    assert list(play_beside_state(pcgsl.envs.aec(game), 1, np.random.default_rng(0)))


def test_cards_picked_so_far_are_observed():
    env = pcgsl.envs.aec(bundled("hearts"))
    env.reset(seed=1)
    action = np.flatnonzero(env.last()[0]["action_mask"])[0]
    env.step(action)
    assert named(env, "player0")[f"picked {env.encoding.actions[action]}"] == 1
    assert not env.last()[0]["action_mask"][action]


def test_strategies_play_as_in_a_state_and_renumber_nothing():
    game, seats = pcgsl.load("blackjack", players=3, decks=1), {0: "counter", 2: "drinker"}
    env = pcgsl.envs.aec(game, seats=seats)
    assert env.possible_agents == ["player1"]
    for seed in range(3):
        assert list(play_beside_state(env, seed, np.random.default_rng(seed), seats))
    plain = pcgsl.envs.gym(game).encoding
    assert (plain.actions, plain.features) == (env.encoding.actions, env.encoding.features)


def test_a_wrong_name_is_explained():
    with pytest.raises(pcgsl.UsageError, match="draw"):
        pcgsl.envs.gym(bundled("blackjack")).encoding.action("drew")
