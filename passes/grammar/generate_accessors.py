"""Writes a struct for each instruction (accessors.h), whose members read its operands by name."""

import re
from collections import Counter
from collections.abc import Iterator

from generate_tables import BANNER, identifier, read_arguments
from load_grammar import Entry, Grammar, Kind, Operand

# The words of OpExtInst before those of the extended instruction.
EXTENDED_OPERANDS_AT = 5
NAMESPACES = {
    "OpenCL.std": "opencl_std",
    "GLSL.std.450": "glsl_std",
    "OpenCL.DebugInfo.100": "opencl_debug",
    "NonSemantic.Shader.DebugInfo.100": "shader_debug",
}
FIXED_NAMES = {"IdResultType": "resultType", "IdResult": "result"}
KEYWORDS = {"default", "static", "const", "class", "operator", "template", "int", "float", "asm"}


def name_of(operand: Operand) -> str:
    """'Return Type' -> returnType; 'Member 0 type, member 1 type, ...' -> memberTypes."""
    if operand.kind in FIXED_NAMES:
        return FIXED_NAMES[operand.kind]
    text = re.split(r"[,\n]", operand.name or operand.kind)[0]
    words = re.findall("[A-Za-z0-9]+", text)
    if operand.quantifier == "*":
        words = [word for word in words if not word.isdigit()]
        words[-1] = words[-1] if words[-1].endswith("s") else words[-1] + "s"
    head = re.sub("^[A-Z]+?(?=[A-Z][a-z]|$)|^[A-Z]", lambda found: found[0].lower(), words[0])
    name = head + "".join(word[0].upper() + word[1:] for word in words[1:])
    if name[0].isdigit():
        return "operand" + name
    return name + "Operand" if name in KEYWORDS else name


def names_of(operands: list[Operand]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in map(name_of, operands):
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}{seen[name]}"


def reader(name: str, operand: Operand, kind: Kind, at: str) -> str:
    if operand.quantifier == "*" or kind.name == "LiteralContextDependentNumber":
        return f"std::span<const Word> {name}() const {{ return self.wordsFrom({at}); }}"
    if kind.name == "LiteralString":
        return f"std::string_view {name}() const {{ return self.string({at}); }}"
    if kind.entries:
        enum = f"spirv_legal::{kind.name}"
        return f"{enum} {name}() const {{ return self.as<{enum}>({at}); }}"
    return f"Word {name}() const {{ return self[{at}]; }}"


def members(operands: list[Operand], kinds: dict[str, Kind], first: int) -> Iterator[str]:
    """Stops at the first operand whose length depends on its value, other than a string."""
    base, step = "", first
    for name, operand in zip(names_of(operands), operands, strict=True):
        kind = kinds[operand.kind]
        at = f"{base}{step}"
        if not base:
            yield f"static constexpr unsigned k{name[0].upper()}{name[1:]}At = {at};"
        else:
            yield f"unsigned {name}At() const {{ return {at}; }}"
        yield reader(name, operand, kind, at)
        if operand.quantifier == "?":
            yield f"bool has{name[0].upper()}{name[1:]}() const {{ return {at} < self.size(); }}"
        base, step = (
            (f"self.afterString({at}) + ", 0) if kind.name == "LiteralString" else (base, step + 1)
        )
        is_open = kind.name in ("LiteralExtInstInteger", "LiteralSpecConstantOpInteger")
        if is_open or any(entry.operands for entry in kind.entries):
            noun = "argument" if is_open else "parameter"
            at = f"{base}{step}"
            if not base:
                yield f"static constexpr unsigned k{noun.title()}sAt = {at};"
            yield f"std::span<const Word> {noun}s() const {{ return self.wordsFrom({at}); }}"
            yield f"Word {noun}(unsigned index) const {{ return self[{at} + index]; }}"
            return


def structs(namespace: str, entries: list[Entry], grammar: Grammar, first: int) -> str:
    kinds = {kind.name: kind for kind in grammar.kinds}
    text = f"namespace spirv_legal::{namespace} {{\n"
    for entry in entries:
        lines = "".join(f"  {line}\n" for line in members(entry.operands, kinds, first))
        name = identifier(entry.name.removeprefix("Op") if first == 1 else entry.name, "Op")
        text += f"struct {name} {{\n  Instruction self;\n{lines}}};\n" if lines else ""
    return text + "}\n"


def main() -> None:
    grammar, folder = read_arguments(__doc__)
    head = f'{BANNER}#pragma once\n#include "module/instruction.h"\n'
    (folder / "accessors.h").write_text(head + structs("op", grammar.opcodes, grammar, 1))
    (folder / "extended_accessors.h").write_text(
        head
        + "".join(
            structs(namespace, grammar.instruction_sets[name], grammar, EXTENDED_OPERANDS_AT)
            for name, namespace in NAMESPACES.items()
        )
    )


if __name__ == "__main__":
    main()
