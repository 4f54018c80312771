"""Learns to play Blackjack's hands by Q-learning, with NumPy alone, and plots its progress.

python3 scripts/run.py python examples/learn_blackjack.py [PLOT.png]
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import pcgsl

Array = NDArray[Any]
Progress = list[tuple[int, float]]

# Without splits a round is one hand, and with `rebuy` the player never has to leave.
GAME = pcgsl.load("blackjack", maxHands=1, rebuy=True)
BETTING = 0  # The state between rounds, which is worth nothing.
STATES = 2 * 32 * 11


def table(games: int) -> pcgsl.envs.VectorEnv:
    return pcgsl.envs.vector(GAME, games, history=0, max_actions=10**9)


def states(env: pcgsl.envs.VectorEnv, features: Array) -> Array:
    """A number for each hand's total, whether it holds an ace, and the dealer's up-card."""
    sections = env.encoding.sections
    points = np.array(
        [1 if c.face.name == "Ace" else min(c.face.number, 10) for c in env.encoding.cards]
    )
    hand, dealer = (features[:, sections[f"cards {p}"]] for p in ("player+0.hands0", "Dealer"))
    has_ace = hand[:, points == 1].any(axis=1)
    return np.asarray((has_ace * 32 + hand @ points) * 11 + dealer @ points, int)


def learn(env: pcgsl.envs.VectorEnv, stages: int, steps: int) -> Progress:
    """After each stage: the rounds that it has learned from, and its return for each $1 bet."""
    moves = np.array([env.encoding.action(name) for name in ("draw", "stay")])
    bet, rng = env.encoding.action("least"), np.random.default_rng(0)
    values, visits = np.zeros((STATES, 2)), np.zeros((STATES, 2))

    def play(steps: int, is_learning: bool) -> tuple[int, float]:
        observation, _ = env.reset(seed=int(rng.integers(10**9)))
        state, rounds, won = states(env, observation["observation"]), 0, 0.0
        for _ in range(steps):
            # Q-learning finds the best play even from moves that are made at random.
            move = rng.integers(2, size=len(state)) if is_learning else values[state].argmax(axis=1)
            observation, reward, *_ = env.step(np.where(state == BETTING, bet, moves[move]))
            following = states(env, observation["observation"])
            if is_learning:
                error = reward + values[following].max(axis=1) - values[state, move]
                np.add.at(visits, (state, move), 1)
                np.add.at(values, (state, move), error / visits[state, move])
                values[BETTING] = 0
            state = following
            rounds, won = rounds + int((state == BETTING).sum()), won + reward.sum()
        return rounds, won / max(rounds, 1)

    progress, learned_from = [], 0
    for stage in range(stages):
        progress.append((learned_from, play(steps, is_learning=False)[1]))
        print(f"after {learned_from:>9,} rounds: {progress[-1][1]:+.4f}")
        if stage < stages - 1:
            learned_from += play(2 ** (stage + 2), is_learning=True)[0]
    return progress


def return_of(agent: str) -> float:
    rounds = pcgsl.load("blackjack", maxHands=1, rebuy=True, rounds=1000)
    results = pcgsl.simulate(rounds, 4000, seats={0: agent}, seed=1)
    return float(results.seats[0].records["return"].mean or 0)


def plot(progress: Progress, others: dict[str, float], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*progress[1:], strict=True), "o-", label="Q-learning")
    for number, (name, value) in enumerate(others.items(), start=1):
        axes.axhline(value, color=f"C{number}", linestyle="--", label=f"the {name} AI")
    axes.set(xscale="log", xlabel="Rounds learned from", ylabel="Return for each $1 bet")
    axes.set_title("Blackjack without splits")
    axes.legend()
    figure.savefig(path)


if __name__ == "__main__":
    learned = learn(table(256), stages=13, steps=3000)
    ais = {"basic": return_of("basic"), "dealer": return_of("dealer:flatBet=$1")}
    print(", ".join(f"{name} {value:+.4f}" for name, value in ais.items()))
    plot(learned, ais, Path(sys.argv[1] if len(sys.argv) > 1 else "blackjack.png"))
