"""A seat: its piles, and a plate with its name and all that is said about it."""

from dataclasses import replace

from pcgsl.table.screens import Pile, Place
from pcgsl.views.terminal import palette
from pcgsl.views.terminal.canvas import Canvas, above, beside, flow, framed, label, pill
from pcgsl.views.terminal.cards import Size
from pcgsl.views.terminal.palette import BLACK, GOLD, PANEL, SLATE, Ink
from pcgsl.views.terminal.piles import Scene, chips, draw_piles
from pcgsl.views.terminal.words import measure

_PLATE_WIDTH = 22
_ONE_LINE = 44  # With so much room, the details go beside the name.


def draw_seat(
    place: Place, scene: Scene, largest: Size, width: int, height: int, is_upright: bool = True
) -> Canvas:
    """An upright seat has its plate below its cards, as one at the near edge does."""
    place = _with_heaps_noted(place)
    plate = _plate(place, width, max(height - bool(place.piles), 1))
    piles = draw_piles(place.piles, scene, largest, width, height - plate.height)
    piles = piles.within(width, height - plate.height)
    return above([piles, plate] if is_upright else [plate, piles])


def _with_heaps_noted(place: Place) -> Place:
    """A heap that nobody can see, such as tricks won, gives way to the hand beside it."""
    if all(pile.style == "stack" for pile in place.piles):
        return place
    heaps = [pile for pile in place.piles if _is_heap(pile)]
    notes = (f"{pile.label} ×{pile.count}".strip() for pile in heaps)
    piles = tuple(pile for pile in place.piles if pile not in heaps)
    return replace(place, piles=piles, notes=(*place.notes, *notes))


def _is_heap(pile: Pile) -> bool:
    is_bare = not (pile.banner or pile.bet or pile.badge or pile.is_current)
    is_blind = not any(spot.card or spot.intent for spot in pile.cards)
    return pile.style == "stack" and is_bare and is_blind


def draw_arc_seat(place: Place, scene: Scene, largest: Size, width: int, height: int) -> Canvas:
    """Its stake and banner lie on the felt, and its plate keeps one height from turn to turn."""
    inner = min(width, _PLATE_WIDTH)
    money = flow([_bank(place, inner), _agent(place, inner)], inner)
    notes = _details([_badge(place, inner), *_notes(place, inner)], inner)
    plate = above([_name(place, inner), framed(money, inner, max(money.height, 1), ground=PANEL)])
    plate = above([plate, framed(notes, inner, max(notes.height, 1), ground=PANEL)])
    stake = flow(_stake(place, width), width)
    room = height - plate.height - stake.height
    piles = draw_piles(place.piles, scene, largest, width, room)
    if piles.height > room:
        # The plate gives up its blank lines before any card is lost.
        figures = [_bank(place, inner), _badge(place, inner)]
        details = flow([*figures, *_notes(place, inner), _agent(place, inner)], inner)
        plate = above([_name(place, inner), framed(details, inner, details.height, ground=PANEL)])
    return above([piles, stake, plate])


def _plate(place: Place, width: int, height: int) -> Canvas:
    inner = min(width, _PLATE_WIDTH)
    details = [_badge(place, inner), *_stake(place, inner), *_notes(place, inner)]
    if width >= _ONE_LINE:
        line = beside([_bank(place, inner), *details, _agent(place, inner)], gap=2)
        name = _name(place, min(max(measure(place.name) + 4, 12), inner))
        if name.width + line.width + 2 <= width:
            rest = framed(line, line.width + 2 * bool(line.width), 1, ground=PANEL)
            return beside([name, rest], gap=0)
    bank = _bank(place, inner // 2)
    heading = _name(place, inner - bank.width - bool(bank.width))
    heading = beside([heading, framed(bank, inner - heading.width, 1, ground=PANEL)], gap=0)
    lines = _details([*details, _agent(place, inner)], inner)
    if lines.height > 1:
        lines = _details(details, inner)  # Which AI it is matters least.
    lines = lines.within(inner, height - 1)
    return above(
        [heading, framed(lines, inner, min(max(lines.height, 1), height - 1), ground=PANEL)]
    )


def _details(parts: list[Canvas], width: int) -> Canvas:
    """Well apart, unless that would cost a line."""
    return min(flow(parts, width, gap=2), flow(parts, width), key=lambda lines: lines.height)


def _name(place: Place, width: int) -> Canvas:
    if place.is_to_act:
        ink = Ink(BLACK, GOLD, bold=True)
    elif place.is_active:
        ink = Ink(palette.SKY if place.is_viewer else palette.WHITE, SLATE, bold=True)
    else:
        ink = Ink(palette.GREY, PANEL)
    sign = "▶ " if place.is_to_act else "" if place.is_active else "✕ "
    return framed(label(sign + place.name, ink, width), width, 1, ground=ink.ground)


def _bank(place: Place, width: int) -> Canvas:
    ink = Ink(palette.MINT if place.is_active else palette.GREY, bold=place.is_active)
    return label(place.bank.text if place.bank else "", ink, width)


def _agent(place: Place, width: int) -> Canvas:
    return label(place.agent, palette.FAINT, width)


def _badge(place: Place, width: int) -> Canvas:
    return label(place.badge, palette.STRONG, width)


def _stake(place: Place, width: int) -> list[Canvas]:
    return [
        chips(place.bet, width) if place.bet else Canvas(0, 0),
        pill(place.banner, palette.BANNERS[place.tone], width),
    ]


def _notes(place: Place, width: int) -> list[Canvas]:
    said = label(f"“{place.said}”" if place.said else "", Ink(palette.SKY), width)
    return [*(label(note, palette.SOFT, width) for note in place.notes), said]
