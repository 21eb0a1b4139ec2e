"""Makes each input when it is first asked for, and keeps it."""

import shutil
from collections.abc import Callable
from pathlib import Path

import containers
import devices
import modules
import shaders

SHADER_COUNT = 1000
FLEET_SIZE = 28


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

    def shaders(self) -> Path:
        return self.made("shaders", lambda path: shaders.write(path, SHADER_COUNT))

    def small_shader(self) -> Path:
        """A quarter of the shaders are smaller."""
        by_size = sorted(self.shaders().iterdir(), key=lambda path: (path.stat().st_size, path))
        return self.file("small.spv", by_size[len(by_size) // 4].read_bytes)

    def dump(self) -> Path:
        return self.file("dump.json", devices.dump_lavapipe)

    def fleet(self) -> Path:
        dump = self.dump()
        return self.real_fleet or self.made(
            "fleet", lambda path: devices.write_fleet(path, dump, FLEET_SIZE)
        )

    def library(self, code_mb: int, data_mb: int) -> Path:
        inside = [self.small_shader()]
        return self.made(
            f"code-{code_mb}-data-{data_mb}.so",
            lambda path: containers.write_library(path, inside, code_mb * 10**6, data_mb * 10**6),
        )

    def kernels_ir(self, count: int) -> Path:
        return self.file(f"kernels-{count}.bc", lambda: modules.kernels_ir(count))
