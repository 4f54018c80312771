"""The window's art, judged by its pixels."""

import math
from collections.abc import Iterator

import pygame
import pytest

from pcgsl.values.cards import JOKER, NO_SUIT, Attribute, Card, Deck, Face, Suit
from pcgsl.views.window import art
from pcgsl.views.window.art import palette
from pcgsl.views.window.art.chip_stacks import stacks_for

DECK = Deck()


def own_card(short: str, suit: Suit = NO_SUIT, **attributes: Attribute) -> Card:
    return Card(0, Face("Own", 0, short, attributes), suit)


def colored(color: str) -> Suit:
    return Suit("Own", 0, "O", {"color": color})


def pixels(surface: pygame.Surface) -> bytes:
    return pygame.image.tobytes(surface, "RGBA")


def inked(surface: pygame.Surface, color: palette.Rgb) -> pygame.Mask:
    return pygame.mask.from_threshold(surface, color, (45, 45, 45, 255))


def number_cards() -> Iterator[Card]:
    return (card for card in DECK if card.face.number <= 10)


@pytest.mark.parametrize("width", [36, 97, 220])
def test_cards_are_opaque_with_rounded_corners(width: int) -> None:
    for surface in (art.card_face(DECK.parse("KH"), width), art.card_back(width)):
        assert surface.size == (width, round(width * art.CARD_ASPECT))
        assert surface.get_at((0, 0)).a < 32
        assert surface.get_at(surface.get_rect().center).a == 255


@pytest.mark.parametrize("visible", [(0, 0, 15, 84), (0, 0, 60, 17)], ids=["left", "top"])
def test_every_card_can_be_told_apart_in_a_fan(visible: tuple[int, int, int, int]) -> None:
    cards = [*DECK, DECK.card(JOKER)]
    assert len({pixels(art.card_face(card, 60).subsurface(visible)) for card in cards}) == 53


def test_a_number_card_has_that_many_separate_pips() -> None:
    for card in number_cards():
        between_indices = art.card_face(card, 140).subsurface((35, 0, 70, 196))
        ink = palette.named_color(str(card.attribute("color")))
        pips = inked(between_indices, ink).connected_components(100)
        assert len(pips) == card.face.number, card


def test_court_cards_are_double_headed() -> None:
    for name in ("JC", "QD", "KS"):
        face = art.card_face(DECK.parse(name), 100)
        turned = pygame.transform.flip(face, True, True)
        alike = pygame.mask.from_threshold(face, 0, (90, 90, 90, 255), turned)
        assert alike.count() > 0.95 * face.width * face.height


def test_equal_ids_from_different_games_get_their_own_faces() -> None:
    red, blue = own_card("7", colored("red")), own_card("7", colored("blue"))
    assert red == blue
    assert inked(art.card_face(red, 60), palette.RED).count() > 1500
    assert inked(art.card_face(blue, 60), palette.RED).count() == 0


def test_a_suitless_card_shows_four_colors() -> None:
    face = art.card_face(own_card("W"), 100)
    for color in (palette.RED, palette.YELLOW, palette.GREEN, palette.BLUE):
        assert inked(face, color).count() > 200


@pytest.mark.parametrize(
    ("name", "color"),
    [("Teal", (0, 128, 128)), ("#a3c", (170, 51, 204)), ("#102030", (16, 32, 48))],
)
def test_colors_are_read_as_in_css(name: str, color: palette.Rgb) -> None:
    assert palette.named_color(name) == color


@pytest.mark.parametrize(
    "odd", ["", "\0\n", "中😀", "\ud800", "\u0301", "#12", "W" * 5000, "a " * 99]
)
def test_odd_text_stays_inside_the_border(odd: str) -> None:
    suit = Suit(odd, 0, odd, {"color": odd, "symbol": odd})
    variants: list[dict[str, Attribute]] = [{}, {"text": odd}, {"symbol": odd, "text": 3.5}]
    for attributes in variants:
        face = art.card_face(Card(0, Face(odd, 0, odd, attributes), suit), 100)
        for x in (2, 97):
            assert all(min(face.get_at((x, y))[:3]) > 235 for y in range(10, 130))


def test_rules_text_is_drawn() -> None:
    draw, skip = (art.card_face(own_card("1", text=text), 100) for text in ("Draw", "Skip"))
    assert pixels(draw) != pixels(skip)


def test_a_face_is_drawn_once() -> None:
    assert art.card_face(DECK.parse("AS"), 80) is art.card_face(DECK.parse("AS"), 80)


def test_suit_symbols_are_shapes_in_the_color_asked() -> None:
    for symbol in "♥♠♦♣":
        shape = art.suit_symbol(symbol, 24, (10, 200, 30))
        assert shape is not None
        assert shape.get_at((12, 12)) == pygame.Color(10, 200, 30, 255)
        assert shape.get_at((0, 23)).a == 0
    assert art.suit_symbol("x", 24, "red") is None


def test_the_shadow_fades_out_around_the_card() -> None:
    shadow = art.card_shadow(100)
    opacity = [shadow.get_at((x, shadow.height // 2)).a for x in range(shadow.width // 2)]
    assert shadow.width > 100
    assert opacity == sorted(opacity)
    assert opacity[0] == 0
    assert len(set(opacity)) > 6


@pytest.mark.parametrize("units", [0.5, 1, 37, 188.5, 1995])
def test_chips_add_up_to_the_amount(units: float) -> None:
    assert sum(stack.chip.value * stack.height for stack in stacks_for(units)) == units


@pytest.mark.parametrize("units", [0, 0.01, -40, 999, 987_654, 8_999_999, math.inf, math.nan])
def test_any_amount_of_chips_fits_its_space(units: float) -> None:
    pile = art.chips(units, 30)
    assert pile.width <= 3.1 * 30
    assert pile.height <= 2.1 * 30


def test_felt_is_green_and_darker_at_the_corners() -> None:
    cloth = art.felt((400, 300))
    middle, corner = cloth.get_at((200, 150)), cloth.get_at((0, 0))
    assert cloth.size == (400, 300)
    assert middle.g > max(middle.r, middle.b, corner.g + 30)
