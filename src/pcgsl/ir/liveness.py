"""Which registers hold a value that is still needed."""

from collections.abc import Callable, Iterator

from pcgsl.ir import nodes as ir

# Dicts, for their order: the same program must compile to the same code.
Registers = dict[ir.Register, None]


class Liveness:
    def __init__(self, function: ir.Function, matters: Callable[[ir.Register], bool]) -> None:
        self.matters = matters
        self.entering: dict[ir.Block, Registers] = {block: {} for block in function.blocks}
        summaries = {block: self._summarize(block) for block in function.blocks}
        changed = True
        while changed:
            changed = False
            for block in reversed(function.blocks):
                needed, defined = summaries[block]
                live = needed | {each: None for each in self.leaving(block) if each not in defined}
                changed |= len(live) != len(self.entering[block])
                self.entering[block] = live

    def _summarize(self, block: ir.Block) -> tuple[Registers, set[ir.Register | None]]:
        needed: Registers = {}
        defined: set[ir.Register | None] = set()
        for instruction in block:
            for register in instruction.registers():
                if register not in defined and self.matters(register):
                    needed[register] = None
            defined.add(instruction.result)
        return needed, defined

    def leaving(self, block: ir.Block) -> Registers:
        return {each: None for target in block.exit.targets for each in self.entering[target]}

    def backwards(self, block: ir.Block) -> Iterator[tuple[ir.Instruction, Registers]]:
        """Each instruction from the last, with what is live after it. The dict is reused."""
        live = self.leaving(block)
        for instruction in reversed(list(block)):
            yield instruction, live
            if instruction.result:
                live.pop(instruction.result, None)
            live.update((each, None) for each in instruction.registers() if self.matters(each))
