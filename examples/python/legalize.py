"""Legalizes SPIR-V modules for one target on a pool of threads, through ctypes."""

import argparse
import ctypes
import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

LEGALIZE = 1 << 2
FAILED = 2


class Bytes(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class Target(ctypes.Structure):
    _fields_ = tuple(
        (name, c_char_p) for name in ("extensions", "environment", "id", "description")
    )


class ReportHead(ctypes.Structure):
    """The first members of spirv_legal_report. This example reads the rest as JSON."""

    _fields_ = (("status", c_int), ("output", Bytes))


class SpirvLegalError(Exception):
    pass


# Each of these also takes a last argument for the error, and returns what the second one frees.
MAKERS: dict[str, tuple[list[Any], str]] = {
    "device_create": ([POINTER(Target), POINTER(Bytes), c_size_t], "device_destroy"),
    "options_create": ([c_void_p, c_uint32], "options_destroy"),
    "module_create": ([c_char_p, c_size_t, c_char_p, c_void_p], "module_destroy"),
    "run": ([c_void_p, c_void_p], "report_destroy"),
    "report_render": ([c_void_p, c_char_p], "free"),
}


class Library:
    def __init__(self, path: str) -> None:
        self.loaded = ctypes.CDLL(path)
        for maker, (parameters, destroyer) in MAKERS.items():
            self.function(maker).argtypes = [*parameters, POINTER(c_void_p)]
            self.function(maker).restype = c_void_p
            self.function(destroyer).argtypes = [c_void_p]
            self.function(destroyer).restype = None

    def function(self, name: str) -> Any:
        return getattr(self.loaded, f"spirv_legal_{name}")

    @contextmanager
    def make(self, maker: str, *arguments: object) -> Iterator[int]:
        error = c_void_p()
        made = self.function(maker)(*arguments, byref(error))
        if not made:
            message = ctypes.string_at(error).decode() if error else "out of memory"
            self.function("free")(error)
            raise SpirvLegalError(message)
        try:
            yield made
        finally:
            self.function(MAKERS[maker][1])(made)


def legalize(library: Library, options: int, path: Path) -> tuple[int, bytes, dict[str, Any]]:
    """Returns the status, the legal module or nothing, and the report."""
    data = path.read_bytes()
    try:
        with (
            library.make("module_create", data, len(data), os.fsencode(path), options) as module,
            library.make("run", module, options) as report,
            library.make("report_render", report, b"json") as text,
        ):
            head = ReportHead.from_address(report)
            output = ctypes.string_at(head.output.data, head.output.size)
            return head.status, output, json.loads(ctypes.string_at(text))["inputs"][0]
    except SpirvLegalError as error:
        raise SpirvLegalError(f"{path}: {error}") from None


def legalize_all(arguments: argparse.Namespace) -> int:
    library = Library(arguments.library)
    target = Target(id=arguments.target)
    text = arguments.target_file.read_bytes() if arguments.target_file else b""
    file = Bytes(ctypes.cast(c_char_p(text), c_void_p), len(text))
    worst = 0
    with (
        library.make("device_create", target, file, 1 if arguments.target_file else 0) as device,
        library.make("options_create", device, LEGALIZE) as options,
        ThreadPoolExecutor() as pool,
    ):
        results = pool.map(lambda path: legalize(library, options, path), arguments.modules)
        for path, (status, output, report) in zip(arguments.modules, results, strict=True):
            print(f"{path}: {report['status']}")
            for diagnostic in report["diagnostics"]:
                print(f"  {diagnostic['severity']}: {diagnostic['message']!a}")
            for lowering in report.get("lowerings", []):
                print(f"  applied {lowering['name']}")
            if output and arguments.suffix:
                Path(f"{path}{arguments.suffix}").write_bytes(output)
            worst = max(worst, status)
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", default="libspirv-legal.so.0")
    parser.add_argument("--target", type=os.fsencode, help="a target ID")
    parser.add_argument("--target-file", type=Path, help="a device file")
    parser.add_argument("--suffix", help="write each legal module to its path plus this")
    parser.add_argument("modules", nargs="+", type=Path)
    try:
        return legalize_all(parser.parse_args())
    except (SpirvLegalError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILED


if __name__ == "__main__":
    sys.exit(main())
