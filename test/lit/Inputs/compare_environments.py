"""Every environment that spirv-val names must allow the same versions and core capabilities."""

import json
import re
import struct
import sys
from pathlib import Path

from commands import output, validator_complaint

# The modules are stubs, so spirv-val says one of these once it has accepted their capabilities.
PAST_THE_CAPABILITIES = "No OpEntryPoint instruction|of MemoryModel requires"


def complaint(environment, minor, capability):
    # ImageBasic brings several capabilities with it in OpenCL.
    declared = [13, capability] if "opencl" in environment else [capability]
    words = [0x07230203, 0x10000 | minor << 8, 0, 1, 0]
    words += [word for one in declared for word in (0x20011, one)] + [0x3000E, 0, 1]
    module = struct.pack(f"<{len(words)}I", *words)
    return validator_complaint(module, "--target-env", environment)


grammar = json.loads((Path(sys.argv[1]) / "spirv.core.grammar.json").read_text())
capabilities = next(k for k in grammar["operand_kinds"] if k["kind"] == "Capability")["enumerants"]
usage = output("spirv-val", "-h").decode()
names = re.findall(r"[\w.]+", re.search(r"\{(vulkan.*?)\}", usage, re.S)[1])
assert len(names) > 20
differences = []
for name in names:
    printed = output("spirv-legal", "--print-target", "--format=json", "--target-env", name)
    target = json.loads(printed)["targets"][0]
    minor = int(target["limits"]["spirvVersion"][2])
    base = 6 if "opencl" in name else 1  # Kernel or Shader.
    assert re.search(PAST_THE_CAPABILITIES, complaint(name, minor, base)), name
    assert minor == 6 or "binary version" in complaint(name, minor + 1, base), name
    for entry in capabilities if re.fullmatch(r"vulkan...|opencl.*", name) else []:
        if entry["version"] > f"1.{minor}" or "extensions" in entry:
            continue
        ours = target["capabilities"].get(entry["enumerant"], target["otherCapabilities"])
        expected = (
            PAST_THE_CAPABILITIES if ours == "supported" else r"Capability \w+ is not allowed"
        )
        found = complaint(name, minor, entry["value"])
        if not re.search(expected, found):
            differences.append(f"{name}: {entry['enumerant']} is {ours}; spirv-val says: {found}")
sys.exit("\n".join(differences) or 0)
