"""Writes one function as LLVM's text.

A value is a list of machine words, so tuples cost nothing. A function that can stop returns a flag
before its result. One that can suspend saves its live registers above the arena on the way out,
and restores them on the way back in, outermost frame first.
"""

import struct
from collections import Counter
from collections.abc import Sequence
from functools import cache

from pcgsl.ir import nodes as ir
from pcgsl.ir import types
from pcgsl.ir.calls import suspends
from pcgsl.ir.liveness import Liveness
from pcgsl.native.layout import Layout, stride

_ATTRIBUTES = {
    "inline": "alwaysinline",
    "rare": "cold noinline",
    "outlined": "noinline",
    "export": "noinline",
}
_LIKELY = ", !prof !1"


@cache
def kinds_of(type_: types.Type) -> tuple[str, ...]:
    names = {"bool": "i1", "double": "double"}
    return tuple(names.get(word.name, "i64") for word in types.words_of(type_))


def literal(kind: str, value: int | float | None) -> str:
    if kind == "double":
        return "0x" + struct.pack(">d", value or 0).hex()
    return str(int(value or 0))


def _struct(kinds: Sequence[str]) -> str:
    return kinds[0] if len(kinds) == 1 else "{" + ", ".join(kinds) + "}" if kinds else "void"


class Shared:
    """What the functions of one module agree on."""

    def __init__(self, module: ir.Module, layout: Layout) -> None:
        self.module, self.layout = module, layout
        self.fields = {field.name: field for field in module.fields}
        self.numbers = {
            each: number for number, each in enumerate([*module.functions, *module.fields])
        }
        self.sites: dict[ir.Site | None, int] = {}
        self.alias_tags: dict[int, int] = {}

    def name(self, function: ir.Function) -> str:
        readable = "".join(each for each in function.name if each.isascii() and each.isalnum())
        return f"@f{self.numbers[function]}.{readable}"

    def table_name(self, field: ir.Field) -> str:
        return f"@t{self.numbers[field]}"

    def result_kinds(self, function: ir.Function) -> tuple[str, ...]:
        result = () if function.result == types.NULL else kinds_of(function.result)
        return ("i1",) * function.can_stop + result

    def result_type(self, function: ir.Function) -> str:
        return _struct(self.result_kinds(function))

    def site(self, site: ir.Site | None) -> int:
        return self.sites.setdefault(site, len(self.sites))

    def alias_tag(self, field: ir.Field, of_pointer: bool = False) -> str:
        """No two fields overlap, but for a string's bytes and the items of a list freed before."""
        field = self.fields["item"] if field.name == "byte" else field
        key = 2 * self.numbers[field] + of_pointer
        return f", !tbaa !{self.alias_tags.setdefault(key, 3 + 2 * len(self.alias_tags))}"


