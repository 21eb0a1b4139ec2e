"""Makes each input when it is first asked for, and keeps it."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import containers
import devices
import modules
import shaders

SHADER_COUNT = 1000
FLEET_SIZE = 28
# In kernels/mixed.cl, with BFLOAT16 or UNDERDECLARED.
MIXED_KERNELS = 7


class Inputs:
    def __init__(self, folder: Path, plugin: Path, libclc: Path, real_fleet: Path | None) -> None:
        self.folder = folder
        self.plugin = plugin
        self.libclc = libclc
        self.real_fleet = real_fleet
        self.scratch = folder / "scratch"
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.out = self.scratch / "out"

    def made(self, name: str, write: Callable[[Path], object]) -> Path:
        """An interrupted run leaves nothing half made under the name."""
        path = self.folder / name
        if not path.exists():
            draft = self.folder / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            write(draft / name)
            (draft / name).rename(path)
            draft.rmdir()
        return path

    def file(self, name: str, make: Callable[[], bytes]) -> Path:
        return self.made(name, lambda path: path.write_bytes(make()))

    def shaders(self, count: int = SHADER_COUNT) -> Path:
        """Past the usual count, the shaders repeat."""
        if count == SHADER_COUNT:
            return self.made("shaders", lambda path: shaders.write(path, count))
        usual = sorted(self.shaders().iterdir())

        def copy(folder: Path) -> None:
            folder.mkdir()
            for number in range(count):
                shutil.copy(usual[number % len(usual)], folder / f"{number:05}.spv")

        return self.made(f"shaders-{count}", copy)

    def small_shader(self) -> Path:
        """A quarter of the shaders are smaller."""
        by_size = sorted(self.shaders().iterdir(), key=lambda path: (path.stat().st_size, path))
        return self.file("small.spv", by_size[len(by_size) // 4].read_bytes)

    def dump(self) -> Path:
        return self.file("dump.json", devices.dump_lavapipe)

    def fleet(self, count: int = FLEET_SIZE) -> Path:
        dump = self.dump()
        name = "fleet" if count == FLEET_SIZE else f"fleet-{count}"
        return self.made(name, lambda path: devices.write_fleet(path, dump, count))

    def profiles(self, count: int) -> Path:
        dump = self.dump()
        return self.file(f"profiles-{count}.json", lambda: devices.in_one_file(dump, count))

    def library(self, code_mb: int, data_mb: int) -> Path:
        inside = [self.small_shader()]
        return self.made(
            f"code-{code_mb}-data-{data_mb}.so",
            lambda path: containers.write_library(path, inside, code_mb * 10**6, data_mb * 10**6),
        )

    def shader_library(self, count: int) -> Path:
        inside = sorted(self.shaders(count).iterdir())
        return self.made(
            f"shaders-{count}.so", lambda path: containers.write_library(path, inside, 0, 0)
        )

    def softmax_ir(self) -> Path:
        return self.file("kernels-100.bc", lambda: modules.softmax_ir(100))

    def softmax(self) -> Path:
        return self.file(
            "softmax.spv", lambda: modules.compile_and_enlarge(modules.softmax_ir(20), 2_500_000)
        )

    def kernels_ir(self, count: int, flag: str = "-DBFLOAT16") -> Path:
        copies = count // MIXED_KERNELS
        return self.file(f"mixed{flag}-{count}.bc", lambda: modules.mixed_ir(copies, flag))

    def underdeclared_ir(self, count: int) -> Path:
        return self.kernels_ir(count, "-DUNDERDECLARED")

    def kernels(self, kilobytes: int, *flags: str) -> Path:
        return self.file(
            f"mixed{''.join(flags)}-{kilobytes}.spv",
            lambda: modules.compile_and_enlarge(modules.mixed_ir(1, *flags), 1000 * kilobytes),
        )

    def bfloat16_kernels(self, kilobytes: int) -> Path:
        return self.kernels(kilobytes, "-DBFLOAT16")

    def derived(self, source: Path, suffix: str, change: Callable[[bytes], bytes]) -> Path:
        return self.file(source.stem + suffix, lambda: change(source.read_bytes()))

    def underdeclared(self, kilobytes: int) -> Path:
        change = partial(modules.without_capability, capability=modules.FLOAT64)
        return self.derived(self.kernels(kilobytes), "-underdeclared.spv", change)

    def overdeclared(self, kilobytes: int) -> Path:
        change = partial(modules.with_capability, capability=modules.IMAGE_BASIC)
        return self.derived(self.kernels(kilobytes), "-overdeclared.spv", change)

    def assembly_of(self, module: Path) -> Path:
        return self.derived(module, ".spvasm", lambda binary: modules.disassemble(binary).encode())

    def assembly(self, kilobytes: int) -> Path:
        return self.assembly_of(self.kernels(kilobytes))

    def entry_points(self, count: int) -> Path:
        return self.file(f"entry-points-{count}.spv", lambda: modules.shared_call_graph(count))

    def diagnostics(self, count: int) -> Path:
        return self.file(f"diagnostics-{count}.spv", lambda: modules.many_diagnostics(count))
