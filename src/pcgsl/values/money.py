"""Exact amounts of money. Nothing here passes through a float."""

import re
from dataclasses import dataclass
from functools import total_ordering

from pcgsl.errors import UsageError


class MoneyError(UsageError):
    """The root of the errors about money."""


class InvalidAmountError(MoneyError):
    """Text or a number that is not an exact amount."""


class CurrencyMismatchError(MoneyError):
    """Amounts in two currencies were added or compared."""


@dataclass(frozen=True)
class Currency:
    """A currency whose unit has a hundred cents."""

    code: str
    symbol: str

    def __str__(self) -> str:
        return self.code


USD = Currency("USD", "$")

_AMOUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})?(?:\.([0-9]*))?")


@total_ordering
@dataclass(frozen=True)
class Money:
    cents: int
    currency: Currency = USD

    def __post_init__(self) -> None:
        if type(self.cents) is not int:
            raise InvalidAmountError(f"money is a whole number of cents, not {self.cents!r}")

    @classmethod
    def parse(cls, text: str, currency: Currency = USD) -> "Money":
        """Read an amount such as `$1,000`, `25`, `12.50` or `-$5`."""
        bare = text.strip()
        sign = -1 if bare.startswith("-") else 1
        match = _AMOUNT.fullmatch(bare.removeprefix("-").removeprefix(currency.symbol).strip())
        if not match or not any(match.groups()):
            raise InvalidAmountError(
                f"`{text}` is not an amount; write one like 25, 12.50 or {currency.symbol}1,000"
            )
        units, fraction = match.groups("")
        if len(fraction) > 2:
            raise InvalidAmountError(f"`{text}` has more than two digits of cents")
        cents = int(units.replace(",", "") or 0) * 100 + int(fraction.ljust(2, "0"))
        return cls(sign * cents, currency)

    def __str__(self) -> str:
        units, cents = divmod(abs(self.cents), 100)
        sign = "-" if self.cents < 0 else ""
        return f"{sign}{self.currency.symbol}{units:,}" + (f".{cents:02}" if cents else "")

    def __repr__(self) -> str:
        return f"<Money {self}>"

    def __bool__(self) -> bool:
        return self.cents != 0

    def __neg__(self) -> "Money":
        return Money(-self.cents, self.currency)

    def __add__(self, other: "Money") -> "Money":
        if not isinstance(other, Money):
            return NotImplemented
        return Money(self.cents + self._cents_of(other), self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return self + -other

    def __mul__(self, factor: int) -> "Money":
        return Money(self.cents * factor, self.currency)

    __rmul__ = __mul__

    def __floordiv__(self, divisor: int) -> "Money":
        """A share, rounded down to the cent."""
        return Money(self.cents // divisor, self.currency)

    def __lt__(self, other: "Money") -> bool:
        if not isinstance(other, Money):
            return NotImplemented
        return self.cents < self._cents_of(other)

    def _cents_of(self, other: "Money") -> int:
        if other.currency != self.currency:
            raise CurrencyMismatchError(f"cannot mix {self.currency} with {other.currency}")
        return other.cents
