"""The constants and the working memory of resampling and search."""

from enum import IntEnum

from pcgsl.ir import types
from pcgsl.ir.nodes import Field, Region


class Phase(IntEnum):
    RECALLING = 0  # The true game runs, and leaves its clues.
    GUESSING = 1  # A world's game runs, for as long as it meets them.
    SELECTING = 2  # It goes on down the search tree,
    ROLLING = 3  # and then at random.


class Clue(IntEnum):
    KEY = 0  # An edge's too.
    CARD_ID = 1
    DETAIL = 2
    WHIM = 3
    WHIM_COUNTS = 4  # The whim has decided something.
    CLUE_SIZE = 5


class Edge(IntEnum):
    OPTION = 1
    VISITS = 2
    CHANCES = 3  # How often it was on offer.
    GAIN = 4
    EDGE_SIZE = 5


class Lens(IntEnum):
    AS_SEEN = 0
    BY_ID = 1
    BY_TOKEN = 2


CONSTANTS = {each.name: int(each) for enum in (Phase, Clue, Edge, Lens) for each in enum} | {
    "NEW_TURN": -2,  # The detail of the clue that opens a decision.
    "IMMINENT": 1 << 40,  # Above every preference that a whim gives.
    "MAX_CANDIDATES": 40,
    "RUNGS": 9,
    "MAX_ROOT_EDGES": 512,
    "MAX_PATH": 256,
    "MAX_ROLLOUT": 1000,  # Decisions, after which the payoffs count as they stand.
}

_FROM_HOST = ("settledAnswers", "pauseAfter", "patience", "steps", "treeSize", "dice")
# Those that end in `At` say where in the log an array starts.
_OF_CLUES = ("phase", "claimed", "cluesAt", "clueCount", "cursor", "cardMet", "sight")
_OF_WORLDS = ("ordersAt", "epochsAt", "epoch", "epochCount", "whimsDrawn", "isTranscribing")
_OF_SAMPLING = ("originAt", "worldAt", "poolAt", "unknownCount", "whimsAt", "whimCount", "effort")
_OF_CHANGES = ("tradesAt", "tradeCount", "changedWhimAt", "formerWhim", "dueAt", "isFound")
_OF_TREE = ("treeAt", "edgeCount", "rootEdgesAt", "rootEdgeCount", "simulations", "rootPayoffs")
_OF_PATH = ("pathAt", "pathLength", "rolloutLeft")


def fields() -> list[Field]:
    names = (
        *_FROM_HOST,
        *_OF_CLUES,
        *_OF_WORLDS,
        *_OF_SAMPLING,
        *_OF_CHANGES,
        *_OF_TREE,
        *_OF_PATH,
    )
    sums = (Field(name, Region.CONTEXT, types.DOUBLE) for name in ("payoffSum", "payoffSquares"))
    return [*(Field(name, Region.CONTEXT) for name in names), *sums]
