"""A person's decision while it is being made: what is typed or selected, and the prompt for it."""

import string
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pcgsl.engine.decision import Decision
from pcgsl.engine.options import Amounts, Subsets, Unseen
from pcgsl.engine.typed import parse_answer
from pcgsl.errors import IllegalChoiceError
from pcgsl.table.intents import Choose, Command, Intent, Nudge, PickCard, Slide, Type
from pcgsl.table.screens import Button, CardSpot, Entry, Prompt
from pcgsl.table.wording import worded
from pcgsl.text import capitalized, humanized, one_line, printable
from pcgsl.values.cards import Card
from pcgsl.values.money import Money

# So few numbers are buttons, and more pairs than this are a grid.
_MAX_BUTTONS = 14
_MAX_TYPED = 200
_MAX_LISTED = 500


class Asking:
    """`look` has the decision's properties from the `Table` block."""

    def __init__(
        self, decision: Decision, look: Mapping[str, Any], taken_keys: Iterable[str]
    ) -> None:
        self.decision, self._look, self._taken_keys = decision, look, set(taken_keys)
        values = decision.values
        is_long = len(values) > _MAX_BUTTONS or isinstance(values, Amounts) or "shortcuts" in look
        self._numbers: range | None = None
        if isinstance(values, range | Amounts) and values and is_long:
            self._numbers = values.cents if isinstance(values, Amounts) else values
        self.pool = self._pool()
        self._selected: list[int] = []
        self._hinted: int | None = None
        self._is_fresh = True
        self._text = self._spelled(_number(look.get("start")) or 0) if self._numbers else ""

    def _pool(self) -> Sequence[Any]:
        """What is picked one by one: cards, or the items of which several are wanted."""
        values = self.decision.values
        if isinstance(values, Subsets):
            return values.pool
        if self.decision.is_several:
            # Equal cards are told apart, since each lies in its own place.
            return list(
                {id(x) if isinstance(x, Card) else x: x for each in values for x in each}.values()
            )
        is_cards = isinstance(values, tuple) and all(isinstance(x, Card | Unseen) for x in values)
        return values if is_cards else ()

    def answer_to(self, intent: Intent) -> list[Any]:
        """The answer that the intent completes, if any. Raises `IllegalChoiceError`."""
        decision = self.decision
        match intent:
            case Choose(position) if 0 <= position < len(decision.options):
                return [decision.options[position]]
            case PickCard(position) if position in range(len(self.pool)):
                if not decision.is_several:
                    return [self.pool[position]]
                self._selected = sorted(set(self._selected) ^ {position})
            case Command.SUBMIT if decision.is_several:
                return [self._selection()]
            case Command.SUBMIT if decision.reads or self._numbers:
                return [self._typed()]
            case Type(text):
                self._text, self._is_fresh = printable(text[:_MAX_TYPED]).replace("\n", " "), False
            case Slide(share) if self._numbers:
                first, last, step = self._numbers[0], self._numbers[-1], self._step()
                wanted = first + round((last - first) * share)
                self._propose(wanted if share in (0, 1) else (wanted + step // 2) // step * step)
            case Nudge(steps) if self._numbers:
                step, current = self._step(), self._current()
                self._propose(
                    (current // step if steps > 0 else -(-current // step)) * step + steps * step
                )
        return []

    def _selection(self) -> Any:
        decision, chosen = self.decision, tuple(self.pool[each] for each in self._selected)
        try:
            return decision.options[decision.position_of(chosen)]
        except IllegalChoiceError:
            if not isinstance(decision.values, Subsets):
                raise IllegalChoiceError("that is not a selection that the rules allow") from None
            sizes = decision.values.sizes
            wanted = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else "".join(map(str, sizes))
            raise IllegalChoiceError(f"select {wanted}, not {len(chosen)}") from None

    def _typed(self) -> Any:
        decision = self.decision
        try:
            is_grouped = isinstance(decision.values, range) and self._numbers
            return parse_answer(decision, self._text.replace(",", "") if is_grouped else self._text)
        except IllegalChoiceError:
            self._is_fresh = True
            wanted = (
                f"{decision.values[0]} to {decision.values[-1]}"
                if self._numbers
                else decision.describe()
            )
            raise IllegalChoiceError(
                f"{self._text.strip() or 'nothing'} will not do: give {wanted}"
            ) from None

    def _step(self) -> int:
        return max(
            1,
            _number(self._look.get("step"))
            or (100 if isinstance(self.decision.values, Amounts) else 1),
        )

    def _current(self) -> int:
        try:
            return _number(parse_answer(self.decision, self._text)) or 0
        except IllegalChoiceError:
            return self._numbers[0] if self._numbers else 0

    def _spelled(self, number: int) -> str:
        assert self._numbers
        number = max(self._numbers[0], min(number, self._numbers[-1]))
        return str(Money(number) if isinstance(self.decision.values, Amounts) else number)

    def _propose(self, number: int) -> None:
        self._text, self._is_fresh = self._spelled(number), True

    def take_hint(self, option: Any) -> None:
        """Point at the option, and have it ready where it must be typed or selected."""
        decision = self.decision
        if decision.reads:
            self._text, self._is_fresh = one_line(option), True
            return
        self._hinted = decision.position_of(option)
        if self._hinted >= len(decision.values):
            return
        if self._numbers:
            self._propose(_number(option) or 0)
        elif decision.is_several:
            self._selected = [
                at
                for at, item in enumerate(self.pool)
                if any(item is x or (not isinstance(x, Card) and item == x) for x in option)
            ]

    def spot(self, position: int) -> CardSpot:
        card, is_several = self.pool[position], self.decision.is_several
        return CardSpot(
            card if isinstance(card, Card) else None,
            intent=PickCard(position),
            is_selected=position in self._selected,
            is_hinted=not is_several and position == self._hinted,
        )

    def prompt(self, on_table: set[int], asker: str) -> Prompt:
        """`on_table` has the positions of the pool's cards that can be picked where they lie."""
        decision, keys = self.decision, set(self._taken_keys)
        values, buttons, grid = decision.values, list[Button](), ()
        cards = [at for at, item in enumerate(self.pool) if isinstance(item, Card | Unseen)]
        if decision.is_several:
            others = [at for at in range(len(self.pool)) if at not in cards]
            buttons += [
                Button(self._label(self.pool[at]), PickCard(at), None, at in self._selected)
                for at in others
            ]
            buttons.append(Button("Done", Command.SUBMIT, "d"))
        elif decision.reads or self._numbers:
            buttons.append(Button(capitalized(humanized(decision.label)), Command.SUBMIT, "enter"))
            buttons += self._shortcuts()
        elif self._is_grid():
            grid = self._grid()
        elif not self.pool:
            buttons += [self._button(at, keys) for at in range(min(len(values), _MAX_LISTED))]
        keys |= {each.key for each in buttons if each.key}
        buttons += [self._button(len(values) + at, keys) for at in range(len(decision.words))]
        text = one_line(decision.prompt or self._usual_text())
        return Prompt(
            f"{asker}: {text}" if asker else text,
            tuple(buttons),
            grid,
            tuple(self.spot(at) for at in cards if at not in on_table),
            self._entry(),
        )

    def _usual_text(self) -> str:
        values, label = self.decision.values, humanized(self.decision.label)
        if isinstance(values, Subsets) and len(values.sizes) == 1:
            return f"Select {values.sizes[0]} for your {label}"
        return f"Choose your {label}"

    def _entry(self) -> Entry | None:
        numbers = self._numbers
        if not numbers:
            reads = self.decision.reads
            return Entry(self._text, reads != "string", is_fresh=self._is_fresh) if reads else None
        share = (self._current() - numbers[0]) / max(1, numbers[-1] - numbers[0])
        bounds = self._spelled(numbers[0]), self._spelled(numbers[-1])
        return Entry(self._text, True, bounds, min(1.0, max(0.0, share)), self._is_fresh)

    def _pairs(self, key: str) -> list[tuple[Any, Any]]:
        return [
            each for each in self._look.get(key, ()) if isinstance(each, tuple) and len(each) == 2
        ]

    def _shortcuts(self) -> list[Button]:
        """Each answers at once. One that is out of bounds is not offered."""
        numbers = self._numbers or range(0)
        amounts = ((one_line(label), _number(amount)) for label, amount in self._pairs("shortcuts"))
        return [
            Button(label, Choose(numbers.index(each)))
            for label, each in amounts
            if each is not None and each in numbers
        ]

    def _label(self, option: Any) -> str:
        return capitalized(worded(option, self.decision.deck)) or '""'

    def _button(self, position: int, taken_keys: set[str]) -> Button:
        option = self.decision.options[position]
        label, wished = self._label(option), dict(self._pairs("keys")).get(option)
        if isinstance(option, int | float | Money) and not isinstance(option, bool):
            candidates = [label] if label in string.digits and len(label) == 1 else []
        else:
            candidates = [each for each in label.lower() if each in string.ascii_lowercase]
            candidates += [] if self._numbers else list(string.digits[1:])
        if isinstance(wished, str) and len(wished) == 1:
            candidates.insert(0, wished.lower())
        key = next((each for each in candidates if each not in taken_keys), None)
        taken_keys.add(key or "")
        return Button(label, Choose(position), key, position == self._hinted)

    def _is_grid(self) -> bool:
        values, style = self.decision.values, self._look.get("style")
        if not isinstance(values, tuple) or not all(
            isinstance(x, tuple) and len(x) == 2 for x in values
        ):
            return False
        return bool(values) and (style == "grid" or (style is None and len(values) > _MAX_BUTTONS))

    def _grid(self) -> Any:
        rows: dict[Any, dict[Any, Button]] = {}
        for position, (row, column) in enumerate(self.decision.values):
            label = self._label((row, column))
            rows.setdefault(row, {})[column] = Button(
                label, Choose(position), None, position == self._hinted
            )
        # The fullest row shows the columns' order.
        fullest_first = sorted(rows.values(), key=len, reverse=True)
        columns = dict.fromkeys(column for row in fullest_first for column in row)
        return tuple(tuple(row.get(column) for column in columns) for row in rows.values())


def _number(value: Any) -> int | None:
    return value.cents if isinstance(value, Money) else value if type(value) is int else None
