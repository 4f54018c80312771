"""Turns the model's hands and seats into the piles and places of a screen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, cast

from pcgsl.engine.moment import Lying
from pcgsl.engine.options import plain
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
_STYLES = ("fan", "stack", "row", "column", "trick", "none")


class Scenery:
    def __init__(
        self, table: Table, look: Look, commentary: Commentary, asking: Asking | None
    ) -> None:
        self._table, self._look, self._commentary = table, look, commentary
        self._asking = asking
        pool = asking.pool if asking else ()
        self._pickable = {id(card): at for at, card in enumerate(pool) if isinstance(card, Card)}
        self.picked_on_table: set[int] = set()
        self._drawn: dict[int, Pile] = {}

    def _text(self, value: Any) -> str:
        return worded(value, self._table.deck)

    def _style(self, hand: Hand) -> str:
        if hand.look.get("style") in _STYLES:
            return str(hand.look["style"])
        if hand.is_hidden or (hand.is_public and len(hand.cards) > _MAX_SPREAD):
            return "stack"
        return "fan"

    def _spot(self, hand: Hand, lying: Lying) -> CardSpot:
        if not lying.is_visible or not isinstance(lying.card, Card):
            return CardSpot(None)
        spot = CardSpot(lying.card)
        if self._asking and (position := self._pickable.get(id(lying.card))) is not None:
            self.picked_on_table.add(position)
            spot = self._asking.spot(position)
        is_private = hand.is_public and not lying.is_face_up
        return replace(
            spot, is_private=is_private, played_by=self._commentary.played_by.get(id(lying.card))
        )

    def _pile(self, hand: Hand, label: str, is_seat: bool = False) -> Pile:
        """A seat's own badge, banner and bet are shown at its place."""
        style, look = self._style(hand), {} if is_seat else hand.look
        about = self._asking.decision.about if self._asking else None
        cards = hand.cards[-1:] if style == "stack" else hand.cards
        self._drawn[hand.entity.number] = Pile(
            key=hand.entity.number,
            label=self._text(look.get("label", label)),
            style=cast(Style, style),
            cards=tuple(self._spot(hand, each) for each in cards),
            count=len(hand.cards),
            badge=self._text(look.get("badge")) or ""
            if is_seat or self._has_look(hand)
            else " · ".join(self._notes(hand.shown)),
            banner=self._text(look.get("banner")),
            tone=_tone(look),
            bet=None if is_seat else amount_of(hand.bet or None),
            is_current=isinstance(about, EntityName) and about.number == hand.entity.number,
        )
        return self._drawn[hand.entity.number]

    def _has_look(self, hand: Hand) -> bool:
        return any(self._look.has(key, hand.entity.kind) for key in ("badge", "bank"))

    def _notes(self, shown: dict[str, Any]) -> Iterator[str]:
        """What a game shows but gives no place to. A flag is named while it is on."""
        for name, value in shown.items():
            if value is True:
                yield one_line(humanized(name))
            elif (
                isinstance(value, int | float | str | Money | Card)
                and value is not False
                and value != ""
            ):
                yield one_line(f"{humanized(name)} {self._text(value)}")

    def shared(self, place: str) -> list[tuple[int, Pile]]:
        """The piles of one part of the table, each with its row."""
        piles = []
        for hand in self._table.hands:
            usual = "side" if hand.is_hidden else "center"
            if hand.look.get("place", usual) == place and self._style(hand) != "none":
                label = (
                    "" if hand.entity.kind.is_group else capitalized(humanized(hand.entity.name))
                )
                piles.append((hand.look.get("row", 0), self._pile(hand, label)))
        return piles

    def center(self) -> tuple[tuple[Pile, ...], ...]:
        piles = sorted(self.shared("center"), key=lambda each: each[0])
        return tuple(
            tuple(pile for _, pile in row) for _, row in groupby(piles, lambda each: each[0])
        )

    def place(self, seat: Seat, to_act: int | None, viewer: int | None) -> Place:
        player, own = seat.player, seat.own
        look, shown = (own.look, own.shown) if own else ({}, {})
        memory = {
            name: value
            for name, value in shown.items()
            if name.startswith("#") and not player.is_person
        }
        members = {name: value for name, value in shown.items() if not name.startswith("#")}
        drawn = [
            hand
            for hand in seat.hands
            if self._style(hand) != "none" and (hand.cards or (hand is not own and hand.bet))
        ]
        return Place(
            number=seat.number,
            name=player.name,
            agent="" if player.is_person else one_line(player.agent.name),
            piles=tuple(
                self._pile(
                    hand, "" if hand is own else humanized(hand.entity.kind.name), hand is own
                )
                for hand in drawn
            ),
            bank=amount_of(seat.bank),
            bet=amount_of(own.bet or None) if own else None,
            badge=self._text(look.get("badge")),
            banner=self._text(look.get("banner")),
            tone=_tone(look),
            notes=tuple(self._notes(memory if own and self._has_look(own) else members | memory)),
            said=self._commentary.said.get(seat.number, ""),
            is_to_act=seat.number == to_act,
            is_viewer=seat.number == viewer,
            is_active=bool(look.get("active", True)),
        )

    def status(self) -> str:
        if self._look.has("status"):
            return self._text(self._table.look.get("status"))
        return capitalized(" · ".join(self._notes(self._table.shown)))

    def flights(self, moves: list[list[Any]], viewers: int) -> tuple[Flight, ...]:
        """Call it once every pile has been made."""
        flights, seat_of = [], self._commentary.seat_of
        for piece, source, target in moves[-_MAX_FLIGHTS:]:
            pile = self._drawn.get(target.number)
            cards = [spot.card for spot in pile.cards] if pile else []
            landed = next((at for at, card in enumerate(cards) if card is piece.card), None)
            known = plain(piece, viewers)
            shown = known if isinstance(known, Card) and landed is not None else None
            position = max(0, len(cards) - 1) if landed is None else landed
            flights.append(
                Flight(
                    source.number,
                    seat_of(source.number),
                    target.number,
                    seat_of(target.number),
                    position,
                    shown,
                )
            )
        return tuple(flights)


def _tone(look: dict[str, Any]) -> Tone:
    return cast(Tone, look["tone"]) if look.get("tone") in ("good", "bad") else "plain"
