"""Draws well-typed expressions.

None of them has a side effect, so the order in which operands are evaluated never shows.
A type is a name such as "int", in brackets for a list; "int?" is an int that may be null.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from hypothesis import strategies as st

from .tree import (
    ENTITIES,
    INT_MAX,
    INT_MIN,
    Binary,
    Call,
    CardLiteral,
    Conditional,
    Expression,
    Index,
    ListOf,
    Literal,
    Member,
    Name,
    Unary,
)

T = TypeVar("T")

LIST_TYPES = ("[int]", "[[int]]", "[string]", "[card]")
TYPES = ("int", "string", "double", "bool", "int?", "card", "entity", *LIST_TYPES)
# How a list prints its strings is left to the compiler.
PRINTABLE_TYPES = tuple(kind for kind in TYPES if kind != "[string]")

# Both cards and entities carry these members.
MEMBERS = {"int": "score", "string": "label", "[int]": "marks", "[[int]]": "grid"}

CARDS = [CardLiteral(*card) for card in [(14, 1), (10, 0), (2, 3), (10, 2), (12, 1), (7, 0)]]
CONSTANTS = {
    "int": (1, 0, 2, 3, -1, 5, -7, 12, 100),
    "double": (0.5, 0.1, 2.0, -1.25, 1000.75),
    "bool": (True, False),
    "string": ("a", "", "hit", "two words", 'quote " and \\'),
}
EXTREME_INTS = (INT_MAX, INT_MIN, INT_MAX - 1, 2**32, -(2**31), 3037000500)
COMPARISONS = ("<", "=", "!=", "<=", ">", ">=", "==")
NULL = Literal(None)
ZERO = Literal(0)


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    assignable: bool = True


@dataclass
class Scope:
    """What the code at one place in a program may refer to, and where it may jump."""

    variables: list[Variable] = field(default_factory=list)
    jumps: tuple[str, ...] = ()
    result: str | None = None

    def nested(self, *variables: Variable, jumps: tuple[str, ...] = ()) -> "Scope":
        return replace(self, variables=[*self.variables, *variables], jumps=self.jumps + jumps)


def element_type(list_type: str) -> str:
    return list_type[1:-1]


def longer_than(items: Expression, length: Expression) -> Expression:
    return Binary(Member(items, "count"), ">", length)


class ExpressionWriter:
    def __init__(self, draw: st.DrawFn) -> None:
        self.draw = draw
        self.reckless = self.one_in(3)

    def between(self, low: int, high: int) -> int:
        return self.draw(st.integers(low, high))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.between(0, len(choices) - 1)]

    def one_in(self, odds: int) -> bool:
        return self.between(1, odds) == odds

    def takes_risk(self) -> bool:
        """Whether to write something that may fail. Most programs never do, so they run long."""
        return self.reckless and self.one_in(6)

    def guarded(self, safe: Expression, value: Expression, fallback: Expression) -> Expression:
        return value if self.takes_risk() else Conditional(safe, value, fallback)

    def constant(self, kind: str) -> Expression:
        """Lists are never empty and null is never bare, so that the type is evident."""
        if kind in LIST_TYPES:
            return ListOf([self.constant(element_type(kind)) for _ in range(self.between(1, 3))])
        if kind == "card":
            return self.pick(CARDS)
        if kind == "entity":
            return Name(f"${self.pick(ENTITIES)}")
        if kind == "int?":
            return Member(self.constant("entity"), MEMBERS["int"])
        if kind == "int" and self.takes_risk():
            return Literal(self.pick(EXTREME_INTS))
        return Literal(self.pick(CONSTANTS[kind]))

    def leaf(self, kind: str, scope: Scope) -> Expression:
        names = [variable.name for variable in reversed(scope.variables) if variable.type == kind]
        if names and not self.one_in(4):
            return Name(self.pick(names))
        return self.constant(kind)

    def member(self, kind: str, scope: Scope) -> Member:
        return Member(self.leaf(self.pick(("entity", "card")), scope), MEMBERS[kind])

    def expression(self, kind: str, scope: Scope, depth: int = 2) -> Expression:
        form = self.between(0, 7) if depth else 0
        if form <= 1:
            return self.leaf(kind, scope)
        if form == 2:
            branches = [self.expression(kind, scope, depth - 1) for _ in range(2)]
            return Conditional(self.condition(scope, depth - 1), *branches)
        if form == 3 and f"[{kind}]" in LIST_TYPES:
            items, position = self.leaf(f"[{kind}]", scope), Literal(self.between(0, 2))
            element = Index(items, position)
            return self.guarded(longer_than(items, position), element, self.leaf(kind, scope))
        if form == 4 and kind in MEMBERS:
            member = self.member(kind, scope)
            return Conditional(Binary(member, "=", NULL), self.leaf(kind, scope), member)
        if kind in LIST_TYPES:
            return self._list(kind, scope, depth - 1)
        operations = {
            "int": self._int,
            "int?": self._nullable_int,
            "double": self._double,
            "bool": self._bool,
            "string": self._string,
            "card": self._card,
            "entity": self._entity,
        }
        return operations[kind](scope, depth - 1)

    def condition(self, scope: Scope, depth: int = 2) -> Expression:
        return self.expression(self.pick(("bool", "bool", "int", "int?")), scope, depth)

    def divisor(self, scope: Scope) -> Expression:
        value = self.leaf("int", scope)
        return self.guarded(value, value, Literal(self.pick((2, -3, 7))))

    def _int(self, scope: Scope, depth: int) -> Expression:
        def operand() -> Expression:
            return self.expression("int", scope, depth)

        match self.pick(("+", "-", "*", "/", "%", "&", "|", "count", "call", "card", "null")):
            case "/" | "%" as operator:
                return Binary(operand(), operator, self.divisor(scope))
            case "count":
                counted = self.pick((*LIST_TYPES, "entity"))
                return Member(self.expression(counted, scope, depth), "count")
            case "call":
                return self._int_builtin(scope, depth)
            case "card":
                card = self.expression("card", scope, depth)
                return Binary(Member(card, self.pick(("id", "face", "suit"))), "+", operand())
            case "null":
                value = self.leaf("int?", scope)
                return self.guarded(Binary(value, "!=", NULL), Binary(value, "+", operand()), ZERO)
            case operator:
                return Binary(operand(), operator, operand())

    def _int_builtin(self, scope: Scope, depth: int) -> Expression:
        name = self.pick(("min", "max", "abs", "int", "-"))
        if name == "int":
            return Call(name, [self.expression("double", scope, depth)])
        count = 2 if name in ("min", "max") else 1
        arguments = [self.expression("int", scope, depth) for _ in range(count)]
        return Unary(name, *arguments) if name == "-" else Call(name, arguments)

    def _nullable_int(self, scope: Scope, depth: int) -> Expression:
        return self.member("int", scope)

    def _double(self, scope: Scope, depth: int) -> Expression:
        operator = self.pick(("+", "-", "*", "/", "double"))
        if operator == "double":
            return Call("double", [self.expression("int", scope, depth)])
        double = self.expression("double", scope, depth)
        if operator == "/":
            return Binary(double, operator, self.divisor(scope))
        return Binary(self.expression(self.pick(("double", "int")), scope, depth), operator, double)

    def _bool(self, scope: Scope, depth: int) -> Expression:
        match self.pick(("order", "equal", "logic", "not", "in", "null")):
            case "order":
                left, right = self.pick((("int", "int"), ("double", "int"), ("card", "card")))
                operator = self.pick(COMPARISONS)
            case "equal":
                left = right = self.pick(("string", "entity", "[int]", "int?", "bool"))
                operator = self.pick(("=", "!="))
            case "logic":
                left = right = "bool"
                operator = self.pick(("&&", "||"))
            case "in":
                left = self.pick(("int", "string", "card"))
                operator, right = "in", f"[{left}]"
            case "not":
                return Unary("!", self.condition(scope, depth))
            case _:
                return Binary(self.member(self.pick(list(MEMBERS)), scope), "=", NULL)
        return Binary(
            self.expression(left, scope, depth), operator, self.expression(right, scope, depth)
        )

    def _string(self, scope: Scope, depth: int) -> Expression:
        if self.one_in(6):
            return Member(self.expression("entity", scope, depth), "name")
        text = self.expression("string", scope, depth)
        other = self.expression(self.pick(PRINTABLE_TYPES), scope, depth)
        return Binary(other, "+", text) if self.one_in(3) else Binary(text, "+", other)

    def _card(self, scope: Scope, depth: int) -> Expression:
        entity = self.leaf("entity", scope)
        card = self.pick((Member(entity, "top"), Member(entity, "bottom"), Index(entity, ZERO)))
        return self.guarded(longer_than(entity, ZERO), card, self.leaf("card", scope))

    def _entity(self, scope: Scope, depth: int) -> Expression:
        return Member(self.expression("card", scope, depth), "owner")

    def _list(self, kind: str, scope: Scope, depth: int) -> Expression:
        if kind == "[card]" and self.one_in(2):
            return Member(self.expression("entity", scope, depth), "cards")
        if self.one_in(2):
            return Binary(self.expression(kind, scope, depth), "+", self.leaf(kind, scope))
        count = self.between(1, 3)
        return ListOf([self.expression(element_type(kind), scope, depth) for _ in range(count)])
