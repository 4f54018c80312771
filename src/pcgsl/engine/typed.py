"""Reads the answer that a person typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from typing import Any

from pcgsl.engine.decision import Decision
from pcgsl.engine.options import Amounts, Subsets, Unseen
from pcgsl.errors import IllegalChoiceError, UsageError
from pcgsl.outline.constants import spell
from pcgsl.text import listing
from pcgsl.values.cards import Card, Deck
from pcgsl.values.money import Money, MoneyError

_INT = re.compile(r"[-+]?[0-9]{1,30}")
_DOUBLE = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_TOKEN = re.compile(r"[^\s,()\[\]]+")
_BOOLS = {True: ("true", "yes"), False: ("false", "no")}


class _Fit(IntEnum):
    NONE = 0
    START = 1
    ANY_CASE = 2
    EXACT = 3


def parse_answer(decision: Decision, line: str) -> Any:
    """The option or value that the text stands for. Raises `IllegalChoiceError` with the reason."""
    if decision.reads == "string":
        return line
    text, values = line.strip(), decision.values
    if decision.reads:
        pattern, number = (_INT, int) if decision.reads == "int" else (_DOUBLE, float)
        if not pattern.fullmatch(text):
            raise decision.illegal(text)
        return decision.value_read(number(text))

    answer: Any = None
    if isinstance(values, range) and _INT.fullmatch(text):
        answer = int(text)
    elif isinstance(values, Amounts):
        with suppress(MoneyError):
            answer = Money.parse(text)
    elif decision.is_several and not any(
        _fit(text, word, decision.deck) for word in decision.words
    ):
        pool = (
            values.pool
            if isinstance(values, Subsets)
            else [item for each in values for item in each]
        )
        tokens = [] if text.casefold() == "none" else _TOKEN.findall(text)
        answer = tuple(_best(token, pool, decision) for token in tokens)
    if answer is None:
        return _best(
            text,
            (*values, *decision.words) if isinstance(values, tuple) else decision.words,
            decision,
        )
    return decision.options[decision.position_of(answer)]


def _best(text: str, options: Sequence[Any], decision: Decision) -> Any:
    fits = [_fit(text, option, decision.deck) for option in options]
    best = max(fits, default=_Fit.NONE)
    matches = list(
        dict.fromkeys(each for each, fit in zip(options, fits, strict=True) if fit == best)
    )
    if best is _Fit.NONE:
        raise decision.illegal(text)
    if len(matches) > 1:
        raise IllegalChoiceError(f"`{text}` could mean {listing(map(spell, matches), 'or')}")
    return matches[0]


def _fit(text: str, option: Any, deck: Deck) -> _Fit:
    if text == spell(option):
        return _Fit.EXACT
    if isinstance(option, tuple):
        tokens = _TOKEN.findall(text)
        if len(tokens) == 1 < len(option):
            tokens = re.findall(r"[0-9]+|[^0-9]+", text)  # A bid such as 3NT.
        fits = [_fit(token, part, deck) for token, part in zip(tokens, option, strict=False)]
        return min(fits, default=_Fit.ANY_CASE) if len(tokens) == len(option) else _Fit.NONE
    if isinstance(option, bool | str):
        spellings = _BOOLS[option] if isinstance(option, bool) else (option.casefold(),)
        if text.casefold() in spellings:
            return _Fit.ANY_CASE
        # A number must be exact, even when it is held as a string.
        is_start = (
            text
            and not _DOUBLE.fullmatch(text)
            and any(each.startswith(text.casefold()) for each in spellings)
        )
        return _Fit.START if is_start else _Fit.NONE
    with suppress(UsageError):
        if _value(text, option, deck) == option:
            return _Fit.EXACT
    return _Fit.NONE


def _value(text: str, like: object, deck: Deck) -> object:
    if isinstance(like, Card):
        return deck.parse(text)
    if isinstance(like, Money):
        return Money.parse(text)
    if isinstance(like, float):
        return float(text) if _DOUBLE.fullmatch(text) else text
    number = int(text) if _INT.fullmatch(text) else None
    return Unseen(number) if isinstance(like, Unseen) else text if number is None else number
