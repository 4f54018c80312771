"""The tree of a generated program, and its rendering as PCGSL source.

The tree shares nothing with the compiler's own, so that the two cannot share a mistake.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

INT_MIN = -(2**63)
INT_MAX = 2**63 - 1

ENTITIES = ("north", "south", "stock")
SUITS = ("Hearts", "Spades", "Diamonds", "Clubs")
FACE_NAMES = {11: "Jack", 12: "Queen", 13: "King", 14: "Ace"}


@dataclass(frozen=True)
class Literal:
    value: int | float | bool | str | None


@dataclass(frozen=True)
class CardLiteral:
    face: int
    suit: int


@dataclass(frozen=True)
class Name:
    """A local, `me`, a `#global` or an `$entity`, spelt with its sigil."""

    text: str


@dataclass(frozen=True)
class ListOf:
    items: list[Expression]


@dataclass(frozen=True)
class Unary:
    operator: str
    operand: Expression


@dataclass(frozen=True)
class Binary:
    left: Expression
    operator: str
    right: Expression


@dataclass(frozen=True)
class Conditional:
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class Index:
    base: Expression
    position: Expression


@dataclass(frozen=True)
class Member:
    base: Expression
    name: str


@dataclass(frozen=True)
class Call:
    """A call of a function, or of a method if there is a receiver. It is also a statement."""

    name: str
    arguments: list[Expression]
    receiver: Expression | None = None


@dataclass(frozen=True)
class Bounds:
    """The options `(int low..high)` of a decision."""

    low: Expression
    high: Expression


@dataclass(frozen=True)
class Declare:
    name: str
    value: Expression


@dataclass(frozen=True)
class Assign:
    target: Expression
    operator: str
    value: Expression


@dataclass(frozen=True)
class Step:
    target: Expression
    operator: str


@dataclass(frozen=True)
class Append:
    target: Expression
    value: Expression


@dataclass(frozen=True)
class Print:
    value: Expression


@dataclass(frozen=True)
class Create:
    entity: Name
    cards: list[CardLiteral]


@dataclass(frozen=True)
class Move:
    cards: Expression
    destination: Expression


@dataclass(frozen=True)
class Choose:
    """A decision, whose answer goes into a new local."""

    name: str
    options: Expression


@dataclass(frozen=True)
class If:
    condition: Expression
    then: Block
    otherwise: Block | None = None


@dataclass(frozen=True)
class While:
    condition: Expression
    body: Block


@dataclass(frozen=True)
class DoWhile:
    body: Block
    condition: Expression


@dataclass(frozen=True)
class For:
    counter: str
    turns: int
    body: Block


@dataclass(frozen=True)
class Foreach:
    name: str
    items: Expression
    body: Block


@dataclass(frozen=True)
class Switch:
    """Cases are in source order, and the label of `default` is None."""

    subject: Expression
    cases: list[tuple[Literal | None, Block]]


@dataclass(frozen=True)
class Jump:
    keyword: str


@dataclass(frozen=True)
class Return:
    value: Expression


Expression = (
    Literal | CardLiteral | Name | ListOf | Unary | Binary | Conditional | Index | Member | Call
) | Bounds
Action = Declare | Assign | Step | Append | Print | Create | Move | Choose | Call
Statement = Action | If | While | DoWhile | For | Foreach | Switch | Jump | Return
Block = list[Statement]


@dataclass(frozen=True)
class Function:
    parameters: list[str]
    body: Block


@dataclass(frozen=True, repr=False)
class Program:
    """A whole game. Methods are among the functions, under names such as `$north.play`."""

    globals: dict[str, Expression]
    functions: dict[str, Function]
    start: Block
    ended: Expression

    def __repr__(self) -> str:
        return render(self)


def render(program: Program) -> str:
    lines = [f"CardEntities {{ {', '.join(ENTITIES)} }}", "Globals {"]
    lines += [f"    {name[1:]} <- {_text(value)}" for name, value in program.globals.items()]
    lines += ["}", *_braced("Start", program.start)]
    for name, function in program.functions.items():
        lines += _braced(f"{name}({', '.join(function.parameters)})", function.body)
    lines += _braced("WinningCondition", [Return(program.ended)])
    return "\n".join(lines) + "\n"


def _braced(head: str, body: Block, tail: str = "") -> list[str]:
    return [f"{head} {{", *_indented(body), f"}}{tail}"]


def _indented(body: Block) -> list[str]:
    return [f"    {line}" for statement in body for line in _lines(statement)]


def _lines(statement: Statement) -> Iterator[str]:
    match statement:
        case Declare(name, value):
            yield f"var {name} <- {_text(value)}"
        case Assign(target, operator, value):
            yield f"{_text(target)} {operator} {_text(value)}"
        case Step(target, operator):
            yield f"{_text(target)}{operator}"
        case Append(target, value):
            yield f"{_text(target)}.add({_text(value)})"
        case Print(value):
            yield f"{_text(value)} >>"
        case Create(entity, cards):
            yield f"{entity.text} <- {{{' '.join(map(_text, cards))}}}"
        case Move(cards, destination):
            yield f"{_operand(cards)} -> {_operand(destination)}"
        case Choose(name, options):
            yield f"var {name} << {_text(options)}"
        case Call():
            yield _text(statement)
        case If(condition, then, otherwise):
            yield from _braced(f"if ({_text(condition)})", then)
            if otherwise:
                yield from _braced("else", otherwise)
        case While(condition, body):
            yield from _braced(f"while ({_text(condition)})", body)
        case DoWhile(body, condition):
            yield from _braced("do", body, f" while ({_text(condition)})")
        case For(counter, turns, body):
            yield from _braced(f"for (var {counter} <- 0; {counter} < {turns}; {counter}++)", body)
        case Foreach(name, items, body):
            yield from _braced(f"foreach ({name} in {_operand(items)})", body)
        case Switch(subject, cases):
            yield f"switch ({_text(subject)}) {{"
            for label, body in cases:
                yield f"case {_text(label)}:" if label else "default:"
                yield from _indented(body)
            yield "}"
        case Jump(keyword):
            yield keyword
        case Return(value):
            yield f"return {_text(value)}"


def _text(expression: Expression) -> str:
    match expression:
        case Literal(value):
            return f"({INT_MIN + 1} - 1)" if value == INT_MIN else json.dumps(value)
        case CardLiteral(face, suit):
            return f"({FACE_NAMES.get(face, face)} {SUITS[suit]})"
        case Name(text):
            return text
        case ListOf(items):
            return f"[{', '.join(map(_text, items))}]"
        case Unary(operator, operand):
            return f"{operator}{_operand(operand)}"
        case Binary(left, operator, right):
            return f"{_operand(left)} {operator} {_operand(right)}"
        case Conditional(condition, then, otherwise):
            return f"{_operand(condition)} ? {_operand(then)} : {_operand(otherwise)}"
        case Index(base, position):
            return f"{_operand(base)}[{_text(position)}]"
        case Member(base, name):
            return f"{_operand(base)}.{name}"
        case Call(name, arguments, receiver):
            prefix = f"{_operand(receiver)}." if receiver else ""
            return f"{prefix}{name}({', '.join(map(_text, arguments))})"
        case Bounds(low, high):
            return f"(int {_operand(low)}..{_operand(high)})"


def _operand(expression: Expression) -> str:
    text = _text(expression)
    compound = isinstance(expression, Unary | Binary | Conditional) or text.startswith("-")
    return f"({text})" if compound else text
