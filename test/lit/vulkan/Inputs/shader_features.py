"""Small GLSL shaders, and Vulkan devices that lack chosen features."""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "Inputs"))

from commands import output, run

EXTENSIONS = [
    "scalar_block_layout",
    "buffer_reference",
    "shared_memory_block",
    "nonuniform_qualifier",
    "shader_explicit_arithmetic_types",
]


def compiled(source, stage="comp", environment="vulkan1.2"):
    header = "#version 460\n" + "".join(f"#extension GL_EXT_{e} : enable\n" for e in EXTENSIONS)
    with tempfile.NamedTemporaryFile() as binary:
        flags = [
            "--stdin",
            "--auto-map-bindings",
            "-S",
            stage,
            "--target-env",
            environment,
            "-o",
            binary.name,
        ]
        output("glslang", *flags, data=header + source)
        return binary.read()


def diagnostics(module, lacking, *flags):
    features = dict.fromkeys(lacking, "unsupported")
    device = {"name": "gpu", "api": "vulkan", "deviceFeatures": features}
    device |= dict.fromkeys(["otherCapabilities", "otherExtensions"], "supported")
    device["otherDeviceFeatures"] = "supported"
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"format": 2, "targets": [device]}, file)
        file.flush()
        report = run(
            "spirv-legal", "--format=json", "--target-file", file.name, *flags, data=module
        )
    return json.loads(report.stdout)["inputs"][0]["diagnostics"]


def rules(module, lacking, *flags):
    return {diagnostic["rule"] for diagnostic in diagnostics(module, lacking, *flags)}
