"""Measures PCGSL beside its peers, in one run.

python3 scripts/run.py python benchmarks/compare.py

Name sections to run only those. Every rate is the best of several, with the contenders taking
turns, so that a busy moment of the machine does not decide a ratio.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import laboratory
from thinking import clone, search

import pcgsl

ROUNDS = 5
PCGSL = [sys.executable, "-m", "pcgsl"]
# OpenSpiel runs faster wholly in C++ than through `evaluate_bots`, which is all that its wheel
# offers. On one core of an AMD EPYC (Zen 3), Hearts ran at 39,500 against 29,000 games a second.
PURE_CPP_GAIN = 39_500 / 29_000


def best_of(*contenders: Callable[[], float]) -> list[float]:
    rates = [[contender() for contender in contenders] for _ in range(ROUNDS)]
    return [max(column) for column in zip(*rates, strict=True)]


def our_rate(game: pcgsl.Game, games: int, threads: int = 1) -> float:
    return games / pcgsl.simulate(game, games, seed=1, threads=threads).seconds


def open_spiel_rate(name: str, games: int) -> float:
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    started = time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return games / (time.perf_counter() - started)


def hearts() -> None:
    """Ours passes in every deal and OpenSpiel in three of four, so ours does a little more."""
    game = pcgsl.load("hearts")
    ours, theirs = best_of(
        lambda: our_rate(game, 500_000), lambda: open_spiel_rate("hearts", 20_000)
    )
    pure = theirs * PURE_CPP_GAIN
    print(f"PCGSL {ours:,.0f} deals/s; OpenSpiel {theirs:,.0f}, or {pure:,.0f} in pure C++")
    print(f"ratio to pure C++: {ours / pure:.1f}")


def simulate_command(games: int) -> list[str]:
    return [
        *PCGSL,
        "simulate",
        "hearts",
        "-n",
        str(games),
        "--seed",
        "1",
        "--threads",
        "1",
        "--json",
    ]


def threads() -> None:
    game, games = pcgsl.load("hearts"), 1_500_000

    def two_processes() -> float:
        running = [subprocess.Popen(simulate_command(games), stdout=subprocess.PIPE) for _ in "ab"]
        return sum(games / json.loads(each.communicate()[0])["seconds"] for each in running)

    together, apart = best_of(lambda: our_rate(game, 2 * games, threads=2), two_processes)
    print(
        f"two threads {together:,.0f} deals/s; two processes {apart:,.0f}: {together / apart:.0%}"
    )


def memory() -> None:
    pcgsl.simulate("hearts", 1)
    for games in (10**5, 10**7):
        process = subprocess.Popen(simulate_command(games), stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            peak = max(peak, peak_kilobytes(process.pid))
            time.sleep(0.01)
        print(f"{games:>10,} deals: peak {peak / 1024:.1f} MB")


def peak_kilobytes(pid: int) -> int:
    """From /proc, since `getrusage` counts the parent's size at the fork. Linux only."""
    with open(f"/proc/{pid}/status") as status:  # noqa: PTH123
        return max((int(line.split()[1]) for line in status if line.startswith("VmHWM")), default=0)


def start() -> None:
    command = [*PCGSL, "run", "hearts", "--seed", "1", "--seat", "all=random"]
    cold, cached = list[float](), list[float]()
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as cache:
            for times in (cold, cached):
                started = time.perf_counter()
                subprocess.run(
                    command,
                    env=os.environ | {"PCGSL_CACHE": cache},
                    capture_output=True,
                    check=True,
                )
                times.append(time.perf_counter() - started)
    print(f"a whole deal by `run`: {min(cold):.2f} s cold, {min(cached):.2f} s cached")


def vector() -> None:
    """Each draws or stays at random. Ours also bets $1, in a step of its own, and has a shoe."""
    import gymnasium
    import numpy as np

    game, sizes, rng = pcgsl.load("blackjack", rebuy=True), (256, 4096), np.random.default_rng(1)
    peer, peer_moves = gymnasium.make("Blackjack-v1"), rng.integers(2, size=10_000).tolist()

    def our_steps(games: int) -> float:
        env = pcgsl.envs.vector(game, games, max_actions=10**9)
        bet, draw, stay = map(env.encoding.action, ("least", "draw", "stay"))
        moves = rng.choice([draw, stay], (500_000 // games, games))
        observation, _ = env.reset(seed=1)
        started = time.perf_counter()
        for move in moves:
            observation, *_ = env.step(np.where(observation["action_mask"][:, bet], bet, move))
        return moves.size / (time.perf_counter() - started)

    def peer_steps() -> float:
        peer.reset(seed=1)
        started = time.perf_counter()
        for move in peer_moves:
            if peer.step(move)[2]:
                peer.reset()
        return len(peer_moves) / (time.perf_counter() - started)

    theirs, *ours = best_of(peer_steps, *(partial(our_steps, games) for games in sizes))
    print(f"Blackjack-v1 {theirs:,.0f} steps/s")
    for games, rate in zip(sizes, ours, strict=True):
        print(f"PCGSL, {games:,} games: {rate:,.0f} steps/s; ratio {rate / theirs:.0f}")


SECTIONS = {
    each.__name__: each
    for each in (hearts, threads, memory, start, search, clone, vector, *laboratory.SECTIONS)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(f"== {name}", flush=True)
        SECTIONS[name]()
