"""A simulation's totals so far, in a file from which it can go on."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pcgsl.engine.session import Session
from pcgsl.errors import DataError
from pcgsl.files import read_text, write_atomically
from pcgsl.lab.goals import Goal
from pcgsl.lab.statistics import Sums
from pcgsl.lab.totals import Extreme, Totals
from pcgsl.outline.constants import spell
from pcgsl.version import __version__

FORMAT = "pcgsl checkpoint"
# Raise it when the rows, the bins or the chunks change.
VERSION = 1
SAVE_SECONDS = 2.0
_MAX_BYTES = 1 << 30
_PRELUDE = "<library>/prelude.pcgsl"  # It goes with the version of PCGSL.


def identity(session: Session, goal: Goal, first: int) -> dict[str, str]:
    """All that decides the figures, under the names by which a difference is reported."""
    machine, dealing = session.machine, session.dealing
    (_, rules), *others = machine.outline.sources.texts.items()
    described: dict[str, object] = {"the version of PCGSL": __version__}
    described["the text of the rules"] = _fingerprint(rules)
    for name, text in others:
        if name != _PRELUDE:
            # By name alone, so that a folder can move. Namesakes are strung together.
            key = f"the text of {Path(name).name}"
            described[key] = f"{described.get(key, '')}{_fingerprint(text)}"
    for name, value in machine.outline.values.items():
        described[f"the parameter {name}"] = spell(value)
    for seat, agent in enumerate(machine.agents):
        described[f"seat {seat}"] = agent
        if agent.bot is not None and agent.file:
            code = read_text(Path(agent.file), _MAX_BYTES)
            described[f"the text of {agent.file}"] = _fingerprint(code)
    described |= {
        "the seed": dealing.seed,
        "the stack": " ".join(str(machine.wire.cards[each]) for each in dealing.stack) or None,
        "the limit on passes": machine.limits.passes,
        "the limit on steps": machine.limits.steps,
        "the first game": first,
        "the number of games": goal.games,
        "the precision": goal.precision,
        "the measure": goal.measure,
    }
    return {name: str(value) for name, value in described.items() if value is not None}


def stored_seed(path: Path) -> int | None:
    """So that a run whose seed was picked for it resumes with the same command."""
    return int(_read(path)["identity"]["the seed"]) if _exists(path) else None


class Checkpoint:
    def __init__(self, path: Path, described: dict[str, str]) -> None:
        self._path, self._identity = path, described
        self._saved_at = 0.0

    def open(self) -> tuple[Totals, float]:
        """The totals and the seconds so far. Saving them at once shows that saving works."""
        totals, seconds = self._load() if _exists(self._path) else (Totals(), 0.0)
        self.save(totals, seconds)
        return totals, seconds

    def save_if_due(self, totals: Totals, seconds: float) -> None:
        if seconds - self._saved_at >= SAVE_SECONDS:
            self.save(totals, seconds)

    def save(self, totals: Totals, seconds: float) -> None:
        rows = [[name, sums.columns, list(sums.bins.items())] for name, sums in totals.rows.items()]
        content = {
            "format": FORMAT,
            "version": VERSION,
            "identity": self._identity,
            "seconds": seconds,
            "totals": vars(totals) | {"rows": rows},
        }
        content["checksum"] = _fingerprint(json.dumps(content))
        write_atomically(self._path, json.dumps(content).encode() + b"\n")
        self._saved_at = seconds

    def _load(self) -> tuple[Totals, float]:
        content = _read(self._path)
        if differences := list(_differences(content["identity"], self._identity)):
            heading = f"{self._path} is the checkpoint of another simulation"
            hint = "hint: repeat that one's settings, or name another file"
            raise DataError("\n  ".join([heading, *differences, hint]))
        try:
            stored = content["totals"]
            stored["rows"] = {
                tuple(name): Sums(columns, dict(bins)) for name, columns, bins in stored["rows"]
            }
            for name in ("longest", "shortest"):
                stored[name] = stored[name] and Extreme(*stored[name])
            return Totals(**stored), float(content["seconds"])
        except (KeyError, TypeError, ValueError):
            raise DataError(f"the checkpoint {self._path} is damaged") from None


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path, _MAX_BYTES))
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise DataError(f"{path} is not a checkpoint, or not a whole one; it was left as it is")
    if content.get("version") != VERSION:
        raise DataError(
            f"the checkpoint {path} is in version {content.get('version')} of the format, "
            f"and this PCGSL reads version {VERSION}"
        )
    if content.pop("checksum", None) != _fingerprint(json.dumps(content)):
        raise DataError(f"the checkpoint {path} is damaged")
    return content


def _differences(then: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for name in then | now:
        before, after = (each.get(name, "not given") for each in (then, now))
        if before != after and name.startswith("the text of"):
            yield f"{name} has changed"
        elif before != after:
            yield f"{name} was {before}, and is now {after}"


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
