import io
from typing import NamedTuple

import pytest

from pcgsl.cli.main import run_command


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def pcgsl(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return Ran(run_command([str(each) for each in arguments]), *capsys.readouterr())

    return run
