"""How the table words a game's values."""

import re
from collections.abc import Sequence
from typing import Any

from pcgsl.engine.options import Unseen
from pcgsl.outline.constants import spell
from pcgsl.table.screens import Amount
from pcgsl.text import capitalized, one_line, printable
from pcgsl.values.cards import Card, Deck
from pcgsl.values.money import Money

_CARD_NAME = re.compile(r"\b(\w{1,20})-(\w{1,20})\b")


def worded(value: Any, deck: Deck) -> str:
    """A card or a suit goes by its symbol, if it has one."""
    if isinstance(value, Card):
        symbol = value.suit.attributes.get("symbol")
        return one_line(f"{value.face.short}{symbol}" if symbol else value)
    if isinstance(value, Unseen):
        return "a card"
    if isinstance(value, tuple | list):
        return _joined(value, deck)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value + 0.0:,.6g}"
    return "" if value is None else one_line(spell(value))


def _joined(values: Sequence[Any], deck: Deck) -> str:
    parts = [_part(each, deck) for each in values]
    if any(isinstance(each, tuple | list) for each in values):
        return " / ".join(parts)
    # A number and a short sign read as one word: 2♠, 3NT.
    is_bid = [type(each) for each in values] == [int, str] and len(parts[1]) <= 2
    return ("" if is_bid else " ").join(parts) or "none"


def with_symbols(text: str, deck: Deck) -> str:
    """The cards in a game's own text, as the table writes them."""
    signs = {
        suit.short: suit.attributes["symbol"] for suit in deck.suits if "symbol" in suit.attributes
    }
    faces = {face.short for face in deck.faces}
    return _CARD_NAME.sub(
        lambda at: f"{at[1]}{signs[at[2]]}" if at[1] in faces and at[2] in signs else at[0], text
    )


def _part(value: Any, deck: Deck) -> str:
    suit = deck.suits_by_name.get(value) if isinstance(value, str) else None
    return one_line(suit.attributes.get("symbol", value)) if suit else worded(value, deck)


def sentence(complaint: object) -> str:
    """A message that was written to follow `error:`, to stand by itself."""
    return capitalized(one_line(complaint).replace("`", ""))


def as_typed(text: str) -> str:
    """Safe to show on one line, but with its spaces, since more may be typed after them."""
    text = printable(text.encode(errors="replace").decode())
    return " ".join(text.replace("\t", " ").splitlines())


def units_of(value: Money | float) -> float:
    return value.cents / 100 if isinstance(value, Money) else value


def amount_of(value: Any) -> Amount | None:
    if isinstance(value, Money):
        return Amount(str(value), units_of(value))
    return Amount(f"{value:,}", value) if isinstance(value, int) else None
