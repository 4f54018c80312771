"""Reading text however it was saved, and writing files that are never left half done."""

import codecs
import os
import threading
from pathlib import Path

from pcgsl.errors import DataError


def read_text(path: Path, limit: int) -> str:
    """The text of a file of at most `limit` bytes, with Unix line ends."""
    try:
        if path.exists() and not path.is_file():
            raise DataError(f"cannot read {path}: it is not an ordinary file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise DataError(f"cannot read {path}: it is larger than the limit of {limit:,} bytes")
    text = _decode(data).removesuffix("\x1a")
    if "\0" in text:
        raise DataError(f"cannot read {path}: it is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # Without a byte-order mark, UTF-16 shows as a zero in every other byte.
    for zeros, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) * 0.6:
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a reader or a kill never meets part of it."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}.tmp")
    try:
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror}") from None
