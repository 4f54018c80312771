"""One seat of a game, for Gymnasium."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pcgsl.engine.seating import Seats
from pcgsl.envs.encoding import Encoding, GameLike, Options
from pcgsl.envs.lanes import Lanes, Observation, Stepped
from pcgsl.errors import UsageError


class GymEnv(gymnasium.Env[Observation, np.int64]):
    """`seat` learns. The others play at random, unless `seats` gives them strategies."""

    def __init__(
        self,
        game: GameLike,
        seat: int | str = 0,
        seats: Seats | None = None,
        **options: Unpack[Options],
    ) -> None:
        self.encoding = Encoding(game, seat, seats, options)
        self.action_space = self.encoding.action_space()
        self.observation_space = self.encoding.observation_space()
        self._lanes = Lanes(self.encoding, 1, options)
        self._mask = np.zeros(len(self.encoding.actions), np.bool_)
        self._has_ended = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        observation = self._observation(self._lanes.reset(seed))
        super().reset(seed=None if seed is None else int(seed) % 2**64)
        return observation, {name: int(each[0]) for name, each in self._lanes.origins().items()}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._has_ended:
            raise UsageError("the episode has ended; call `reset`")
        stepped = self._lanes.step([action])
        return (
            self._observation(stepped),
            float(stepped.rewards[0, 0]),
            bool(stepped.terminated[0]),
            bool(stepped.truncated[0]),
            {"illegal": bool(stepped.illegal[0])},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that maskable learners look for."""
        return self._mask.copy()

    def _observation(self, stepped: Stepped) -> Observation:
        self._has_ended = bool(stepped.terminated[0] or stepped.truncated[0])
        self._mask = stepped.masks[0] != 0
        return {"observation": stepped.features[0, 0], "action_mask": stepped.masks[0]}
