"""Plays `search` against OpenSpiel's C++ ISMCTS bot at Hearts, with equal time per move.

python3 scripts/run.py python scripts/hearts_against_openspiel.py [-n DEALS] [--ms 20]

Two seats of each kind sit alternately, and every deal is played again with the seats swapped.
There is no passing, since a pass is one move here and three there. Both engines follow each game.
"""

import argparse
import math
import random
import statistics
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyspiel

import pcgsl

# OpenSpiel numbers the cards by face and then by suit.
CARDS = [pcgsl.Deck().parse(face + suit) for face in "23456789TJQKA" for suit in "CDHS"]
NO_PASS = 0
OURS, THEIRS = SIDES = ("PCGSL", "OpenSpiel")
RETRIES = 5
Z_95 = 1.96


class Match:
    def __init__(self, seconds: float, exploration: float, seed: int) -> None:
        self._game, self._rules = pcgsl.load("hearts", passing=False), pyspiel.load_game("hearts")
        self._game.thinking_build()
        self._seconds, self._dice = seconds, random.Random(seed)
        self._bot = pyspiel.ISMCTSBot(
            seed,
            pyspiel.RandomRolloutEvaluator(1, seed),
            exploration,
            max_simulations=10**9,
            final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
            max_wall_clock_time=seconds,
        )
        self.cpu_seconds: dict[str, list[float]] = {side: [] for side in SIDES}

    def play_deal(self) -> dict[str, float]:
        """Each side's mean points, over the four hands."""
        deal = self._dice.sample(CARDS, len(CARDS))
        points = dict.fromkeys(SIDES, 0.0)
        for seating in (SIDES * 2, SIDES[::-1] * 2):
            for side, payoff in zip(seating, self._play(deal, seating), strict=True):
                points[side] -= payoff / 4
        return points

    def _play(self, deal: Sequence[pcgsl.Card], seating: Sequence[str]) -> list[float]:
        state, mirror = self._game.start(seed=1, stack=deal), self._rules.new_initial_state()
        for action in (NO_PASS, *map(CARDS.index, deal)):
            mirror.apply_action(action)
        while decision := state.decision:
            card = decision.options[0]
            if len(decision.options) > 1:
                card = self._think(seating[decision.seat], state, mirror)
            state.choose(card)
            mirror.apply_action(CARDS.index(card))
        if state.payoffs != [each - 26 for each in mirror.returns()]:
            raise RuntimeError(f"the engines score this deal differently: {deal}")
        return state.payoffs

    def _think(self, side: str, state: pcgsl.State, mirror: Any) -> Any:
        started = time.process_time()
        if side == OURS:
            card = state.search(seconds=self._seconds, seed=self._dice.getrandbits(60))[0].option
        else:
            card = CARDS[self._their_action(mirror)]
        self.cpu_seconds[side].append(time.process_time() - started)
        return card

    def _their_action(self, mirror: Any) -> int:
        """On a busy machine its time can run out before it has tried a move, and then it raises."""
        for _ in range(RETRIES):
            with suppress(pyspiel.SpielError):
                return int(self._bot.step(mirror))
        return int(self._bot.step(mirror))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=200, dest="deals")
    parser.add_argument("--ms", type=float, default=20, help="the time for a move")
    parser.add_argument("--exploration", type=float, default=10, help="OpenSpiel's uct_c")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()

    match = Match(asked.ms / 1000, asked.exploration, asked.seed)
    deals = [match.play_deal() for _ in range(asked.deals)]
    for side in SIDES:
        points = statistics.fmean(each[side] for each in deals)
        spent = 1000 * statistics.fmean(match.cpu_seconds[side])
        print(f"{side}: {points:.2f} points a hand, with {spent:.1f} ms of CPU a move")
    saved = [each[THEIRS] - each[OURS] for each in deals]
    margin = Z_95 * statistics.stdev(saved) / math.sqrt(len(saved))
    print(f"{OURS} takes {statistics.fmean(saved):.2f} ± {margin:.2f} points fewer (95%)")


if __name__ == "__main__":
    main()
