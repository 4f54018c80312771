"""What only a process of its own can show: signals, pipes and encodings."""

import json
import os
import select
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support import COMMAND

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@contextmanager
def started(*arguments, stderr=subprocess.PIPE):
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def interrupt(process):
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130


def test_ctrl_c_at_a_prompt():
    with started("run", "hearts", "--seed", "1") as process:
        assert "player0" in process.stderr.readline()
        interrupt(process)
        assert "Traceback" not in process.stderr.read()


@pytest.mark.parametrize("command", ["run", "simulate"])
def test_ctrl_c_in_an_endless_loop(write, command):
    path = write("Start { while (random(1_000_000_000_000_000) > 0) {} }")
    with started(command, path, "--max-steps", "1e15") as run:
        assert run.stderr.readline().startswith("seed: ")
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.5)
        interrupt(run)


def test_ctrl_c_reports_the_games_so_far():
    screen, terminal = os.openpty()
    with started("simulate", "war", "-n", "1e12", "--json", stderr=terminal) as process:
        shown = b""
        while shown.count(b" of 1,000,000,000,000 games") < 4:
            assert select.select([screen], [], [], 60)[0], shown
            shown += os.read(screen, 4096)
        interrupt(process)
        assert 0 < json.load(process.stdout)["games"] < 10**12
    os.close(screen)
    os.close(terminal)


def test_a_closed_pipe_ends_it_quietly(write):
    with started("run", write("Start { foreach (i in 1..99_999) i >> }"), "--seed", "1") as process:
        assert process.stdout.readline() == "1\n"
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (141, "")


def test_an_ascii_terminal(write):
    done = subprocess.run(
        [*COMMAND, "run", write('Start { var name << (string); name + "♠" >> }')],
        input=b"caf\xe9\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert done.stdout == b"caf??\n"
