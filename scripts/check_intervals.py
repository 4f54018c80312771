"""How often `simulate`'s 95% intervals hold the exact figures of random Kuhn and Leduc poker.

python3 scripts/run.py python scripts/check_intervals.py [SEEDS [GAMES]]

The exact figures come from walking OpenSpiel's tree of each game.
"""

import math
import sys
from collections import defaultdict
from typing import Any

import pyspiel

import pcgsl


def exact_figures(name: str) -> dict[str, float]:
    means: dict[str, float] = defaultdict(float)

    def walk(state: Any, chance: float, decisions: int, options: int) -> None:
        if state.is_terminal():
            payoff = state.returns()[0]
            figures = {"payoff": payoff, "wins": payoff >= 0, "decisions": decisions}
            for measure, value in (figures | {"options": options}).items():
                means[measure] += chance * value
        elif state.is_chance_node():
            for action, odds in state.chance_outcomes():
                walk(state.child(action), chance * odds, decisions, options)
        else:
            count = len(state.legal_actions())
            for action in state.legal_actions():
                walk(state.child(action), chance / count, decisions + 1, options + count)

    walk(pyspiel.load_game(f"{name}_poker").new_initial_state(), 1.0, 0, 0)
    return means | {"options": means["options"] / means["decisions"]}


def main(seeds: int = 1000, games: int = 500) -> int:
    failures, leeway = 0, 3.5 * math.sqrt(0.95 * 0.05 / seeds)
    for name in ("kuhn", "leduc"):
        game, exact = pcgsl.load(name), exact_figures(name)
        covered = dict.fromkeys(exact, 0)
        for seed in range(seeds):
            results = pcgsl.simulate(game, games, seed=seed, threads=1)
            for measure, truth in exact.items():
                holder = results.seats[0] if measure in ("payoff", "wins") else results
                low, high = getattr(holder, measure).interval
                covered[measure] += low - 1e-9 <= truth <= high + 1e-9
        for measure, count in covered.items():
            is_constant = (name, measure) == ("kuhn", "options")
            is_right = abs(count / seeds - (1 if is_constant else 0.95)) <= leeway
            failures += not is_right
            verdict = "" if is_right else "  WRONG"
            print(f"{name} {measure} = {exact[measure]:.6f}: {count / seeds:.1%}{verdict}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
