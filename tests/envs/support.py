"""Plays an environment and a `State` side by side, by what docs/learning.md promises."""

import re
from collections import Counter
from functools import cache

import numpy as np

import pcgsl
from pcgsl import games
from pcgsl.engine.options import Amounts, Subsets
from pcgsl.envs import Action

WITH_CHOICES = [name for name in games.names_in(games.GAMES) if name != "war"]


@cache
def bundled(name):
    return pcgsl.load(name)


def random_legal(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(-1)


def as_seen_by(game, seat, value):
    """With each entity under the name that it has in this seat's actions and observations."""
    if isinstance(value, tuple):
        return tuple(as_seen_by(game, seat, each) for each in value)
    entities = game.outline.entities
    if not hasattr(value, "number") or value.number == len(entities):
        return value
    entity = entities[value.number]
    root = entity if entity.holder is None else entities[entity.holder]
    if not (root.kind.is_group and root.name in game.seats):
        return str(value)
    own = next((each for each in entities if each.name == game.seats[seat]), None)
    shift = own.position if own and own.kind is root.kind else 0
    name = f"{root.kind.name}+{(root.position - shift) % root.kind.size}"
    return name + entity.name.removeprefix(root.name)


def ladder(values):
    numbers, unit = (values.cents, 100) if isinstance(values, Amounts) else (values, 1)
    least, most = numbers[0], numbers[-1]
    rungs = {f"least*{m}": m * max(least, unit) for m in (2, 3, 5, 10, 20, 50, 100)}
    rungs |= {f"{25 * q}%": least + (most - least) * q // 4 for q in (1, 2, 3)}
    rungs = {name: each for name, each in rungs.items() if least < each < most}
    rungs |= {"least": least} | ({"most": most} if most > least else {})
    return {name: values[each - least] for name, each in rungs.items()}


class Shadow:
    """A `State` that is given actions. Seats that do not learn answer by themselves."""

    def __init__(self, encoding, state):
        self.encoding, self.state, self.picked = encoding, state, []
        self._numbers = {repr(each): number for number, each in enumerate(encoding.actions)}
        self._let_others_play()

    def _let_others_play(self):
        while not self.state.over and self.state.decision.seat not in self.encoding.learners:
            self.state.auto()

    def _number(self, kind, value=None):
        seen = as_seen_by(self.state.game, self.state.decision.seat, value)
        return self._numbers.get(repr(Action(kind, seen)))

    def _items(self):
        """What may be picked next, and whether what is picked so far is an answer."""
        decision, picked = self.state.decision, Counter(self.picked)
        values = decision.values
        if isinstance(values, Subsets):
            has_room = values.sizes and len(self.picked) < values.sizes[-1]
            left = [each for each in values.pool if each in Counter(values.pool) - picked]
            return left if has_room else [], len(self.picked) in values.sizes
        if decision.is_several:
            rests = [Counter(each) - picked for each in values if picked <= Counter(each)]
            return list(dict.fromkeys(each for rest in rests for each in rest)), not all(rests)
        return values, False

    def legal(self):
        """What each legal action picks, by its number."""
        items, is_complete = self._items()
        words = () if self.picked else self.state.decision.words
        legal = {self._number("option", word): word for word in words}
        if is_complete:
            legal[self._number("done")] = Action("done")
        if isinstance(items, range | Amounts):
            for number, action in enumerate(self.encoding.actions):
                is_int = action.kind == "option" and type(action.value) is int
                if is_int and action.value in items and self._is_exact(action.value, items):
                    legal[number] = action.value
            for rung, amount in ladder(items).items() if items else ():
                if not self._is_exact(amount, items):
                    legal[self._number("amount", rung)] = amount
            return legal
        unnamed = 0
        for item in items:
            if (number := self._number("option", item)) is None:
                unnamed += 1
                number = self._number("position", unnamed)
            if number is not None:
                legal.setdefault(number, item)
        return legal

    def _is_exact(self, amount, items):
        if type(amount) is not int:
            return False
        return 0 <= amount <= 20 or all(self._number("option", n) is not None for n in items)

    def take(self, action):
        decision, choice = self.state.decision, self.legal()[action]
        if decision.is_several and choice not in decision.words:
            if choice != Action("done"):
                self.picked.append(choice)
                if self._items()[0]:
                    return
            choice, self.picked = tuple(self.picked), []
        self.state.choose(choice)
        self._let_others_play()

    def check_mask(self, mask):
        assert set(np.flatnonzero(mask)) == (set() if self.state.over else set(self.legal()))

    def check_features(self, seat, features):
        """Piles, shown numbers and the decision are what the seat's view says."""
        game, view, encoding = self.state.game, self.state.view(seat), self.encoding
        expected = Counter({f"seat {seat}": 1})
        for pile in view.piles:
            name = as_seen_by(game, seat, pile.name)
            expected[f"counts {name}"] = len(pile.cards)
            for position, card in enumerate(pile.cards):
                if isinstance(card, pcgsl.Card):
                    expected[f"cards {name} {card}"] += 1
                    depth = len(pile.cards) - position
                    if depth <= 8 and f"order {name}" in encoding.sections:
                        expected[f"order {name} {card}"] = depth
        if view.decision:
            expected[f"label {view.decision.label}"] = 1
        found = {encoding.features[at]: features[at] for at in np.flatnonzero(features)}
        checked = re.compile("(cards|counts|order|seat|label) ")
        assert {name: each for name, each in found.items() if checked.match(name)} == +expected
        for name, holder, value in view.shown:
            if isinstance(value, int | float | pcgsl.Money) and not isinstance(holder, pcgsl.Card):
                column = name if holder is None else f"{as_seen_by(game, seat, holder)}.{name}"
                number = value.cents / 100 if isinstance(value, pcgsl.Money) else value
                assert column in encoding.sections
                if column in encoding.features:
                    assert found.get(column, 0) == np.float32(number)


def play_beside_state(env, seed, rng, seats=None, steps=150):
    """Checks one episode of an AEC environment, and yields the shadow at each step."""
    env.reset(seed=seed)
    encoding, game = env.encoding, env.encoding.game
    number = env.infos[env.agent_selection]["game"]
    shadow = Shadow(encoding, game.start(seed, game=number, seats=seats))
    totals = Counter()
    for _ in range(steps):
        for seat, agent in zip(encoding.learners, env.possible_agents, strict=True):
            observation = env.observe(agent)
            shadow.check_features(seat, observation["observation"])
            assert agent == env.agent_selection or not observation["action_mask"].any()
        yield shadow
        mask = env.observe(env.agent_selection)["action_mask"]
        shadow.check_mask(mask)
        assert env.terminations[env.agent_selection] == shadow.state.over
        if shadow.state.over:
            return
        assert env.agent_selection == game.seats[shadow.state.decision.seat]
        action = random_legal(mask, rng)
        shadow.take(action)
        env.step(action)
        totals.update(env.rewards)
        payoffs = [shadow.state.payoffs[seat] for seat in encoding.learners]
        assert np.allclose([totals[agent] for agent in env.possible_agents], payoffs)
