"""Deals that a seat cannot tell apart give it the same observation and the same mask."""

import numpy as np
import pytest

import pcgsl
from tests.envs.support import bundled, play_beside_state

# Few cards, so that views recur, and every way in which an unseen one could reach the encoder.
TRAPS = """
CardEntities { stock hidden, middle public, player[2] private sorted }
Globals { secretCard <- null, shownCard <- null, shownCards <- [] }
Shown { #shownCard, #shownCards, best private, mark }

Start {
    $stock <- cards(Two..Six, [Hearts])
    $stock.shuffle()
    foreach (c in $stock) c.mark <- c.id + 1
    foreach (p in $player) { deal($stock, p, 2); p.best <- p.top.id }
    $stock.top -> $middle facedown
    #secretCard <- $middle.top
    #shownCard <- $middle.top
    #shownCards <- $player[1].cards
}

PlayOrder {
    $player[0].play()
    $player[1].whisper()
    $player[1] -> $stock
    $stock.shuffle()
    $stock.top -> $middle
    $player[0].whisper()
}

$player.play() {
    var stolen << me.next about $middle.top
    stolen -> me
}

$player.whisper() {
    var word << [me.top.face = Six ? "high" : "low"] secret about me.next.cards
}
"""


@pytest.mark.parametrize("name", ["traps", "kuhn", "leduc"])
def test_an_observation_follows_from_the_view(name, load):
    game = load(TRAPS) if name == "traps" else bundled(name)
    env, rng = pcgsl.envs.aec(game, history=4), np.random.default_rng(0)
    observed, deals = {}, {}
    for seed in range(200):
        for shadow in play_beside_state(env, seed, rng):
            views = [shadow.state.view(seat) for seat in range(2)]
            for view, agent in zip(views, env.possible_agents, strict=True):
                seen = [each.tolist() for each in env.observe(agent).values()]
                assert observed.setdefault(view, seen) == seen
                deals.setdefault(view, set()).add(views[1 - view.seat].piles)
    assert sum(len(each) > 1 for each in deals.values()) >= 10


def test_another_seats_secret_pass_changes_nothing():
    env, seen = pcgsl.envs.aec(bundled("hearts")), []
    for pick in (0, -1):
        env.reset(seed=3)
        steps = []
        for _ in range(3):
            env.step(np.flatnonzero(env.last()[0]["action_mask"])[pick])
            steps.append(
                [env.observe(f"player{seat}")["observation"].tolist() for seat in range(4)]
            )
        seen.append(steps)
    for first, second in zip(*seen, strict=True):
        assert first[0] != second[0]
        assert first[1:] == second[1:]