class FunctionWriter:
    def __init__(self, shared: Shared, function: ir.Function) -> None:
        self.shared, self.function = shared, function
        self.lines: list[str] = []
        self.cold: list[str] = []
        self.labels = {block: f"b{number}" for number, block in enumerate(function.blocks)}
        self.temporaries = 0
        self.frames = self._live_at_suspensions()
        self.resumptions: list[str] = []
        assignments = Counter(each.result for each in function if each.result)
        saved = (register for frame in self.frames.values() for register in frame)
        in_memory = [*(each for each, count in assignments.items() if count > 1), *saved]
        self.slots = {
            each: [self._new() for _ in kinds_of(each.type)] for each in dict.fromkeys(in_memory)
        }
        self.words: dict[ir.Value, list[str]] = {}

    def _live_at_suspensions(self) -> dict[ir.Instruction, list[ir.Register]]:
        """What a suspending call gives back counts too, since two paths assign it."""
        if not self.function.can_suspend:
            return {}
        liveness = Liveness(self.function, lambda register: True)
        return {
            instruction: list(live)
            for block in self.function.blocks
            for instruction, live in liveness.backwards(block)
            if suspends(instruction)
        }

    def write(self) -> str:
        function, shared = self.function, self.shared
        parameters = ["ptr %ws"]
        for register, slots in self.slots.items():
            self.lines += [
                f"{slot} = alloca {kind}"
                for slot, kind in zip(slots, kinds_of(register.type), strict=True)
            ]
        for register in function.parameters:
            words = [self._new() for _ in kinds_of(register.type)]
            parameters += self._typed(register.type, words)
            self._define(register, words)
        if self.frames:
            is_resuming = self._let(f"icmp ne i64 {self._get('resuming')}, 0")
            self.lines.append(f"br i1 {is_resuming}, label %resume, label %b0")
        else:
            self.lines.append("br label %b0")
        for block in function.blocks:
            self.lines.append(f"{self.labels[block]}:")
            for instruction in block:
                self._instruction(instruction)
        if self.frames:
            self._write_resume()
        if function.can_stop:
            self.lines.append("stop:")
            self._return(["1", *["poison"] * (len(shared.result_kinds(function)) - 1)])
        attributes = _ATTRIBUTES.get(function.modifier or "", "")
        head = f"define internal fastcc {shared.result_type(function)} {shared.name(function)}"
        body = "\n".join([*self.lines, *self.cold])
        return f"{head}({', '.join(parameters)}) nounwind {attributes} {{\n{body}\n}}"

    # Words

    def _new(self) -> str:
        self.temporaries += 1
        return f"%v{self.temporaries}"

    def _let(self, instruction: str) -> str:
        name = self._new()
        self.lines.append(f"{name} = {instruction}")
        return name

    def _use(self, value: ir.Value) -> list[str]:
        kinds = kinds_of(value.type)
        if isinstance(value, ir.Const):
            return [literal(kind, value.value) for kind in kinds]
        if isinstance(value, ir.Register) and value in self.slots:
            return [
                self._let(f"load {k}, ptr {slot}")
                for k, slot in zip(kinds, self.slots[value], strict=True)
            ]
        return self.words[value]

    def _define(self, register: ir.Register, words: list[str]) -> None:
        self.words[register] = words
        if register in self.slots:
            for typed, slot in zip(
                self._typed(register.type, words), self.slots[register], strict=True
            ):
                self.lines.append(f"store {typed}, ptr {slot}")

    def _typed(self, type_: types.Type, words: Sequence[str]) -> list[str]:
        return [f"{kind} {word}" for kind, word in zip(kinds_of(type_), words, strict=True)]

    # Memory

    def _at(self, offset: int | str, base: str = "%ws") -> str:
        return (
            base
            if offset == 0
            else self._let(f"getelementptr inbounds i8, ptr {base}, i64 {offset}")
        )

    def _get(self, name: str) -> str:
        return self._load(ir.Address(self.shared.fields[name]), types.INT)[0]

    def _set(self, name: str, word: str) -> None:
        self._store(ir.Address(self.shared.fields[name]), types.INT, [word])

    def _base(self, field: ir.Field) -> str:
        if field.region is ir.Region.TABLE:
            return self.shared.table_name(field)
        pointer = self._at(self.shared.layout.offsets[field.name])
        if field.region is ir.Region.HOST:
            return self._let(
                f"load ptr, ptr {pointer}{self.shared.alias_tag(field, of_pointer=True)}"
            )
        return pointer

    def _pointer(self, address: ir.Address, type_: types.Type) -> str:
        field, position, item = address
        if field.region is ir.Region.ARENA:
            base = self._at(field.offset, self._at(self._use(position)[0]))
            position, size = item, field.width * len(kinds_of(type_))
        else:
            base, size = self._base(field), stride(field)
        if isinstance(position, ir.Const):
            return self._at(size * int(position.value or 0), base)
        return self._let(
            f"getelementptr inbounds [{size} x i8], ptr {base}, i64 {self._use(position)[0]}"
        )

    def _load(self, address: ir.Address, type_: types.Type) -> list[str]:
        field = address.field
        tag = "" if field.region is ir.Region.TABLE else self.shared.alias_tag(field)
        return self._load_words(
            self._pointer(address, type_), type_, field.width, tag, field.volatile
        )

    def _load_words(
        self, pointer: str, type_: types.Type, width: int, tag: str, volatile: bool = False
    ) -> list[str]:
        words = []
        for position, kind in enumerate(kinds_of(type_)):
            stored = "double" if kind == "double" else f"i{8 * width}"
            word = self._let(
                f"load {'volatile ' * volatile}{stored}, ptr {self._at(8 * position, pointer)}{tag}"
            )
            cast = "trunc" if kind == "i1" else "sext"
            words.append(word if stored == kind else self._let(f"{cast} {stored} {word} to {kind}"))
        return words

    def _store(self, address: ir.Address, type_: types.Type, words: list[str]) -> None:
        field = address.field
        self._store_words(
            self._pointer(address, type_), type_, words, field.width, self.shared.alias_tag(field)
        )

    def _store_words(
        self, pointer: str, type_: types.Type, words: list[str], width: int, tag: str
    ) -> None:
        for position, (kind, word) in enumerate(zip(kinds_of(type_), words, strict=True)):
            stored = "double" if kind == "double" else f"i{8 * width}"
            if stored != kind:
                word = self._let(f"{'zext' if kind == 'i1' else 'trunc'} {kind} {word} to {stored}")
            self.lines.append(f"store {stored} {word}, ptr {self._at(8 * position, pointer)}{tag}")

    # Instructions

    def _instruction(self, each: ir.Instruction) -> None:
        match each:
            case ir.Pack():
                self._define(each.result, [word for part in each.parts for word in self._use(part)])
            case ir.Part():
                self._define(
                    each.result,
                    self._use(each.whole)[each.start :][: len(kinds_of(each.result.type))],
                )
            case ir.Op():
                result, operands = self._new(), [self._use(operand)[0] for operand in each.operands]
                self.lines.append(each.primitive.llvm.format(*operands, r=result))
                if each.site:
                    self._check(f"{result}.ok", each.site, [])
                self._define(each.result, [result])
            case ir.Load():
                self._define(each.result, self._load(each.address, each.result.type))
            case ir.Store():
                self._store(each.address, each.value.type, self._use(each.value))
            case ir.AddressOf():
                self._define(each.result, [self._let(f"ptrtoint ptr {self._base(each.of)} to i64")])
            case ir.Check():
                self._check(
                    self._use(each.condition)[0], each.site, [self._use(v)[0] for v in each.values]
                )
            case ir.Call():
                self._call(each)
            case ir.Suspend():
                self._suspend(each)
            case ir.Retain() | ir.Release():
                self._count(each.value, "retain" if isinstance(each, ir.Retain) else "release")
            case ir.Jump():
                self.lines.append(f"br label %{self.labels[each.targets[0]]}")
            case ir.Branch():
                then, otherwise = (self.labels[target] for target in each.targets)
                self.lines.append(
                    f"br i1 {self._use(each.condition)[0]}, label %{then}, label %{otherwise}"
                )
            case ir.Return():
                words = [] if self.function.result == types.NULL else self._use(each.value)
                self._return(["0"] * self.function.can_stop + words)
            case _:
                self.lines += self._failure(None, [])

    def _count(self, register: ir.Register, action: str) -> None:
        function = self.shared.name(self.shared.module.support[action])
        for kind, word in zip(types.words_of(register.type), self._use(register), strict=True):
            if kind is types.STRING:
                self.lines.append(f"call fastcc void {function}(ptr %ws, i64 {word})")

    def _return(self, words: list[str]) -> None:
        kinds = self.shared.result_kinds(self.function)
        type_, result = _struct(kinds), words[0] if len(words) == 1 else "poison" if words else ""
        for position, (kind, word) in enumerate(
            zip(kinds, words, strict=True) if len(words) > 1 else ()
        ):
            result = self._let(f"insertvalue {type_} {result}, {kind} {word}, {position}")
        self.lines.append(f"ret {type_} {result}")

    def _failure(self, site: ir.Site | None, values: list[str]) -> list[str]:
        status = site.status if site else ir.Status.FAILED
        arguments = [int(status), self.shared.site(site), *values, 0, 0, 0][:5]
        return [
            f"call void @fail(ptr %ws, {', '.join(f'i64 {each}' for each in arguments)})",
            "br label %stop",
        ]

    def _check(self, holds: str, site: ir.Site, values: list[str]) -> None:
        label = self._new()[1:]
        self.lines += [
            f"br i1 {holds}, label %{label}.on, label %{label}.fail{_LIKELY}",
            f"{label}.on:",
        ]
        self.cold += [f"{label}.fail:", *self._failure(site, values)]

    def _call(self, call: ir.Call) -> None:
        label = self._new()[1:]
        arguments = [
            each for value in call.arguments for each in self._typed(value.type, self._use(value))
        ]
        self._invoke(call, arguments, label)
        if not call.function.can_stop or call.catches:
            return
        self.lines.append(f"{label}.on:")
        hot, self.lines = self.lines, self.cold
        self.lines.append(f"{label}.stopped:")
        if call.site:
            self.lines.append(f"call void @trace(ptr %ws, i64 {self.shared.site(call.site)})")
        if call in self.frames:
            is_waiting = self._let(f"icmp eq i64 {self._get('status')}, {int(ir.Status.WAITING)}")
            self.lines += [
                f"br i1 {is_waiting}, label %{label}.save, label %stop",
                f"{label}.save:",
            ]
            self._save_and_restore(call, label)
            zeros = [ir.Const(value.type) for value in call.arguments]
            self._invoke(
                call,
                [each for zero in zeros for each in self._typed(zero.type, self._use(zero))],
                label,
            )
        else:
            self.lines.append("br label %stop")
        self.lines = hot

    def _invoke(self, call: ir.Call, arguments: list[str], label: str) -> None:
        callee, shared = call.function, self.shared
        kinds, type_ = shared.result_kinds(callee), shared.result_type(callee)
        text = f"call fastcc {type_} {shared.name(callee)}({', '.join(['ptr %ws', *arguments])})"
        words = [self._let(text)] if kinds else []
        if not kinds:
            self.lines.append(text)
        elif len(kinds) > 1:
            words = [self._let(f"extractvalue {type_} {words[0]}, {i}") for i in range(len(kinds))]
        stopped = words.pop(0) if callee.can_stop else "0"
        self._define(
            call.result,
            [stopped] if call.catches else ["0"] if callee.result == types.NULL else words,
        )
        if callee.can_stop and not call.catches:
            went_on = self._let(f"xor i1 {stopped}, true")
            self.lines.append(
                f"br i1 {went_on}, label %{label}.on, label %{label}.stopped{_LIKELY}"
            )

    # Suspending

    def _suspend(self, suspend: ir.Suspend) -> None:
        label = self._new()[1:]
        self._set("status", str(int(ir.Status.WAITING)))
        self._set("framesTop", self._get("arenaTop"))
        self._save_and_restore(suspend, label)
        self._set("resuming", "0")

    def _save_and_restore(self, point: ir.Instruction, label: str) -> None:
        """Push the frame and stop. What follows runs on resuming, with the frame popped."""
        registers = [each for each in self.frames[point] if each is not point.result]
        type_ = types.Tuple((*(each.type for each in registers), types.INT))
        size, start = 8 * len(kinds_of(type_)), self._get("framesTop")
        end = self._let(f"add i64 {start}, {size}")
        fits = self._let(f"icmp sle i64 {end}, {self._get('capacity')}")
        self.lines += [f"br i1 {fits}, label %{label}.push, label %{label}.full", f"{label}.full:"]
        self._set("status", str(int(ir.Status.NEEDS_MEMORY)))
        self.lines += ["br label %stop", f"{label}.push:"]
        words = [word for each in registers for word in self._use(each)]
        self._store_words(self._at(start), type_, [*words, str(len(self.resumptions))], 8, "")
        self._set("framesTop", end)
        self.lines += ["br label %stop", f"{label}.resume:"]

        self.resumptions.append(f"{label}.resume")
        start = self._let(f"sub i64 {self._get('framesTop')}, {size}")
        self._set("framesTop", start)
        words = self._load_words(self._at(start), type_, 8, "")
        for each in registers:
            count = len(kinds_of(each.type))
            self._define(each, words[:count])
            words = words[count:]

    def _write_resume(self) -> None:
        """A frame ends in the number of the place where it stopped."""
        self.lines.append("resume:")
        [point] = self._load_words(self._at(-8, self._at(self._get("framesTop"))), types.INT, 8, "")
        cases = " ".join(
            f"i64 {number}, label %{label}" for number, label in enumerate(self.resumptions)
        )
        self.lines.append(f"switch i64 {point}, label %stop [{cases}]")
