"""Strategies for well-typed programs that always end, and for the answers to their decisions.

Every loop counts its turns, and every function takes a `depth` that falls with each call.
"""

from dataclasses import dataclass
from itertools import count

from hypothesis import strategies as st

from . import tree
from .expressions import (
    CARDS,
    CONSTANTS,
    LIST_TYPES,
    MEMBERS,
    NULL,
    PRINTABLE_TYPES,
    TYPES,
    ZERO,
    ExpressionWriter,
    Scope,
    Variable,
    element_type,
    longer_than,
)
from .tree import ENTITIES, Binary, Block, Expression, Literal, Member, Name

# Strings and lists own memory, so they are drawn more often than the rest.
VARIABLE_TYPES = ("[[int]]", "[int]", "string", "[string]", *TYPES)
GLOBAL_TYPES = ("int", "double", "string", "[int]", "[[int]]", "[string]")
LOOP_JUMPS = ("break", "continue")
MAX_NESTING = 2
DEPTH = Name("depth")
TURNS = Name("#turns")


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: list[Variable]
    result: str
    is_method: bool


class ProgramWriter(ExpressionWriter):
    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(draw)
        self.serials = count()
        self.globals = [Variable(f"#{self.fresh('g')}", kind) for kind in GLOBAL_TYPES]
        self.signatures = [self.signature(is_method=False) for _ in range(self.between(1, 2))]
        self.signatures.append(self.signature(is_method=True))

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self.serials)}"

    def signature(self, is_method: bool) -> Signature:
        kinds = [self.pick(VARIABLE_TYPES) for _ in range(self.between(1, 2))]
        parameters = [Variable(self.fresh("p"), kind) for kind in kinds]
        return Signature(self.fresh("f"), parameters, self.pick(VARIABLE_TYPES), is_method)

    def program(self) -> tree.Program:
        values = {variable.name: self.constant(variable.type) for variable in self.globals}
        start = self.start()
        functions = {"report": self.report()}
        for signature in self.signatures:
            owners = [f"${name}." for name in ENTITIES] if signature.is_method else [""]
            functions |= {owner + signature.name: self.function(signature) for owner in owners}
        functions |= {f"${name}.play": self.play() for name in ENTITIES[:2]}
        ended = Binary(TURNS, ">=", Literal(self.between(2, 4)))
        return tree.Program({TURNS.text: ZERO, **values}, functions, start, ended)

    def start(self) -> Block:
        stock = Name("$stock")
        body: Block = [tree.Create(Name("$north"), CARDS[:2]), tree.Create(stock, CARDS[2:])]
        # Setting each member on one entity gives it a type, and leaves it null everywhere else.
        for kind, name in MEMBERS.items():
            body.append(tree.Assign(Member(stock, name), "<-", self.constant(kind)))
        return body + self.routine(Scope(list(self.globals)), 5)

    def report(self) -> tree.Function:
        """A function that prints all shared state, so that damage to it cannot go unseen."""
        body: Block = [self.show(variable) for variable in self.globals]
        entities = [Name(f"${name}") for name in ENTITIES]
        body += [tree.Print(entity) for entity in entities]
        for holders in (entities, CARDS):
            holder = self.fresh("x")
            prints: Block = [tree.Print(Member(Name(holder), name)) for name in MEMBERS.values()]
            body.append(tree.Foreach(holder, tree.ListOf(list(holders)), prints))
        return tree.Function([], body)

    def play(self) -> tree.Function:
        scope = Scope([*self.globals, Variable("me", "entity", assignable=False)])
        body = [tree.Step(TURNS, "++"), *self.routine(scope, 3), tree.Call("report", [])]
        return tree.Function([], body)

    def function(self, signature: Signature) -> tree.Function:
        scope = Scope([*self.globals, *signature.parameters], result=signature.result)
        if signature.is_method:
            scope.variables.append(Variable("me", "entity", assignable=False))
        base_case = tree.Return(self.leaf(signature.result, scope))
        body: Block = [tree.If(Binary(DEPTH, "<=", ZERO), [base_case])]
        body += self.routine(scope, 1 if signature.is_method else 4)
        body.append(tree.Return(self.expression(signature.result, scope)))
        return tree.Function([DEPTH.text, *(each.name for each in signature.parameters)], body)

    def routine(self, scope: Scope, length: int) -> Block:
        """Statements around a call, and then a print of each local that had to survive it."""
        body = self.statements(scope, length, MAX_NESTING) + self.call(scope)
        body += self.statements(scope, 1, 0)
        return body + [self.show(each) for each in scope.variables if each not in self.globals]

    def show(self, variable: Variable) -> tree.Statement:
        if variable.type in PRINTABLE_TYPES:
            return tree.Print(Name(variable.name))
        item = self.fresh("x")
        return tree.Foreach(item, Name(variable.name), [tree.Print(Name(item))])

    def statements(self, scope: Scope, length: int, nesting: int) -> Block:
        simple = [self.declaration, self.mutation, self.mutation, self.assignment, self.decision]
        simple += [self.member_update, self.output, self.move, self.call, self.jump]
        body: Block = []
        for _ in range(length):
            if nesting and self.one_in(3):
                compound = self.pick((self.foreach, self.branch, self.counted_loop, self.switch))
                body += compound(scope, nesting - 1)
            else:
                body += self.pick(simple)(scope)
        return body

    def block(self, scope: Scope, nesting: int) -> Block:
        inner = scope.nested()
        body = self.statements(inner, self.between(1, 3), nesting)
        return body + [self.show(each) for each in inner.variables[len(scope.variables) :]]

    def declare(self, kind: str, scope: Scope) -> str:
        scope.variables.append(Variable(self.fresh("v"), kind))
        return scope.variables[-1].name

    def target(self, kinds: tuple[str, ...], scope: Scope) -> Variable:
        return self.pick([v for v in reversed(scope.variables) if v.assignable and v.type in kinds])

    def declaration(self, scope: Scope) -> Block:
        kind = self.pick(VARIABLE_TYPES)
        value = self.expression(kind, scope)
        return [tree.Declare(self.declare(kind, scope), value)]

    def assignment(self, scope: Scope) -> Block:
        variable = self.target(TYPES, scope)
        target = Name(variable.name)
        if variable.type in LIST_TYPES and self.one_in(5):
            return [tree.Assign(target, "<-", tree.ListOf([]))]
        if variable.type == "int?" and self.one_in(3):
            return [tree.Assign(target, "<-", NULL)]
        return [tree.Assign(target, self.pick(("<-", "=")), self.expression(variable.type, scope))]

    def mutation(self, scope: Scope) -> Block:
        variable = self.target((*LIST_TYPES, "int", "string"), scope)
        return [self.update(Name(variable.name), variable.type, scope)]

    def update(self, target: Expression, kind: str, scope: Scope) -> tree.Statement:
        """Changes a value in place, at any depth of a nested list."""
        if kind in LIST_TYPES and self.one_in(2):
            position = Literal(self.between(0, 1))
            inner = self.update(tree.Index(target, position), element_type(kind), scope)
            return inner if self.takes_risk() else tree.If(longer_than(target, position), [inner])
        if kind in LIST_TYPES and not self.one_in(3):
            return tree.Append(target, self.expression(element_type(kind), scope, 1))
        if kind == "int":
            operator = self.pick(("+=", "++", "--", "-=", "*=", "/=", "%=", "<-"))
        else:
            operator = "<-" if kind == "card" else self.pick(("+=", "<-"))
        if operator in ("++", "--"):
            return tree.Step(target, operator)
        if operator in ("/=", "%="):
            return tree.Assign(target, operator, self.divisor(scope))
        return tree.Assign(target, operator, self.expression(kind, scope, 1))

    def member_update(self, scope: Scope) -> Block:
        kind = self.pick(list(MEMBERS))
        member = self.member(kind, scope)
        if self.one_in(6):
            return [tree.Assign(member, "<-", NULL)]
        update = self.update(member, kind, scope)
        if kind == "int" and self.takes_risk():
            return [update]
        first_value = tree.Assign(member, "<-", self.leaf(kind, scope))
        return [tree.If(Binary(member, "=", NULL), [first_value]), update]

    def output(self, scope: Scope) -> Block:
        return [tree.Print(self.expression(self.pick(PRINTABLE_TYPES), scope, 3))]

    def move(self, scope: Scope) -> Block:
        """Never moves a card to its own owner, which may or may not change its place."""
        destination = self.leaf("entity", scope)
        if self.one_in(3):
            source = self.leaf("entity", scope)
            cards = self.pick((source, Member(source, "cards")))
        else:
            cards = self.expression("card", scope, 1)
            source = Member(cards, "owner")
        return [tree.If(Binary(source, "!=", destination), [tree.Move(cards, destination)])]

    def decision(self, scope: Scope) -> Block:
        options: Expression
        kind = self.pick(("int", "string", "card", "bool"))
        if kind == "card":
            return self.card_decision(scope)
        if kind == "int" and self.one_in(2):
            spread = Binary(self.leaf("int", scope), "%", Literal(4))
            high = spread if self.takes_risk() else tree.Call("abs", [spread])
            options = tree.Bounds(ZERO, high)
        elif kind == "bool":
            options = tree.ListOf([Literal(True), Literal(False)])
        else:
            items = self.leaf(f"[{kind}]", scope)
            options = self.guarded(longer_than(items, ZERO), items, self.constant(f"[{kind}]"))
        return [tree.Choose(self.declare(kind, scope), options)]

    def card_decision(self, scope: Scope) -> Block:
        """Offers only the chooser's own cards, which it can certainly see and so name."""
        if not any(variable.name == "me" for variable in scope.variables):
            return [tree.Choose(self.declare("int", scope), tree.Bounds(ZERO, Literal(2)))]
        me, card = Name("me"), self.fresh("v")
        rest = self.block(scope.nested(Variable(card, "card")), 0)
        body = [tree.Choose(card, me), tree.Print(Name(card)), *rest]
        return [tree.If(longer_than(me, ZERO), body)]

    def call(self, scope: Scope) -> Block:
        signature = self.pick(self.signatures)
        depth = Binary(DEPTH, "-", Literal(1)) if scope.result else Literal(self.between(1, 3))
        arguments = [self.expression(each.type, scope, 1) for each in signature.parameters]
        receiver = self.leaf("entity", scope) if signature.is_method else None
        call = tree.Call(signature.name, [depth, *arguments], receiver)
        if self.one_in(5):
            return [call]
        value, kind = self.around(call, signature.result, scope)
        return [tree.Declare(self.declare(kind, scope), value)]

    def around(self, call: tree.Call, kind: str, scope: Scope) -> tuple[Expression, str]:
        """Keeps a temporary waiting while a call runs, and gives the type of the whole.

        The temporary cannot fail and reads only locals, so it may be evaluated first or last.
        """
        if kind not in ("string", *LIST_TYPES) or self.one_in(3):
            return call, kind
        locals_only = Scope([each for each in scope.variables if each not in self.globals])
        waiting = Binary(self.leaf(kind, locals_only), "+", self.leaf(kind, locals_only))
        if f"[{kind}]" in LIST_TYPES and self.one_in(2):
            return tree.ListOf([waiting, call]), f"[{kind}]"
        return Binary(waiting, "+", call), kind

    def jump(self, scope: Scope) -> Block:
        exits: Block = [tree.Jump(keyword) for keyword in scope.jumps]
        if scope.result:
            exits.append(tree.Return(self.leaf(scope.result, scope)))
        if not exits:
            return self.output(scope)
        return [tree.If(self.condition(scope), [self.pick(exits)])]

    def branch(self, scope: Scope, nesting: int) -> Block:
        condition, then = self.condition(scope), self.block(scope, nesting)
        return [tree.If(condition, then, self.block(scope, 0) if self.one_in(2) else None)]

    def loop_body(self, scope: Scope, variable: Variable, nesting: int) -> Block:
        inner = scope.nested(variable, jumps=LOOP_JUMPS)
        body = self.block(inner, nesting)
        return [*body, *self.jump(inner), self.show(variable)] if self.one_in(2) else body

    def foreach(self, scope: Scope, nesting: int) -> Block:
        kind = self.pick((*LIST_TYPES, "entity"))
        item_type = "card" if kind == "entity" else element_type(kind)
        item = Variable(self.fresh("x"), item_type, assignable=False)
        items = self.expression(kind, scope, 1)
        return [tree.Foreach(item.name, items, self.loop_body(scope, item, nesting))]

    def counted_loop(self, scope: Scope, nesting: int) -> Block:
        name, turns = self.fresh("i"), self.between(2, 3)
        body = self.loop_body(scope, Variable(name, "int", assignable=False), nesting)
        form = self.pick(("for", "while", "do"))
        if form == "for":
            return [tree.For(name, turns, body)]
        condition = Binary(Name(name), "<", Literal(turns))
        if self.one_in(2):
            condition = Binary(condition, "&&", self.expression("bool", scope, 1))
        body = [tree.Step(Name(name), "++"), *body]
        loop = tree.While(condition, body) if form == "while" else tree.DoWhile(body, condition)
        return [tree.Declare(name, ZERO), loop]

    def switch(self, scope: Scope, nesting: int) -> Block:
        kind = self.pick(("int", "string"))
        subject = self.expression(kind, scope, 1)
        labels: list[Literal | None] = [Literal(value) for value in CONSTANTS[kind][:2]]
        if not self.one_in(4):
            labels.insert(self.between(0, 2), None)
        cases = []
        for label in labels:
            body = self.block(scope.nested(jumps=("break",)), 0)
            cases.append((label, body if self.one_in(3) else [*body, tree.Jump("break")]))
        return [tree.Switch(subject, cases)]


@st.composite
def programs(draw: st.DrawFn) -> tree.Program:
    return ProgramWriter(draw).program()


def scripts() -> st.SearchStrategy[list[int]]:
    """Positions among the options of successive decisions. Both wrap around."""
    return st.lists(st.integers(0, 11), min_size=3, max_size=8)
