"""Expands the few lines of a test case into a whole module.

A case starts with `CASE name: kind version [model] => expectation`. Its lines go to the sections
that they belong in. Ids that spell a type or a value are declared on demand: %u32, %v4f16, %bf16,
%u32_3 (a constant), %null_v2f32, %any_f32 (OpUndef) and %ptr_Function_f32.
"""

import re
from pathlib import Path
from typing import NamedTuple

SCALARS = {
    "void": "OpTypeVoid",
    "bool": "OpTypeBool",
    "bf16": "OpTypeFloat 16 BFloat16KHR",
    "e4m3": "OpTypeFloat 8 Float8E4M3EXT",
    "e2m1": "OpTypeFloat 4 Float4E2M1INTEL",
}
MODES = {"GLCompute": "LocalSize 1 1 1", "Fragment": "OriginUpperLeft"}
FLAGS = {"library", "list-all", "buffer-addresses", "vulkan-model"}


class Case(NamedTuple):
    name: str
    options: list
    expectation: str
    lines: list
    complaint: str = ""

    @property
    def version(self):
        return self.options[1]


def read_cases(path):
    cases = []
    for line in Path(path).read_text().splitlines():
        if match := re.fullmatch(r"CASE (\S+): (.*?) => (.*)", line):
            cases.append(Case(match[1], match[2].split(), match[3], []))
        elif match := re.fullmatch(r"BEYOND-VAL (\S.*)", line):
            cases[-1] = cases[-1]._replace(complaint=match[1])
        elif line.startswith(("CASE", "BEYOND-VAL")):
            raise ValueError(f"malformed line: {line}")
        elif cases and line and not line.startswith(";"):
            cases[-1].lines.append(line)
    return cases


def definition_of(name):
    rules = [
        (r"u(\d+)", r"OpTypeInt \1 0"),
        (r"i(\d+)", r"OpTypeInt \1 1"),
        (r"f(\d+)", r"OpTypeFloat \1"),
        (r"v(\d+)([a-z]\w+)", r"OpTypeVector %\2 \1"),
        (r"ptr_([A-Za-z]+)_(\w+)", r"OpTypePointer \1 %\2"),
        (r"null_(\w+)", r"OpConstantNull %\1"),
        (r"any_(\w+)", r"OpUndef %\1"),
        (r"(b?[uif]\d+)_(\d+)", r"OpConstant %\1 \2"),
    ]
    for pattern, template in rules:
        if match := re.fullmatch(pattern, name):
            return match.expand(template)
    return SCALARS.get(name)


def section_of(line):
    if "OpExtInstImport" in line:
        return "imports"
    if line.startswith(("OpCapability", "OpExtension")):
        return "declarations"
    if line.startswith(("OpExecutionMode", "OpSamplerImageAddressingModeNV")):
        return "modes"
    if re.match(r"Op(Member)?Decorate", line):
        return "annotations"
    is_global_variable = re.search(r"Op(Untyped)?Variable(KHR)? \S+ (?!Function)", line)
    if re.search(r"Op(Type|Constant|SpecConstant)", line) or is_global_variable:
        return "globals"
    return "variables" if "OpVariable" in line else "body"


def expand(case):
    kind, version, *rest = case.options
    assert kind in ("kernel", "shader"), f"unknown kind: {kind}"
    assert all(o in FLAGS or o[0].isupper() for o in rest), f"unknown option among {rest}"
    is_kernel = kind == "kernel"
    model = "Kernel" if is_kernel else next((o for o in rest if o[0].isupper()), "GLCompute")
    names = ["declarations", "imports", "modes", "annotations", "globals", "variables", "body"]
    sections = {name: [] for name in [*names, "functions"]}
    declared = set()

    def declare_used(line):
        for name in re.findall(r"%(\w+)", line.split(" = ")[-1]):
            if name not in declared and (definition := definition_of(name)):
                declared.add(name)
                declare_used(definition)
                sections["globals"].append(f"%{name} = {definition}")

    in_function = False
    for line in ["%main_type = OpTypeFunction %void", *case.lines]:
        in_function = in_function or "= OpFunction " in line
        if section_of(line) != "annotations":
            declare_used(line)
        sections["functions" if in_function else section_of(line)].append(line)
    for name, imported in [("ocl", "OpenCL.std"), ("glsl", "GLSL.std.450")]:
        if any(f"%{name} " in line for line in case.lines):
            sections["imports"].append(f'%{name} = OpExtInstImport "{imported}"')

    listed = "Input|Output" if version < "1.4" and "list-all" not in rest else r"\w+"
    interface = re.findall(
        rf"(%\w+) = Op(?:Untyped)?Variable(?:KHR)? \S+ (?:{listed})", "\n".join(sections["globals"])
    )
    addressing = "PhysicalStorageBuffer64" if "buffer-addresses" in rest else "Logical"
    memory = "Vulkan" if "vulkan-model" in rest else "GLSL450"
    base = ["Addresses", "Kernel"] if is_kernel else ["Shader"]
    entry = [f'OpEntryPoint {model} %main "main" {" ".join(interface)}']
    entry += [f"OpExecutionMode %main {MODES[model]}"] if model in MODES else []
    lines = [
        f"; Version: {version}",
        *(f"OpCapability {name}" for name in base),
        *sections["declarations"],
        *sections["imports"],
        f"OpMemoryModel {'Physical64 OpenCL' if is_kernel else f'{addressing} {memory}'}",
        *(line for line in sections["modes"] if "AddressingMode" in line),
        *([] if "library" in rest else entry),
        *(line for line in sections["modes"] if "AddressingMode" not in line),
        *sections["annotations"],
        *sections["globals"],
        "%main = OpFunction %void None %main_type",
        "%entry = OpLabel",
        *sections["variables"],
        *sections["body"],
        "OpReturn",
        "OpFunctionEnd",
        *sections["functions"],
    ]
    return "\n".join(lines) + "\n"
