"""What the environments of every bundled game must hold to."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import pcgsl
from tests.envs.support import WITH_CHOICES, Shadow, bundled, play_beside_state, random_legal

pytestmark = pytest.mark.parametrize("name", WITH_CHOICES)


# Its advice on style: agents named `player_0`, bare arrays, a `render` method, one option at least.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
def test_petting_zoo_accepts_it(name):
    api_test(pcgsl.envs.aec(bundled(name)), num_cycles=60)
    seed_test(lambda: pcgsl.envs.aec(bundled(name)), num_cycles=60)


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(name):
    check_env(pcgsl.envs.gym(bundled(name)), skip_render_check=True)


def test_every_seat_agrees_with_a_state(name):
    env, rng = pcgsl.envs.aec(bundled(name)), np.random.default_rng(1)
    for seed in range(2):
        assert list(play_beside_state(env, seed, rng, steps=70))


def test_a_vector_agrees_with_states_across_episodes(name):
    game, rng, count = bundled(name), np.random.default_rng(2), 3
    seat = len(game.seats) - 1
    env = pcgsl.envs.vector(game, count, seat, max_actions=15)
    observation, _ = env.reset(seed=7)
    shadows, totals = [None] * count, np.zeros(count)
    for _ in range(40):
        actions = random_legal(observation["action_mask"], rng)
        for lane, shadow in enumerate(shadows):
            if shadow is None:
                number = env.origins()["game"][lane]
                assert number % count == lane
                shadow = shadows[lane] = Shadow(env.encoding, game.start(7, game=number))
                totals[lane] = 0
            if shadow != "ended":
                shadow.check_mask(observation["action_mask"][lane])
                shadow.check_features(seat, observation["observation"][lane])
                shadow.take(actions[lane])
        observation, rewards, terminated, truncated, infos = env.step(actions)
        assert observation in env.observation_space
        assert not infos["illegal"].any()
        totals += rewards
        for lane, shadow in enumerate(shadows):
            if shadow == "ended":
                assert (rewards[lane], terminated[lane], truncated[lane]) == (0, False, False)
                shadows[lane] = None
                continue
            assert totals[lane] == pytest.approx(shadow.state.payoffs[seat])
            assert terminated[lane] == shadow.state.over
            if terminated[lane] or truncated[lane]:
                shadows[lane] = "ended"
