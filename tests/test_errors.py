"""Compares the whole message for each wrong program under errors/ with the text beside it.

After changing a message, run with PCGSL_UPDATE=1 and read the difference.
"""

import os
from pathlib import Path

import pytest

import pcgsl

from .markers import markers

ROOT = Path(__file__).parent / "errors"


@pytest.mark.parametrize("path", sorted(ROOT.glob("*.pcgsl")), ids=lambda path: path.stem)
def test_diagnostics(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    try:
        diagnostics = pcgsl.load(path.name).check()
    except pcgsl.CompileError as error:
        diagnostics = error.diagnostics
    text, snapshot = "\n\n".join(map(str, diagnostics)) + "\n", path.with_suffix(".txt")
    if os.environ.get("PCGSL_UPDATE"):
        snapshot.write_text(text, "utf-8")

    for level in ("error", "warning"):
        lines = {each.span.line for each in diagnostics if each.level == level}
        assert lines == {each.line for each in markers(path, level)}, text
    assert text == snapshot.read_text("utf-8")
