"""The table of features: what each runs, on which inputs, and through which interfaces."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs
from modules import BFLOAT16

TOOL = ("tool",)
CPP = (*TOOL, "C++")
ALL = (*CPP, "C")
PLUGIN = ("plugin",)


@dataclass(frozen=True)
class Scale:
    """Inputs that grow in one way. Each feature also runs on ten times the large one."""

    unit: str
    small: int
    large: int
    make: Callable[[Inputs, int], Path]

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.small, self.large, 10 * self.large


@dataclass(frozen=True)
class Feature:
    """In `arguments`, {} is the growing input. scaling.py fills in the other braces."""

    name: str
    arguments: str
    scale: Scale
    interfaces: tuple[str, ...] = ALL
    exit_status: int = 0


KERNELS = Scale("KB", 18, 1000, Inputs.kernels)
UNDERDECLARED = Scale("KB", 18, 1000, Inputs.underdeclared)
OVERDECLARED = Scale("KB", 18, 1000, Inputs.overdeclared)
BFLOAT16_KERNELS = Scale("KB", 18, 1000, Inputs.bfloat16_kernels)
FEW_KERNELS = Scale("KB", 18, 100, Inputs.kernels)
ASSEMBLY = Scale("KB once assembled", 18, 1000, Inputs.assembly)
LIBRARY = Scale("MB of data", 1, 15, lambda inputs, size: inputs.library(0, size))
SHADERS = Scale("modules", 10, 1000, Inputs.shaders)
FEW_SHADERS = Scale("modules", 10, 100, Inputs.shaders)
EMBEDDED = Scale("modules", 10, 1000, Inputs.shader_library)
FLEET = Scale("devices", 4, 28, Inputs.fleet)
PROFILES = Scale("devices", 1, 5, Inputs.profiles)
ENTRY_POINTS = Scale("entry points", 10, 3000, Inputs.entry_points)
DIAGNOSTICS = Scale("diagnostics", 10, 10_000, Inputs.diagnostics)
IR = Scale("kernels", 7, 28, Inputs.kernels_ir)
UNDERDECLARED_IR = Scale("kernels", 7, 28, Inputs.underdeclared_ir)

BY_SIZE = [
    Feature("Check", "{}", KERNELS),
    Feature("Check with a target", "--target=bmg {}", KERNELS),
    Feature("Check with errors, JSON", "--target=dg2 --format=json {}", KERNELS, exit_status=1),
    Feature("`--fix`", "--fix {} --output={out}", UNDERDECLARED),
    Feature("`--trim`", "--trim {} --output={out}", OVERDECLARED),
    Feature("`--legalize`", "--legalize --spirv-ext= {} --output={out}", BFLOAT16_KERNELS),
    Feature("`--print-requirements`", "--print-requirements {}", KERNELS),
    Feature("`--validate`", "--validate {}", FEW_KERNELS),
    Feature("Assembly input", "{}", ASSEMBLY),
    Feature("Container", "{}", LIBRARY, TOOL),
]

BY_MODULES = [
    Feature("Check", "{}", SHADERS),
    Feature("Check with a dump", "--target-file={dump} {}", SHADERS),
    Feature("Errors, JSON", "--target-file={old_gpu} --format=json {}", SHADERS, exit_status=1),
    Feature("Errors, SARIF", "--target-file={old_gpu} --format=sarif {}", SHADERS, exit_status=1),
    Feature("`--print-requirements`", "--print-requirements --target-file={dump} {}", SHADERS),
    Feature("`--validate`", "--validate {}", FEW_SHADERS),
    Feature("`--matrix`, 4 devices", "--matrix --target-file={four_gpus} {}", SHADERS, CPP, 1),
    Feature("`--write-baseline`", "--write-baseline=- {}", SHADERS, CPP),
    Feature("`--select`", "--select --target-file={dump} {each}", FEW_SHADERS, CPP),
    Feature("Container", "{}", EMBEDDED, TOOL),
    Feature("`--extract`", "--extract={folder} {}", EMBEDDED, TOOL),
]

BY_DEVICES = [
    Feature("Loading a device file", "--target-file={} --target=gpu-0 --print-target", PROFILES),
    Feature("`--matrix`, 100 shaders", "--matrix --target-file={} {hundred}", FLEET, CPP, 1),
]

BY_ENTRY_POINTS = [
    Feature("Check with errors", "--target=dg2 {}", ENTRY_POINTS, exit_status=1),
    Feature("Errors, JSON", "--target=dg2 --format=json {}", ENTRY_POINTS, exit_status=1),
    Feature("`--print-requirements`", "--print-requirements {}", ENTRY_POINTS),
    Feature("`--entry-point`", "--entry-point=k0 {} --output={out}", ENTRY_POINTS),
    Feature(
        "`--drop-unsupported`", "--drop-unsupported --target=dg2 {} --output={out}", ENTRY_POINTS
    ),
]

BY_DIAGNOSTICS = [
    Feature("Text", "{}", DIAGNOSTICS),
    Feature("JSON", "--format=json {}", DIAGNOSTICS),
    Feature("SARIF", "--format=sarif {}", DIAGNOSTICS),
]

CHECK_ONLY = f"{BFLOAT16} --spirv-legal-check-only -filetype=obj {{}}"
IN_LLC = [
    Feature("No plugin", f"{BFLOAT16} -filetype=obj {{}}", IR, ("llc",)),
    Feature("Check", CHECK_ONLY, IR, PLUGIN),
    Feature("Check with a target", f"--spirv-legal-target=cri {CHECK_ONLY}", IR, PLUGIN),
    Feature("Check with errors", CHECK_ONLY, UNDERDECLARED_IR, PLUGIN, exit_status=1),
    Feature("Fix, objects", f"{BFLOAT16} -filetype=obj {{}}", UNDERDECLARED_IR, PLUGIN),
    Feature("Fix, text", f"{BFLOAT16} -filetype=asm {{}}", UNDERDECLARED_IR, PLUGIN),
    Feature("Legalize", "--spirv-legal-legalize -filetype=obj {}", IR, PLUGIN),
]
