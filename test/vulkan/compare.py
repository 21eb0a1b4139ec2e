"""Checks that spirv-legal and Khronos's validation layer agree on every shader in shaders.txt, on
lavapipe with each feature off in turn. spirv-legal knows lavapipe only by the probe's file."""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import shaders
from shaders import ALL_ON, Verdicts

# What no device has without a feature, and so goes off with it.
DEPENDENTS = {
    "VK_KHR_shader_maximal_reconvergence": ["VK_KHR_shader_quad_control"],
    "multiview": ["multiviewGeometryShader", "multiviewTessellationShader"],
    "shaderDrawParameters": ["VK_KHR_shader_draw_parameters"],
    "shaderImageFloat32AtomicAdd": ["sparseImageFloat32AtomicAdd"],
    "shaderImageFloat32Atomics": ["sparseImageFloat32Atomics"],
    "shaderImageInt64Atomics": ["sparseImageInt64Atomics"],
    "shaderOutputLayer": ["VK_EXT_shader_viewport_index_layer"],
    "shaderOutputViewportIndex": ["VK_EXT_shader_viewport_index_layer"],
    "storageBuffer16BitAccess": ["uniformAndStorageBuffer16BitAccess"],
    "storageBuffer8BitAccess": ["uniformAndStorageBuffer8BitAccess"],
    "variablePointersStorageBuffer": ["variablePointers"],
}


def turned_off(switch: str) -> list[str]:
    """A switch is a feature, or several joined by commas where any of them would do."""
    features = [] if switch == ALL_ON else switch.split(",")
    return features + [other for feature in features for other in DEPENDENTS.get(feature, [])]


def output_of(command: list[str | Path], **options) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


class Judges:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.programs: Path = arguments.programs
        self.shaders = shaders.load(str(arguments.judges / "bin/glslang"), arguments.scratch)
        drivers = {
            "VK_DRIVER_FILES": arguments.driver,
            "LD_LIBRARY_PATH": str(arguments.judges / "lib"),
        }
        description = output_of(
            [self.programs / "spirv-legal-probe", "--api=vulkan"], env=os.environ | drivers
        )
        (device,) = json.loads(description)["targets"]
        self.device_name = device["name"]
        self.target_file = arguments.scratch / "lavapipe.json"
        self.target_file.write_text(description)

    def layer(self, switches: list[str]) -> dict[str, list[list[str]]]:
        """For each switch, for each shader, the VUIDs that it breaks."""
        request = {
            "pipelines": [shader.modules for shader in self.shaders],
            "devices": [turned_off(switch) for switch in switches],
        }
        answer = output_of([self.programs / "vulkan-judge"], input=json.dumps(request))
        return dict(zip(switches, json.loads(answer), strict=True))

    def tool(self, switch: str) -> list[list[dict]]:
        """For each shader, its diagnostics."""
        modules = sorted({module for shader in self.shaders for module in shader.modules})
        target = self.device_name + "".join(f":{name}-" for name in turned_off(switch))
        command = [
            self.programs / "spirv-legal",
            "--format=json",
            "--jobs=1",
            f"--target-file={self.target_file}",
            f"--target={target}",
            *modules,
        ]
        run = subprocess.run(command, check=False, text=True, stdout=subprocess.PIPE)
        if run.returncode not in (0, 1):
            sys.exit(f"spirv-legal exited with {run.returncode} for {target}: {run.stdout}")
        found = {each["name"]: each["diagnostics"] for each in json.loads(run.stdout)["inputs"]}
        return [
            [each for module in shader.modules for each in found[module]] for shader in self.shaders
        ]


def fault(expected: Verdicts | None, found: Verdicts) -> str | None:
    """Where the table expects nothing, the two need only agree."""
    if expected is None:
        return None if found.layer_refuses == found.we_refuse else "the verdicts differ"
    return None if found == expected else f"expected {expected}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bin folder")
    parser.add_argument("judges", type=Path, help="the prefix of glslang and the Vulkan loader")
    parser.add_argument("driver", help="lavapipe's manifest")
    parser.add_argument("scratch", type=Path, help="keeps the compiled shaders between runs")
    arguments = parser.parse_args()
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    judges = Judges(arguments)
    switches = sorted({switch for shader in judges.shaders for switch in shader.expected})

    jobs = os.cpu_count() or 1
    with ThreadPoolExecutor(jobs) as pool:
        shares = pool.map(judges.layer, [switches[first::jobs] for first in range(jobs)])
        ours = pool.map(judges.tool, switches)
        theirs = {switch: verdicts for share in shares for switch, verdicts in share.items()}

    tally: Counter[Verdicts] = Counter()
    faults = 0
    for switch, reports in zip(switches, ours, strict=True):
        for shader, vuids, report in zip(judges.shaders, theirs[switch], reports, strict=True):
            errors = [each["message"] for each in report if each["severity"] == "error"]
            found = Verdicts(bool(vuids), bool(errors))
            tally[found] += 1
            if problem := fault(shader.expected.get(switch), found):
                faults += 1
                print(f"{shader.place}: with {switch} off, {problem}. Layer: {vuids}. We: {errors}")
    passes, refusals = tally[Verdicts(False, False)], tally[Verdicts(True, True)]
    print(
        f"{len(judges.shaders)} shaders on {len(switches)} devices: {tally.total()} comparisons, "
        f"{passes + refusals} agreements ({refusals} of them refusals), {faults} faults"
    )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
