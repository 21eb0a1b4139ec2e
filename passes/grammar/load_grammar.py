"""Reads SPIRV-Headers' JSON grammars and amends them with our overlay."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Import name -> (enumerator, grammar file). Every other NonSemantic.* set takes only ids.
INSTRUCTION_SETS = {
    "OpenCL.std": ("OpenCLStd", "opencl.std.100"),
    "GLSL.std.450": ("GLSLStd450", "glsl.std.450"),
    "DebugInfo": ("DebugInfo", "debuginfo"),
    "OpenCL.DebugInfo.100": ("OpenCLDebugInfo", "opencl.debuginfo.100"),
    "NonSemantic.Shader.DebugInfo.100": ("ShaderDebugInfo", "nonsemantic.shader.debuginfo.100"),
    "SPV_AMD_gcn_shader": ("AMDGcnShader", "spv-amd-gcn-shader"),
    "SPV_AMD_shader_ballot": ("AMDShaderBallot", "spv-amd-shader-ballot"),
    "SPV_AMD_shader_explicit_vertex_parameter": (
        "AMDExplicitVertexParameter",
        "spv-amd-shader-explicit-vertex-parameter",
    ),
    "SPV_AMD_shader_trinary_minmax": ("AMDTrinaryMinMax", "spv-amd-shader-trinary-minmax"),
    "TOSA.001000.1": ("Tosa", "tosa.001000.1"),
    "Arm.MotionEngine.100": ("ArmMotionEngine", "arm.motion-engine.100"),
}


@dataclass
class Operand:
    kind: str
    quantifier: str
    name: str = field(default="", compare=False)


@dataclass
class Entry:
    """An opcode, an enumerant or an extended instruction."""

    name: str
    value: int
    operands: list[Operand]
    capabilities: list[str]
    extensions: list[str]
    version: str | None
    last_version: str | None
    group: str
    # Every spelling, and whether SPIRV-Headers (and so the assembler) lacks it or has it wrong.
    spellings: dict[str, bool]


@dataclass
class Kind:
    name: str
    category: str
    entries: list[Entry] = field(default_factory=list)
    bases: list[str] = field(default_factory=list)


@dataclass
class Grammar:
    opcodes: list[Entry]
    kinds: list[Kind]
    instruction_sets: dict[str, list[Entry]]
    extensions: dict[str, Json]


def read_operand(raw: Json, is_parameter: bool) -> Operand:
    kind = raw["kind"]
    # Only memory scopes can need VulkanMemoryModelDeviceScope, so they get a kind of their own.
    name = raw.get("name", "").strip("'")
    if kind == "IdScope" and (name == "Memory" or (is_parameter and name != "Execution")):
        kind = "IdMemoryScope"
    return Operand(kind, raw.get("quantifier", ""), name)


def read_entry(raw: Json, from_overlay: bool) -> Entry:
    name = raw.get("opname") or raw["enumerant"]
    value = raw["opcode" if "opcode" in raw else "value"]
    extensions = list(raw.get("extensions", []))
    version = raw.get("version", "None" if from_overlay or extensions else "1.0")
    return Entry(
        name=name,
        value=int(value, 0) if isinstance(value, str) else value,
        operands=[read_operand(operand, False) for operand in raw.get("operands", [])]
        + [read_operand(parameter, True) for parameter in raw.get("parameters", [])],
        # OpenCL.DebugInfo.100 spells the key in the singular.
        capabilities=[raw["capability"]] if "capability" in raw else raw.get("capabilities", []),
        extensions=extensions,
        version=None if version == "None" else version,
        last_version=raw.get("lastVersion"),
        group=raw.get("class", "Reserved"),
        spellings=dict.fromkeys([name, *raw.get("aliases", [])], from_overlay),
    )


def correct(entry: Entry, correction: Entry, fields: list[str]) -> None:
    if "operands" in fields and entry.operands != correction.operands:
        # An assembler built from this grammar would misread the instruction under any name.
        entry.spellings = dict.fromkeys(entry.spellings, True)
    for name in fields:
        setattr(entry, name, getattr(correction, name))


def merge(official: list[Json], overlay: list[Json]) -> list[Entry]:
    """An official entry gains spellings and extensions, and keeps what isn't named as corrected."""
    entries = {entry.value: entry for entry in (read_entry(raw, False) for raw in official)}
    for raw in overlay:
        addition = read_entry(raw, True)
        entry = entries.setdefault(addition.value, addition)
        entry.spellings = addition.spellings | entry.spellings
        entry.extensions = list(dict.fromkeys(entry.extensions + addition.extensions))
        correct(entry, addition, raw.get("corrects", []))
    return [entries[value] for value in sorted(entries)]


def read_instruction_set(path: Path, core_kinds: set[str]) -> list[Entry]:
    entries = merge(json.loads(path.read_text())["instructions"], [])
    for operand in (operand for entry in entries for operand in entry.operands):
        # A set's own enumerations need nothing, so they are plain words to us.
        if operand.kind not in core_kinds:
            operand.kind = "LiteralInteger"
    return entries


def load(grammar_dir: Path, overlay_path: Path) -> Grammar:
    core = json.loads((grammar_dir / "spirv.core.grammar.json").read_text())
    overlay = json.loads(overlay_path.read_text())
    additions = {kind["kind"]: kind["enumerants"] for kind in overlay["operand_kinds"]}
    kinds = [
        Kind(
            raw["kind"],
            raw["category"],
            merge(raw.get("enumerants", []), additions.pop(raw["kind"], [])),
            raw.get("bases", []),
        )
        for raw in core["operand_kinds"]
    ]
    if additions:
        raise ValueError(f"SPIRV-Headers is too old: it lacks {', '.join(additions)}")
    kinds.append(Kind("IdMemoryScope", "Id"))

    kind_names = {kind.name for kind in kinds}
    sets = {
        name: read_instruction_set(grammar_dir / f"extinst.{stem}.grammar.json", kind_names)
        for name, (_, stem) in INSTRUCTION_SETS.items()
    }
    opcodes = merge(core["instructions"], overlay["instructions"])
    extensions: dict[str, Json] = {
        name: {}
        for entries in [opcodes, *(kind.entries for kind in kinds), *sets.values()]
        for entry in entries
        for name in entry.extensions
    }
    return Grammar(opcodes, kinds, sets, dict(sorted((extensions | overlay["extensions"]).items())))
