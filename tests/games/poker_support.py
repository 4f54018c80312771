"""What the tests of the poker games share."""

import functools

import pcgsl

load = functools.cache(pcgsl.load)


def dealt(holes, board=""):
    """The stack that gives each seat, in dealing order, its hole cards."""
    rounds = zip(*(hole.split() for hole in holes), strict=True)
    return " ".join([*(card for cards in rounds for card in cards), *board.split()])


def play(state, answers):
    """A number stands for a raise to that total."""
    for answer in answers.split():
        if answer.isdigit():
            state.choose("raise")
        state.choose(int(answer) if answer.isdigit() else answer)
    return state


def turn(state):
    return state.decision.seat, " ".join(state.decision.options)


def raise_bounds(state):
    totals = play(state.clone(), "raise").decision.options
    return totals[0], totals[-1]


def edge_over_random(game, strategy, games):
    """The strategy's payoff in each seat, and that of a random player there, as stats."""
    chance = pcgsl.simulate(game, games, seed=1)
    for seat in range(len(game.seats)):
        results = pcgsl.simulate(game, games, seats={seat: strategy}, seed=2)
        yield results.seats[seat].payoff, chance.seats[seat].payoff
