"""The only module that talks to LLVM: it compiles text to an object file, and loads one."""

import ctypes
import itertools
import math
import sys
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from llvmlite import __version__ as llvmlite_version
from llvmlite import binding

from pcgsl.errors import Error

# LLVM's global context is not safe to share between threads.
_lock = threading.RLock()
_library_numbers = itertools.count()

Entry = Callable[[int], None]


class LinkError(Error):
    """An object file that cannot be loaded."""


@cache
def _host() -> tuple[str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    try:
        return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    except RuntimeError:
        return "", ""


def identity() -> str:
    """Everything about this machine on which an object file depends."""
    return " ".join((llvmlite_version, binding.get_process_triple(), *_host()))


def has_fast_pdep() -> bool:
    """The first two Zen generations have the instruction, but in slow microcode."""
    cpu, features = _host()
    return "+bmi2" in features.split(",") and cpu not in ("znver1", "znver2", "bdver4")


def _machine(level: int) -> Any:
    cpu, features = _host()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(cpu, features, opt=level, reloc="pic", codemodel="small")


def compile_object(text: str, optimize: bool) -> bytes:
    with _lock, binding.create_context() as context, _machine(2 if optimize else 0) as machine:
        module = binding.parse_assembly(text, context)
        try:
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            module.verify()
            if optimize:
                _optimize(module, machine)
            return bytes(machine.emit_object(module))
        finally:
            module.close()


def _optimize(module: Any, machine: Any) -> None:
    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    options.loop_interleaving = False
    builder = binding.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


@ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_double, ctypes.c_int64)  # type: ignore[untyped-decorator]
def _format_double(value: float, address: int) -> int:
    digits = repr(value).encode()
    ctypes.memmove(address, digits, len(digits))
    return len(digits)


_MATHS = (
    "fmod",
    "pow",
    "exp",
    "exp2",
    "exp10",
    "ldexp",
    "log",
    "sqrt",
    "floor",
    "ceil",
    "round",
    "trunc",
)


@cache
def symbols() -> dict[str, int]:
    """Everything outside itself that generated code may call."""
    if sys.platform == "win32":
        libraries = [ctypes.CDLL("ucrtbase"), ctypes.CDLL("ntdll")]
    else:
        libraries = [ctypes.CDLL(None), ctypes.CDLL(getattr(math, "__file__", None))]
    functions = {"pcgsl_format_double": _format_double}
    for name in ("memmove", "memcpy", "memset", "bzero", "__chkstk", *_MATHS):
        if library := next((each for each in libraries if hasattr(each, name)), None):
            functions[name] = getattr(library, name)
    return {name: ctypes.cast(each, ctypes.c_void_p).value or 0 for name, each in functions.items()}


@cache
def _jit() -> Any:
    return binding.create_lljit_compiler(_machine(0), suppress_errors=True)


class Library:
    """Loaded code. It is unloaded when this object goes, so whoever calls it must keep this."""

    def __init__(self, code: bytes, exports: Iterable[str]) -> None:
        names = list(exports)
        builder = binding.JITLibraryBuilder().add_object_img(code)
        for name, address in symbols().items():
            builder.import_symbol(name, address)
        for name in names:
            builder.export_symbol(f"pcgsl_{name}")
        with _lock:
            try:
                self._tracker = builder.link(_jit(), f"game{next(_library_numbers)}")
            except RuntimeError as error:
                raise LinkError(f"cannot load the compiled game: {error}") from None
        signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
        self.entries: dict[str, Entry] = {
            name: signature(self._tracker[f"pcgsl_{name}"]) for name in names
        }
