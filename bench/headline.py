"""What users do most, as whole processes beside a peer."""

import json
import shutil
from pathlib import Path

from inputs import Inputs
from modules import BFLOAT16
from races import Race, print_races
from timing import Job, Timer, tool

ENVIRONMENT = "vulkan1.3"


def validator(path: Path, exit_status: int = 0) -> Job:
    return Job(["spirv-val", "--target-env", ENVIRONMENT, path], exit_status)


def confirm_folders_are_read(inputs: Inputs) -> None:
    """A broken module among the shaders must fail both sides, which are silent otherwise."""
    folder = inputs.scratch / "broken"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(inputs.small_shader(), folder)
    (folder / "cut.spv").write_bytes(inputs.small_shader().read_bytes()[:-6])
    validator(folder, exit_status=1).output()
    tool(folder, exit_status=2).output()


def matrix_race(inputs: Inputs) -> Race:
    """Some device must refuse some shader."""
    shaders, fleet = inputs.shaders(), inputs.real_fleet or inputs.fleet()
    ours = tool("--matrix", "--target-file", fleet, shaders, exit_status=1)
    report = json.loads(Job([*ours.command, "--format=json"], ours.exit_status).output())
    verdicts = [cell["verdict"] for row in report["inputs"] for cell in row["cells"]]
    devices, count = len(report["targets"]), len(list(shaders.iterdir()))
    if len(verdicts) != devices * count:
        raise RuntimeError(f"--matrix gave {len(verdicts)} verdicts, not {devices * count}")
    illegal = verdicts.count("illegal") / len(verdicts)
    work = f"Those on {devices} GPUs' exports, `--matrix` ({illegal:.0%} illegal)"
    return Race(work, ours, validator(shaders), at_least=3)


def shader_races(inputs: Inputs) -> list[Race]:
    confirm_folders_are_read(inputs)
    small, shaders, dump = inputs.small_shader(), inputs.shaders(), f"--target-file={inputs.dump()}"
    environment = f"--target-env={ENVIRONMENT}"
    return [
        Race("One small shader, `--target-env`", tool(environment, small), validator(small), 1.7),
        Race("One small shader, a vulkaninfo dump", tool(dump, small), validator(small), 1.2),
        Race("1,000 shaders, a dump", tool(dump, shaders), validator(shaders), 15),
        matrix_race(inputs),
    ]


def library_races(inputs: Inputs) -> list[Race]:
    return [
        Race(f"A 150 MB library with one module, {kind}", tool(path), Job(["cksum", path]), 0, 2)
        for kind, path in [
            ("two thirds code", inputs.library(100, 50)),
            ("all data", inputs.library(0, 150)),
        ]
    ]


def libclc_races(inputs: Inputs) -> list[Race]:
    libclc, out = inputs.libclc, inputs.out
    trim = Job(["spirv-opt", "--skip-validation", "--trim-capabilities", libclc, "-o", out])
    return [
        Race("libclc's module, check", tool(libclc), Job(["spirv-val", libclc]), at_least=100),
        Race("libclc's module, `--fix`", tool("--fix", libclc, "-o", out), trim, at_least=25),
    ]


def plugin_races(inputs: Inputs) -> list[Race]:
    races = []
    for kind, file_type in [("objects", "obj"), ("text", "asm")]:
        source = inputs.softmax_ir()
        llc = Job(["llc", BFLOAT16, f"-filetype={file_type}", source, "-o", inputs.out])
        ours = Job([*llc.command, f"--load-pass-plugin={inputs.plugin}"])
        races.append(Race(f"The plugin, {kind}", ours, llc, at_most=1.05))
    return races


def bench(inputs: Inputs, timer: Timer) -> None:
    kinds = [shader_races, library_races, libclc_races, plugin_races]
    print_races([race for kind in kinds for race in kind(inputs)], timer)
