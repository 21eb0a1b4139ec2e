"""Compiles every float operation for bfloat16 too, and has spirv-val judge both rewrites.

usage: sweep_operations.py PLUGIN GRAMMAR_DIR LANES

An operation counts if stock llc compiles it validly for float. The OpenCL.std ones come from the
grammar. In a template, F is the float type, I an integer of its width, N i32 and B i1, each with
the lanes; lower case is the scalar.
"""

import json
import re
import signal
import sys
from pathlib import Path

from commands import run, said, validator_complaint

PLUGIN, GRAMMAR_DIR, LANES = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
CRASHES = [-number for number in signal.Signals]
NOT_BY_THIS_NAME = re.compile(r"[su]_|clz|ctz|rotate|popcount|.*_half|printf|vloadn")
# The result, then the operands, where they are not all F. *X is a pointer to X; z is size_t.
SIGNATURES = {
    **dict.fromkeys(["fract", "modf", "sincos"], "F F *F"),
    **dict.fromkeys(["frexp", "lgamma_r"], "F F *N"),
    **dict.fromkeys(["ldexp", "pown", "rootn"], "F F N"),
    **dict.fromkeys(["length", "fast_length"], "f F"),
    **dict.fromkeys(["distance", "fast_distance"], "f F F"),
    "remquo": "F F F *N",
    "ilogb": "N F",
    "nan": "F I",
    "select": "F F F I",
    "shuffle": "F F I",
    "shuffle2": "F F F I",
    "vstoren": "v F z *f",
    "prefetch": "v *F z",
}
CALLS = {
    **{
        f"__spirv_{name}": "B F"
        for name in ["IsNan", "IsInf", "IsFinite", "IsNormal", "SignBitSet"]
    },
    **{f"__spirv_{name}": "B F F" for name in ["Ordered", "Unordered", "LessOrGreater"]},
    **{f"__spirv_Group{name}": "F #2 #0 F" for name in ["FAdd", "FMin", "FMax"]},
    **{f"__spirv_GroupNonUniform{name}": "F #3 #1 F" for name in ["FAdd", "FMul", "FMin", "FMax"]},
    **{
        f"__spirv_GroupNonUniform{name}": "F #3 F #1"
        for name in ["Broadcast", "Shuffle", "ShuffleXor", "ShuffleUp", "ShuffleDown"]
    },
    "__spirv_GroupNonUniformBroadcastFirst": "F #3 F",
    "__spirv_GroupNonUniformAllEqual": "b #3 F",
    "__spirv_GroupBroadcast": "F #2 F #0",
    f"vload{LANES}": "F z *f",
    # By their OpenCL C names, for which llc picks the opcode by the type.
    **dict.fromkeys(["min", "max"], "F F F"),
    **dict.fromkeys(["dot", "distance"], "f F F"),
    "clamp": "F F F F",
    **{
        f"{group}_{operation}_{name}": "F F"
        for group in ["work_group", "sub_group", "sub_group_non_uniform"]
        for operation in ["reduce", "scan_exclusive"]
        for name in ["add", "mul", "min", "max"]
    },
    **{f"sub_group_clustered_reduce_{name}": "F F #2" for name in ["add", "mul", "min", "max"]},
    "__spirv_Dot": "f F F",
    "__spirv_FMod": "F F F",
    "__spirv_VectorTimesScalar": "F F f",
}
INTRINSICS = {
    "F F": "fabs sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 floor"
    " ceil trunc rint nearbyint round roundeven canonicalize arithmetic.fence",
    "F F F": "pow atan2 minnum maxnum minimum maximum minimumnum maximumnum copysign",
    "F F F F": "fma fmuladd",
    "F F n": "powi",
    "F F N": "ldexp",
    "N F": "lround lrint fptosi.sat fptoui.sat",
    "B F #519": "is.fpclass",
    "f F": "vector.reduce.fmax vector.reduce.fmin",
    "f f F": "vector.reduce.fadd vector.reduce.fmul",
}
PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"
INSTRUCTIONS = [
    *((f"{op} $F %0, %1", "F F F") for op in ["fadd", "fsub", "fmul", "fdiv", "frem"]),
    *((f"fcmp {predicate} $F %0, %1", "B F F") for predicate in PREDICATES.split()),
    *((f"{op} $F %0 to $N", "N F") for op in ["fptosi", "fptoui"]),
    *((f"{op} $N %0 to $F", "F N") for op in ["sitofp", "uitofp"]),
    ("fadd fast $F %0, %1", "F F F"),
    ("fneg $F %0", "F F"),
    ("uitofp $B %0 to $F", "F B"),
    ("fpext $F %0 to $D", "D F"),
    ("fptrunc $D %0 to $F", "F D"),
    ("bitcast $F %0 to $I", "I F"),
    ("select $B %0, $F %1, $F %2", "F B F F"),
    ("freeze $F %0", "F F"),
]


