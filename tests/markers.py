"""Reads the expectations that test programs carry in their comments."""

import re
from typing import NamedTuple

_MARKER = re.compile(r"// (expect|input|warning|error|fails|seats|winners)(?:$|: ?(.*))")


class Marker(NamedTuple):
    kind: str
    text: str
    line: int


def markers(path, kind):
    lines = enumerate(path.read_text("utf-8").split("\n"), start=1)
    found = ((_MARKER.search(line), number) for number, line in lines)
    return [Marker(kind, at[2] or "", number) for at, number in found if at and at[1] == kind]
