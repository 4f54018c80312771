"""How often `compare` finds a difference between agents that are equally good.

An agent draws the same dice as itself, and so never differs from itself. Twins that play at random
with dice of their own are the harder test. Usage: python scripts/false_alarms.py [SEEDS]
"""

import sys
import tempfile
from pathlib import Path

from scipy.stats import binomtest

import pcgsl

TWIN = """
Strategy twin "Plays at random, after wasting some dice" {
    Params { wasted <- 0 in 0..9 }
    choose action(options) {
        for (var i <- 0; i < #wasted; i++) random(2)
        return options[random(options.count)]
    }
}
"""
CASES = (("kuhn", 2, 10), ("kuhn", 2, 1000), ("leduc", 2, 200), ("kuhn", 3, 100))


def main(seeds: int) -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "twin.pcgsl"
        file.write_text(TWIN, encoding="utf-8")
        for name, twins, deals in CASES:
            game, agents = pcgsl.load(name), [f"{file}:twin:wasted={at}" for at in range(twins)]
            runs = (
                pcgsl.compare(game, agents, deals, seed=seed, teams="none", threads=1)
                for seed in range(seeds)
            )
            alarms = sum(any(each.significant for each in run.differences) for run in runs)
            print(f"{name}, {twins} twins, {deals} deals: {alarms} false alarms in {seeds} seeds")
            failures += binomtest(alarms, seeds, 0.05, "greater").pvalue < 0.01
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000))
