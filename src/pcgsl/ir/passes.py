"""Takes functions as analysis leaves them to a module that is ready for code generation."""

from pcgsl.ir import nodes as ir
from pcgsl.ir.calls import components, guard_recursion, mark_stops
from pcgsl.ir.ownership import count_references

SUPPORT = ("retain", "release", "descend", "ascend")


def finish(
    exports: dict[str, ir.Function], support: dict[str, ir.Function], fields: list[ir.Field]
) -> ir.Module:
    functions = []
    for group in components([*support.values(), *exports.values()]):
        guard_recursion(group, support["descend"], support["ascend"])
        mark_stops(group)
        functions += group
    for function in functions:
        count_references(function)
    return ir.Module(functions, exports, support, fields)
