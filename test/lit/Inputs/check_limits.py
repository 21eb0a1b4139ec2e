"""Checks cases of the form `CASE name: stage`, then `NEEDS limit amount vuid` lines, then a shader.

The stage is glslang's name for it, or `asm`. A device with exactly these limits must take the
shader, and one that falls short of any by 1 must refuse it by that limit's name and VUID.
`WARNS limit amount rule` is the same, for a warning. `GIVEN limit amount` only sets a limit, and
`FLAGS ...` adds options.
"""

import json
import pathlib
import re
import sys

from commands import output, run

COMPUTE_LIMITS = {
    "maxComputeWorkGroupInvocations": "workGroupSize",
    "maxComputeWorkGroupSize[0]": "workGroupSizeX",
    "maxComputeWorkGroupSize[1]": "workGroupSizeY",
    "maxComputeWorkGroupSize[2]": "workGroupSizeZ",
    "maxComputeSharedMemorySize": "workGroupMemory",
}


def verdicts(module, limits, flags):
    device = {
        "name": "gpu",
        "api": "vulkan",
        "limits": {COMPUTE_LIMITS[name]: limits[name] for name in limits if name in COMPUTE_LIMITS},
        "deviceLimits": {name: limits[name] for name in limits if name not in COMPUTE_LIMITS},
    }
    file = module.with_suffix(".json")
    file.write_text(json.dumps({"format": 2, "targets": [device]}))
    report = run("spirv-legal", "--format=json", f"--target-file={file}", *flags, module).stdout
    diagnostics = json.loads(report)["inputs"][0]["diagnostics"]
    return [one for one in diagnostics if one["rule"] in ("target-limit", "dynamic-size")]


def check(stage, text, module):
    directive = re.compile(r"^(NEEDS|WARNS|GIVEN|FLAGS) (.*)\n", re.MULTILINE)
    lines = [(kind, *rest.split()) for kind, rest in directive.findall(text)]
    source = directive.sub("", text)
    if stage == "asm":
        output("spirv-as", "-", "-o", module, data=source)
    else:
        options = ["--stdin", "-S", stage, "--target-env", "vulkan1.2", "-o", module]
        output("glslang", *options, data="#version 460\n" + source)
    flags = [flag for kind, *rest in lines if kind == "FLAGS" for flag in rest]
    limits = {rest[0]: int(rest[1]) for kind, *rest in lines if kind != "FLAGS"}
    found = verdicts(module, limits, flags)
    assert not found, found
    for kind, limit, amount, mark in (line for line in lines if line[0] in ("NEEDS", "WARNS")):
        short = int(amount) + (1 if limit.startswith("min") else -1)
        found = verdicts(module, limits | {limit: short}, flags)
        assert found, f"{limit} of {short} gives no diagnostic"
        for one in found:
            assert one["severity"] == ("error" if kind == "NEEDS" else "warning"), one
            assert f"({limit}, VUID-" in one["message"], one
        assert any(mark == one["rule"] or f"-{mark})" in one["message"] for one in found), found


failures = []
cases = re.split(r"^CASE (\S+): (\w+)\n", pathlib.Path(sys.argv[1]).read_text(), flags=re.MULTILINE)
assert len(cases) > 1, "no cases"
for name, stage, text in zip(cases[1::3], cases[2::3], cases[3::3], strict=True):
    try:
        check(stage, text, pathlib.Path(sys.argv[2] + ".spv"))
    except AssertionError as failure:
        failures.append(f"{name}: {failure}")
sys.exit("\n".join(failures) or 0)
