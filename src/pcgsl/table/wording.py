"""How the table words a game's values."""

from typing import Any

from pcgsl.engine.options import Unseen
from pcgsl.outline.constants import spell
from pcgsl.table.screens import Amount
from pcgsl.text import capitalized, one_line, printable
from pcgsl.values.cards import Card, Deck
from pcgsl.values.money import Money


def worded(value: Any, deck: Deck) -> str:
    """A card or a suit goes by its symbol, if it has one."""
    if isinstance(value, Card):
        symbol = value.suit.attributes.get("symbol")
        return one_line(f"{value.face.short}{symbol}" if symbol else value)
    if isinstance(value, Unseen):
        return "a card"
    if isinstance(value, tuple | list):
        return " ".join(_part(each, deck) for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value + 0.0:,.6g}"
    return "" if value is None else one_line(spell(value))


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
