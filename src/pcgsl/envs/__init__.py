"""Any game as a PettingZoo or Gymnasium environment. See docs/learning.md."""

from pcgsl.errors import Error


class MissingExtraError(Error, ImportError):
    """The packages of the `learn` extra are not installed."""


try:
    from pcgsl.envs.actions import Action
    from pcgsl.envs.multi_agent import AecEnv
    from pcgsl.envs.single_agent import GymEnv
    from pcgsl.envs.vectorized import VectorEnv
except ModuleNotFoundError as error:
    package = (error.name or "").partition(".")[0]
    if package not in ("numpy", "gymnasium", "pettingzoo"):
        raise
    raise MissingExtraError(
        f"`pcgsl.envs` needs {package}; install it with `pip install 'pcgsl[learn]'`, "
        "or from a clone with `pip install '.[learn]'`"
    ) from None

aec, gym, vector = AecEnv, GymEnv, VectorEnv

__all__ = ["Action", "AecEnv", "GymEnv", "VectorEnv", "aec", "gym", "vector"]
