"""Queries, and the functions such as `sum` and `max` that consume one without building a list."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from pcgsl.analysis import arithmetic
from pcgsl.analysis.body import Body, translates
from pcgsl.analysis.comparisons import less
from pcgsl.analysis.conversions import condition, convert, solid, truth
from pcgsl.analysis.effects import Effect
from pcgsl.analysis.filters import filtered
from pcgsl.analysis.inference import within_limits
from pcgsl.analysis.sequences import as_cards, bind, count_of, item_at, sequence, walking
from pcgsl.ir import nodes as ir
from pcgsl.ir import types
from pcgsl.ir.builder import FALSE, NOTHING, TRUE, integer
from pcgsl.syntax import tree
from pcgsl.syntax.diagnostics import MistakeError


class Match(NamedTuple):
    value: ir.Value
    key: ir.Value | None
    done: ir.Block


class Stream:
    """The items of a query, or of any list. The first source is evaluated at once."""

    def __init__(self, body: Body, node: tree.Expression, stops_early: bool = False) -> None:
        self.body, self.node = body, node
        self.query = node if isinstance(node, tree.Query) else None
        self.clauses = self.query.clauses if self.query else []
        self.source = body.guarded(
            lambda: sequence(body, self.clauses[0].source if self.query else node)
        )
        self.is_filtered = not self.query or self.clauses[0].condition is None
        kind = self.source.type
        is_set = kind is types.CARD_SET or (isinstance(kind, types.Entity) and kind.is_set)
        if is_set and self.query and self._can_filter_first(stops_early):
            self.source = body.guarded(
                lambda: filtered(body, as_cards(body, self.source), self.clauses[0])
            )
            self.is_filtered = True
        self.before = body.block

    def _can_filter_first(self, stops_early: bool) -> bool:
        """Whether testing every card before using any would go unnoticed."""
        clause = self.clauses[0]
        if len(clause.pattern.names) > 1 or Effect.CHANGES in self.body.program.effects.of(
            self.node
        ):
            return False
        return not (stops_early and clause.condition) or all(
            map(_is_harmless, tree.walk(clause.condition))
        )

    @property
    def is_source(self) -> bool:
        """Whether the source already holds exactly the items."""
        query = self.query
        return self.is_filtered and not (query and (query.value or query.key))

    def accumulator(self, first: Callable[[], ir.Value]) -> ir.Register:
        """A variable set before the loop, though its type shows only inside."""
        body = self.body
        here, body.block = body.block, self.before
        register = body.variable(first())
        body.block = here
        return register

    @contextmanager
    def matches(self) -> Iterator[Match]:
        body, query = self.body, self.query
        may_move = Effect.MOVES in body.program.effects.of(self.node)
        self.before = body.block
        with ExitStack() as loops:
            first = turn = loops.enter_context(walking(body, self.source, may_move))
            for position, clause in enumerate(self.clauses):
                if position > 0:
                    source = body.guarded(partial(sequence, body, clause.source))
                    turn = loops.enter_context(walking(body, source, may_move))
                loops.enter_context(body.scope())
                bind(body, clause.pattern, turn.item)
                if clause.condition and not (position == 0 and self.is_filtered):
                    body.proceed_if(condition(body, clause.condition), turn.next_turn)
            value = body.value(query.value) if query and query.value else turn.item
            yield Match(value, body.value(query.key) if query and query.key else None, first.done)


def _is_harmless(node: tree.Node) -> bool:
    """Whether it can be evaluated for a card that a search would not have reached."""
    if isinstance(node, tree.Binary):
        return node.operator in ("=", "!=", "&&", "||")
    if isinstance(node, tree.Member):
        return node.name.name in ("face", "suit") and isinstance(node.holder, tree.Name)
    return isinstance(node, tree.Name | tree.Literal | tree.CardLiteral | tree.Global)


def _filtered_marks(body: Body, marks: ir.Value, item: types.Type, clause: tree.Clause) -> ir.Value:
    """Filters a range of faces or suits without a branch, which would often be mispredicted."""
    assert clause.condition
    empty = ir.Const(types.List(item))
    kept = body.variable(body.runtime("newList", empty, count_of(body, marks)))
    with walking(body, marks, may_move=False) as turn, body.scope():
        bind(body, clause.pattern, turn.item)
        [holds] = body.computed([condition(body, clause.condition)])
        body.assign(kept, body.runtime("appendIf", kept, turn.item, holds))
    return kept


@translates(tree.Query)
def _query(body: Body, node: tree.Query) -> ir.Value:
    stream = Stream(body, node)
    if stream.is_source:
        return as_cards(body, stream.source)
    kind, is_plain = stream.source.type, len(node.clauses) == 1 and not (node.value or node.key)
    if is_plain and isinstance(kind, types.Range) and kind.item in types.MARKS:
        return _filtered_marks(body, stream.source, kind.item, node.clauses[0])
    is_sized = len(node.clauses) == 1 and not isinstance(stream.source.type, types.Range)
    room = (
        count_of(body, stream.source)
        if is_sized and stream.source.type is not types.NEVER
        else None
    )
    lists: list[ir.Register] = []

    def start(item: types.Type) -> ir.Register:
        empty = ir.Const(within_limits(types.List(item), node.span))
        return stream.accumulator(lambda: body.runtime("newList", empty, room) if room else empty)

    with stream.matches() as match:
        for value in body.computed([each for each in (match.value, match.key) if each]):
            lists.append(start(value.type))
            body.assign(lists[-1], *body.computed([body.runtime("append", lists[-1], value)]))
    if len(lists) < 1 + bool(node.key):
        return ir.Const(types.List(types.NEVER))
    return body.runtime("sortByKeys", *lists) if node.key else lists[0]


def _unordered(body: Body, node: tree.Expression, stops_early: bool = False) -> Stream:
    if isinstance(node, tree.Query) and node.key:
        raise MistakeError(
            node.key.span, "`by` orders a list, or picks for `min` and `max`", "remove it"
        )
    return Stream(body, node, stops_early)


def count(body: Body, node: tree.Expression) -> ir.Value:
    stream = _unordered(body, node)
    if stream.is_source:
        return count_of(body, *body.computed([stream.source]))
    total = body.variable(integer(0))
    with stream.matches():
        body.assign(total, body.op("+", total, integer(1)))
    return total


def total(body: Body, node: tree.Expression) -> ir.Value:
    stream = _unordered(body, node)
    result: ir.Value = integer(0)
    with stream.matches() as match:
        value = solid(body, match.value, stream.query and stream.query.value)
        if value.type is types.BOOL:
            value = body.op("boolToInt", value)
        if value.type not in (*types.NUMBERS, types.MONEY):
            found = types.described(value.type, many=True)
            raise MistakeError(
                node.span, f"`sum` adds numbers, not {found}", "write `sum(c.face for c in cards)`"
            )
        type_ = types.INT if value.type in types.MARKS else value.type
        running = stream.accumulator(lambda: ir.Const(type_))
        body.assign(running, arithmetic.apply(body, "+", running, value, (None, None)))
        result = running
    return result


def holds_for(body: Body, node: tree.Expression, every: bool) -> ir.Value:
    """`any` and `all`. A query without a value asks whether anything matches."""
    tests_value = not isinstance(node, tree.Query) or node.value is not None
    if every and not tests_value:
        raise MistakeError(
            node.span, "`all` needs a test for each item", "write `all(test for x in xs)`"
        )
    stream = _unordered(body, node, stops_early=True)
    if not tests_value and stream.is_source:
        return body.op(">", count_of(body, *body.computed([stream.source])), integer(0))
    result = body.variable(TRUE if every else FALSE)
    with stream.matches() as match:
        tested = stream.query.value if stream.query and stream.query.value else node
        holds = truth(body, match.value, tested) if tests_value else TRUE
        with body.when(body.op("not", holds) if every else holds):
            body.assign(result, FALSE if every else TRUE)
            body.jump(match.done)
    return result


def first(body: Body, node: tree.Expression) -> ir.Value:
    """The first match, or null."""
    stream = _unordered(body, node, stops_early=True)
    result: ir.Value = NOTHING
    with stream.matches() as match:
        type_ = types.join(types.NULL, match.value.type) or types.NULL
        found = stream.accumulator(lambda: ir.Const(type_))
        body.assign(found, convert(body, match.value, found.type))
        body.jump(match.done)
        result = found
    return result


def best(body: Body, node: tree.Expression, name: str) -> ir.Value:
    """`min` or `max`, which keep the first of equals."""
    stream, message = Stream(body, node), f"`{name}` needs at least one item, but the list is empty"
    if isinstance(stream.source.type, types.Range) and stream.is_source:
        size = count_of(body, stream.source)
        if stream.source.type.item in (*types.INTEGERS, types.MONEY):
            body.check(body.op(">", size, integer(0)), message)
            return item_at(
                body, stream.source, integer(0) if name == "min" else body.op("-", size, integer(1))
            )
    found, leaders = body.variable(FALSE), list[ir.Register]()
    with stream.matches() as match:
        values = [solid(body, each) for each in (match.value, match.key) if each]
        leaders = [stream.accumulator(partial(ir.Const, each.type)) for each in values]
        takes_lead, compares, keeps = ir.Block(), ir.Block(), ir.Block()
        body.branch(found, compares, takes_lead)
        body.enter(compares)
        pair = (values[-1], leaders[-1]) if name == "min" else (leaders[-1], values[-1])
        body.branch(body.guarded(lambda: less(body, *pair)), takes_lead, keeps)
        body.enter(takes_lead)
        for leader, value in zip(leaders, values, strict=True):
            body.assign(leader, value)
        body.assign(found, TRUE)
        body.proceed(keeps)
    body.check(found, message)
    return leaders[0] if leaders else body.never()
