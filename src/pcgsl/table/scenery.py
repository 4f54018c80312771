"""Turns the model's hands and seats into the piles and places of a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pcgsl.engine.moment import Lying
from pcgsl.engine.wire import EntityName
from pcgsl.table.asking import Asking
from pcgsl.table.commentary import Commentary
from pcgsl.table.look import Look
from pcgsl.table.model import Hand, Seat, Table
from pcgsl.table.screens import CardSpot, Flight, Pile, Place, Style, Tone
from pcgsl.table.wording import amount_of, worded
from pcgsl.text import capitalized, humanized, one_line
from pcgsl.values.cards import Card
from pcgsl.values.money import Money

# A public pile with more cards than this is stacked, unless the game says otherwise.
_MAX_SPREAD = 13
_MAX_FLIGHTS = 24
_STYLES: tuple[Style, ...] = ("fan", "stack", "row", "column", "trick")
_TONES: tuple[Tone, ...] = ("plain", "good", "bad")

_Word = TypeVar("_Word", bound=str)


def one_of(words: Sequence[_Word], wished: object) -> _Word:
    """The word that a game wished for, or else the first."""
    return next((each for each in words if each == wished), words[0])


class Scenery:
    def __init__(
        self, table: Table, look: Look, commentary: Commentary, asking: Asking | None
    ) -> None:
        self._table, self._look, self._commentary = table, look, commentary
        self._asking = asking
        pool = asking.pool if asking else ()
        self._pickable = {id(card): at for at, card in enumerate(pool) if isinstance(card, Card)}
        self.picked_on_table: set[int] = set()  # Positions in the pool.
        self._piles: dict[int, Pile] = {}  # Those that are drawn, by their keys.
        for hand in filter(_is_drawn, table.hands):
            label = "" if hand.entity.kind.is_group else capitalized(humanized(hand.entity.name))
            self._piles[hand.entity.number] = self._dressed(hand, label)
        for seat in table.seats:
            for hand in filter(_is_drawn, seat.hands):
                if hand is seat.own and hand.cards:
                    # Its badge, banner and bet are shown at its place.
                    self._piles[hand.entity.number] = self._bare(hand)
                elif hand is not seat.own and (hand.cards or hand.bet):
                    label = humanized(hand.entity.kind.name)
                    self._piles[hand.entity.number] = self._dressed(hand, label)

    def _text(self, value: Any) -> str:
        return worded(value, self._table.deck)

    def _spot(self, hand: Hand, lying: Lying) -> CardSpot:
        if not lying.is_visible or not isinstance(lying.card, Card):
            return CardSpot(None)
        spot = CardSpot(lying.card)
        if self._asking and (position := self._pickable.get(id(lying.card))) is not None:
            self.picked_on_table.add(position)
            spot = self._asking.spot(position)
        is_private = hand.is_public and not lying.is_face_up
        played_by = self._commentary.played_by.get(id(lying.card))
        return replace(spot, is_private=is_private, played_by=played_by)

    def _bare(self, hand: Hand) -> Pile:
        style, about = _style(hand), self._asking.decision.about if self._asking else None
        cards = hand.cards[-1:] if style == "stack" else _in_order(hand)
        return Pile(
            key=hand.entity.number,
            label="",
            style=style,
            cards=tuple(self._spot(hand, each) for each in cards),
            count=len(hand.cards),
            is_current=isinstance(about, EntityName) and about.number == hand.entity.number,
        )

    def _dressed(self, hand: Hand, label: str) -> Pile:
        notes = () if self._has_look(hand) else self._notes(hand.shown)
        return replace(
            self._bare(hand),
            label=self._text(hand.look.get("label", label)),
            badge=self._text(hand.look.get("badge")) or " · ".join(notes),
            banner=self._text(hand.look.get("banner")),
            tone=one_of(_TONES, hand.look.get("tone")),
            bet=amount_of(hand.bet or None),
        )

    def _has_look(self, hand: Hand) -> bool:
        return any(self._look.has(key, hand.entity.kind) for key in ("badge", "bank"))

    def _notes(self, shown: dict[str, Any]) -> Iterator[str]:
        """What a game shows but gives no place to. A flag is named while it is on."""
        for name, value in shown.items():
            if isinstance(value, bool):
                yield from [one_line(humanized(name))] * value
            elif isinstance(value, int | float | str | Money | Card) and value != "":
                yield one_line(f"{humanized(name)} {self._text(value)}")

    def _drawn(self, hands: Sequence[Hand]) -> tuple[Pile, ...]:
        keys = (hand.entity.number for hand in hands)
        return tuple(self._piles[key] for key in keys if key in self._piles)

    def shared(self, part: str) -> tuple[Pile, ...]:
        """The piles at the head or the side."""
        return self._drawn([hand for hand in self._table.hands if _part(hand) == part])

    def center(self) -> tuple[tuple[Pile, ...], ...]:
        rows: dict[int, list[Hand]] = {}
        for hand in self._table.hands:
            if _part(hand) == "center" and _is_drawn(hand):
                rows.setdefault(hand.look.get("row", 0), []).append(hand)
        return tuple(self._drawn(rows[number]) for number in sorted(rows))

    def place(self, seat: Seat, to_act: int | None, viewer: int | None) -> Place:
        player, own = seat.player, seat.own
        look, shown = (own.look, own.shown) if own else ({}, {})
        lists_members = not (own and self._has_look(own))
        noted = {
            name: value
            for name, value in shown.items()
            # A name with a # is a strategy's memory, and a person's strategy only gives hints.
            if (not player.is_person if name.startswith("#") else lists_members)
        }
        return Place(
            number=seat.number,
            name=player.name,
            agent="" if player.is_person else one_line(player.agent.name),
            piles=self._drawn(seat.hands),
            bank=amount_of(seat.bank),
            bet=amount_of(look.get("bet") or None),
            badge=self._text(look.get("badge")),
            banner=self._text(look.get("banner")),
            tone=one_of(_TONES, look.get("tone")),
            notes=tuple(self._notes(noted)),
            said=self._commentary.said.get(seat.number, ""),
            is_to_act=seat.number == to_act,
            is_viewer=seat.number == viewer,
            is_active=bool(look.get("active", True)),
        )

    def status(self) -> str:
        if self._look.has("status"):
            return self._text(self._table.look.get("status"))
        return capitalized(" · ".join(self._notes(self._table.shown)))

    def flights(self, moves: list[list[Any]]) -> tuple[Flight, ...]:
        """A card flies face up only if it can be seen where it lands."""
        flights, seat_of = [], self._commentary.seat_of
        for piece, source, target in moves[-_MAX_FLIGHTS:]:
            pile = self._piles.get(target.number)
            cards = [spot.card for spot in pile.cards] if pile else []
            seen_at = next((at for at, card in enumerate(cards) if card is piece.card), None)
            flights.append(
                Flight(
                    source=source.number,
                    source_seat=seat_of(source.number),
                    target=target.number,
                    target_seat=seat_of(target.number),
                    position=max(0, len(cards) - 1) if seen_at is None else seen_at,
                    card=None if seen_at is None else piece.card,
                )
            )
        return tuple(flights)


def _is_drawn(hand: Hand) -> bool:
    return hand.look.get("style") != "none"


def _style(hand: Hand) -> Style:
    is_heap = hand.is_hidden or (hand.is_public and len(hand.cards) > _MAX_SPREAD)
    return one_of(_STYLES, hand.look.get("style", "stack" if is_heap else "fan"))


def _in_order(hand: Hand) -> list[Lying]:
    """The cards that `order` names come first, unless they lie face down."""
    wanted = list(hand.look.get("order", ()))

    def position(lying: Lying) -> int:
        is_named = lying.is_visible and lying.card in wanted
        return wanted.index(lying.card) if is_named else len(wanted)

    return sorted(hand.cards, key=position)


def _part(hand: Hand) -> str:
    usual = "side" if hand.is_hidden else "center"
    return one_of((usual, "head", "center", "side"), hand.look.get("place"))
