"""Evaluates a generated program in plain Python, to say what the compiled one must do.

Lists are tuples here, so they cannot be aliased by accident.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from . import tree

# Programs that outgrow these would only make the tests slow.
MAX_STEPS = 50_000
MAX_LENGTH = 2_000

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
BITWISE = {"&": operator.and_, "|": operator.or_}
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
BUILTINS = {"min": min, "max": max, "abs": abs, "int": int, "double": float}

Locals = dict[str, Any]


class RunTimeError(Exception):
    """The game must stop with an error here."""


class UnsuitableError(Exception):
    """The program grew too large, or reached behaviour that the language leaves open."""


@dataclass(eq=False)
class Entity:
    name: str
    cards: list[Card] = field(default_factory=list)
    members: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Card:
    """No two generated cards have the same face and suit, so identity serves as equality."""

    face: int
    suit: int
    owner: Entity
    members: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    """The options and the answer in printed form, and how many lines were printed before."""

    options: frozenset[str]
    answer: str
    lines_before: int


@dataclass
class Outcome:
    output: list[str] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    failure: str | None = None


@dataclass(frozen=True)
class Exit:
    """A `break`, `continue` or `return` on its way out of the statements around it."""

    keyword: str
    value: Any = None


def run(program: tree.Program, script: list[int]) -> Outcome:
    machine = Machine(program, script)
    try:
        machine.play()
    except RunTimeError as error:
        machine.outcome.failure = str(error)
    return machine.outcome


def printed(value: Any) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case tuple():
            return f"[{', '.join(map(printed, value))}]"
        case Card(face, suit):
            return f"{'JQKA'[face - 11] if face > 10 else face}-{tree.SUITS[suit][0]}"
        case Entity():
            return " ".join(map(printed, value.cards))
    return str(value)


def checked(value: Any) -> Any:
    if isinstance(value, int) and not tree.INT_MIN <= value <= tree.INT_MAX:
        raise RunTimeError("overflow")
    if isinstance(value, float) and not math.isfinite(value):
        raise UnsuitableError("a double overflowed")
    if isinstance(value, str | tuple) and len(value) > MAX_LENGTH:
        raise UnsuitableError("a value grew too long")
    return value


def items_of(value: Any) -> tuple[Any, ...]:
    return tuple(value.cards if isinstance(value, Entity) else value)


def element(items: tuple[Any, ...], position: int) -> Any:
    if not 0 <= position < len(items):
        raise RunTimeError("index out of range")
    return items[position]


def divide(left: Any, symbol: str, right: Any) -> Any:
    if right == 0:
        raise RunTimeError("division by zero")
    if isinstance(left, float):
        return left / right
    if (left, symbol, right) == (tree.INT_MIN, "%", -1):
        raise UnsuitableError("the remainder of a division that overflows")
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return quotient if symbol == "/" else left - quotient * right


def combine(left: Any, symbol: str, right: Any) -> Any:
    if symbol == "in":
        return left in right
    if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
        return checked(printed(left) + printed(right))
    if isinstance(left, float) or isinstance(right, float):
        left, right = float(left), float(right)
    if symbol in ("=", "==", "!="):
        return (left == right) == (symbol != "!=")
    if left is None or right is None:
        raise RunTimeError("null operand")
    if symbol in ORDERINGS:
        if isinstance(left, Card):
            left, right = left.face, right.face
        return ORDERINGS[symbol](left, right)
    if symbol in ("/", "%"):
        return checked(divide(left, symbol, right))
    return checked((ARITHMETIC | BITWISE)[symbol](left, right))


def read_member(base: Any, name: str) -> Any:
    match name:
        case "count":
            return len(items_of(base))
        case "cards":
            return items_of(base)
        case "top" | "bottom":
            return element(items_of(base), len(base.cards) - 1 if name == "top" else 0)
        case "id":
            return 13 * base.suit + base.face - 2
        case "face" | "suit" | "owner" | "name":
            return getattr(base, name)
    return base.members.get(name)


class Machine:
    def __init__(self, program: tree.Program, script: list[int]) -> None:
        self.program = program
        self.script = cycle(script)
        self.outcome = Outcome()
        self.steps = 0
        self.cards: dict[tree.CardLiteral, Card] = {}
        self.shared: dict[str, Any] = {f"${name}": Entity(name) for name in tree.ENTITIES}
        for name, value in program.globals.items():
            self.shared[name] = self.evaluate(value, {})

    def play(self) -> None:
        self.run_block(self.program.start, {})
        players = [name for name in tree.ENTITIES if f"${name}.play" in self.program.functions]
        for name in cycle(players):
            self.call(tree.Call("play", [], tree.Name(f"${name}")), {})
            if self.evaluate(self.program.ended, {}):
                return

    def run_block(self, block: tree.Block, local: Locals) -> Exit | None:
        """Generated names are unique, so one table of locals serves a whole function."""
        for statement in block:
            self.steps += 1
            if self.steps > MAX_STEPS:
                raise UnsuitableError("the game ran too long")
            if leaving := self.execute(statement, local):
                return leaving
        return None

    def execute(self, statement: tree.Statement, local: Locals) -> Exit | None:
        match statement:
            case tree.If(condition, then, otherwise):
                chosen = then if self.evaluate(condition, local) else otherwise
                return self.run_block(chosen or [], local)
            case tree.While(condition, body):
                return self.loop(self.turns_while(condition, local), body, local)
            case tree.DoWhile(body, condition):
                return self.loop(self.turns_while(condition, local, first={}), body, local)
            case tree.For(counter, turns, body):
                return self.loop(({counter: i} for i in range(turns)), body, local)
            case tree.Foreach(name, items, body):
                snapshot = items_of(self.evaluate(items, local))
                return self.loop(({name: item} for item in snapshot), body, local)
            case tree.Switch():
                return self.switch(statement, local)
            case tree.Jump(keyword):
                return Exit(keyword)
            case tree.Return(value):
                return Exit("return", self.evaluate(value, local))
        self.perform(statement, local)
        return None

    def turns_while(
        self, condition: tree.Expression, local: Locals, first: Locals | None = None
    ) -> Iterator[Locals]:
        if first is not None:
            yield first
        while self.evaluate(condition, local):
            yield {}

    def loop(self, turns: Iterable[Locals], body: tree.Block, local: Locals) -> Exit | None:
        """Runs the body once for each turn, which gives the locals that the turn binds."""
        for bound in turns:
            local.update(bound)
            leaving = self.run_block(body, local)
            if leaving and leaving.keyword != "continue":
                return leaving if leaving.keyword == "return" else None
        return None

    def switch(self, statement: tree.Switch, local: Locals) -> Exit | None:
        labels = [label for label, _ in statement.cases]
        subject = tree.Literal(self.evaluate(statement.subject, local))
        entry = subject if subject in labels else None
        if entry not in labels:
            return None
        cases = statement.cases[labels.index(entry) :]
        leaving = self.run_block([each for _, body in cases for each in body], local)
        return None if leaving == Exit("break") else leaving

    def perform(self, action: tree.Action, local: Locals) -> None:
        match action:
            case tree.Declare(name, value):
                local[name] = self.evaluate(value, local)
            case tree.Assign(target, "<-" | "=", value):
                self.store(target, self.evaluate(value, local), local)
            case tree.Assign(target, symbol, value):
                self.update(target, symbol[0], value, local)
            case tree.Step(target, symbol):
                self.update(target, symbol[0], tree.Literal(1), local)
            case tree.Append(target, value):
                self.update(target, "+", tree.ListOf([value]), local)
            case tree.Print(value):
                self.outcome.output.append(printed(self.evaluate(value, local)))
            case tree.Create(entity, literals):
                owner = self.shared[entity.text]
                for literal in literals:
                    self.cards[literal] = Card(literal.face, literal.suit, owner)
                    owner.cards.append(self.cards[literal])
            case tree.Move(cards, destination):
                self.move(self.evaluate(cards, local), self.evaluate(destination, local))
            case tree.Choose(name, options):
                local[name] = self.decide(items_of(self.evaluate(options, local)))
            case tree.Call():
                self.call(action, local)

    def update(
        self, target: tree.Expression, symbol: str, value: tree.Expression, local: Locals
    ) -> None:
        self.store(target, self.evaluate(tree.Binary(target, symbol, value), local), local)

    def store(self, target: tree.Expression, value: Any, local: Locals) -> None:
        match target:
            case tree.Name(name):
                (self.shared if name in self.shared else local)[name] = value
            case tree.Member(base, name):
                self.evaluate(base, local).members[name] = value
            case tree.Index(base, position):
                items, at = self.evaluate(base, local), self.evaluate(position, local)
                element(items, at)
                self.store(base, (*items[:at], value, *items[at + 1 :]), local)

    def move(self, moved: Any, destination: Entity) -> None:
        for card in (moved,) if isinstance(moved, Card) else items_of(moved):
            card.owner.cards.remove(card)
            card.owner = destination
            destination.cards.append(card)

    def decide(self, options: tuple[Any, ...]) -> Any:
        if not options:
            raise RunTimeError("no options")
        answer = options[next(self.script) % len(options)]
        texts = frozenset(map(printed, options))
        self.outcome.decisions.append(Decision(texts, printed(answer), len(self.outcome.output)))
        return answer

    def call(self, call: tree.Call, local: Locals) -> Any:
        arguments = [self.evaluate(argument, local) for argument in call.arguments]
        if call.name in BUILTINS:
            return checked(BUILTINS[call.name](*arguments))
        me = self.evaluate(call.receiver, local) if call.receiver else None
        function = self.program.functions[f"${me.name}.{call.name}" if me else call.name]
        frame = dict(zip(function.parameters, arguments, strict=True), me=me)
        leaving = self.run_block(function.body, frame)
        return leaving.value if leaving else None

    def evaluate(self, expression: tree.Expression, local: Locals) -> Any:
        def value_of(part: tree.Expression) -> Any:
            return self.evaluate(part, local)

        match expression:
            case tree.Literal(value):
                return value
            case tree.CardLiteral():
                return self.cards[expression]
            case tree.Name(name):
                return self.shared[name] if name in self.shared else local[name]
            case tree.ListOf(items):
                return tuple(map(value_of, items))
            case tree.Unary("!", operand):
                return not value_of(operand)
            case tree.Unary(_, operand):
                return checked(-value_of(operand))
            case tree.Binary(left, "&&", right):
                return value_of(left) and value_of(right)
            case tree.Binary(left, "||", right):
                return value_of(left) or value_of(right)
            case tree.Binary(left, symbol, right):
                return combine(value_of(left), symbol, value_of(right))
            case tree.Conditional(condition, then, otherwise):
                return value_of(then if value_of(condition) else otherwise)
            case tree.Index(base, position):
                return element(items_of(value_of(base)), value_of(position))
            case tree.Member(base, name):
                return read_member(value_of(base), name)
            case tree.Call():
                return self.call(expression, local)
            case tree.Bounds(low, high):
                return tuple(range(value_of(low), value_of(high) + 1))
