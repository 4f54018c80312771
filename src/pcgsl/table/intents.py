"""What a person can ask for. Both views raise exactly these, and only people raise them."""

from dataclasses import dataclass
from enum import Enum, auto


class Command(Enum):
    START = auto()  # Leave the set-up screen.
    RANDOMIZE = auto()  # Give the computer players random names and banks.
    SUBMIT = auto()  # Answer with what was typed, or with the selected cards.
    HINT = auto()
    UNDO = auto()
    FACE_UP = auto()
    FASTER = auto()
    SLOWER = auto()
    SKIP = auto()  # The rest of the animation.
    RULES = auto()
    RESULTS = auto()
    DISMISS = auto()  # Close an overlay.
    STEP_BACK = auto()
    STEP_FORWARD = auto()
    RESUME = auto()  # Stop stepping through a saved game, and play on from its end.
    NEW_GAME = auto()
    QUIT = auto()


@dataclass(frozen=True)
class PickGame:
    name: str


@dataclass(frozen=True)
class EditField:
    """A field of the set-up screen now holds this text, or this one of its choices."""

    key: str
    text: str


@dataclass(frozen=True)
class Choose:
    """Answer with this option."""

    position: int


@dataclass(frozen=True)
class PickCard:
    """Play this card, or where several are wanted, select or deselect it."""

    position: int


@dataclass(frozen=True)
class Type:
    """The prompt's entry now holds this text."""

    text: str


@dataclass(frozen=True)
class Slide:
    """Set the amount to this share of the way from the lowest to the highest."""

    share: float


@dataclass(frozen=True)
class Nudge:
    """Raise or lower the amount by this many steps."""

    steps: int


Intent = Command | PickGame | EditField | Choose | PickCard | Type | Slide | Nudge