def spell(letter, real):
    """The type in IR, and mangled."""
    if letter[0] == "*":
        return "ptr addrspace(1)", "PU3AS1" + spell(letter[1], real)[1]
    is_narrow = real == "bfloat"
    ir, mangled = {
        "f": (real, "DF16b" if is_narrow else "f"),
        "i": ("i16", "t") if is_narrow else ("i32", "j"),
        "d": ("double", "d"),
        "b": ("i1", "b"),
        "z": ("i64", "m"),
        "v": ("void", "v"),
    }.get(letter.lower(), ("i32", "i"))
    is_vector = letter.isupper() and LANES > 1
    return (f"<{LANES} x {ir}>", f"Dv{LANES}_{mangled}") if is_vector else (ir, mangled)


def function(name, signature, real):
    result, *operands = signature.split()
    result = spell(result, real)[0]
    types = [spell(letter, real)[0] for letter in operands]
    arguments = ", ".join(
        f"{ir} {letter[1:] if letter[0] == '#' else f'%{index}'}"
        for index, (ir, letter) in enumerate(zip(types, operands, strict=True))
    )
    declaration, code = "", re.sub(r"\$(.)", lambda match: spell(match[1], real)[0], name)
    if name.startswith("llvm."):
        code = f"call {result} @{name}({arguments})"
    elif " " not in name:
        symbol = f"@_Z{len(name)}{name}" + "".join(spell(letter, real)[1] for letter in operands)
        declaration = f"declare spir_func {result} {symbol}({', '.join(types)})\n"
        code = f"call spir_func {result} {symbol}({arguments})"
    body = f"{code}\nret void" if result == "void" else f"%r = {code}\nret {result} %r"
    return f"{declaration}define spir_func {result} @f({', '.join(types)}) {{\n{body}\n}}\n"


def complaint(ir, *flags):
    llc = ["llc", "-mtriple=spirv64-unknown-unknown", "-filetype=obj", *flags]
    # Stock llc aborts on some operations, which only leaves them out of the sweep.
    result = run(*llc, data=ir, statuses=(0, 1) if flags else (0, 1, *CRASHES))
    if result.returncode:
        return said(result)
    if b"_Z" in result.stdout:
        return "llc left it as a call"
    if flags and b"SPV_KHR_bfloat16" in result.stdout and "KHR_bfloat16" not in flags[-1]:
        return "the type is still there"
    return validator_complaint(result.stdout)


def operations():
    grammar = json.loads((GRAMMAR_DIR / "extinst.opencl.std.100.grammar.json").read_text())
    for entry in grammar["instructions"]:
        if not NOT_BY_THIS_NAME.match(name := entry["opname"]):
            yield f"__spirv_ocl_{name}", SIGNATURES.get(name, "F" + " F" * len(entry["operands"]))
    yield from CALLS.items()
    for signature, names in INTRINSICS.items():
        yield from ((f"llvm.{name}", signature) for name in names.split())
    yield from INSTRUCTIONS


def main():
    counted = failures = 0
    legalize = [f"--load-pass-plugin={PLUGIN}", "--spirv-legal-legalize"]
    for name, signature in operations():
        if complaint(function(name, signature, "float")):
            print("not valid for float:", name)
            continue
        counted += 1
        for extensions in ["+SPV_KHR_bfloat16", "", "+SPV_INTEL_bfloat16_conversion"]:
            ir = function(name, signature, "bfloat")
            if problem := complaint(ir, *legalize, f"--spirv-ext={extensions}"):
                failures += 1
                print(f"FAILED {name} with '{extensions}': {problem[:400]}")
    print(f"{counted} operations, {failures} failures")
    sys.exit(1 if failures or counted < 150 else 0)


main()
