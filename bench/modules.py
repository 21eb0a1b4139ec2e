"""Makes kernels, and modules of any size."""

import re
import struct

from commands import ROOT, run

BFLOAT16 = "--spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic"
CLANG = ["clang", "--target=spirv64", "-cl-std=CL2.0", "-O2", "-emit-llvm", "-c", "-x", "cl"]

HEADER_BYTES = 20
FLOAT64, IMAGE_BASIC, BFLOAT16_ARITHMETIC = 10, 13, 6226

SOFTMAX = """
kernel void softmax_NUMBER(global const __bf16 *in, global __bf16 *out, int n) {
  size_t row = get_global_id(0) * n;
  __bf16 top = in[row];
  for (int i = 1; i < n; ++i)
    top = __builtin_elementwise_max(top, in[row + i]);
  float sum = NUMBER;
  for (int i = 0; i < n; ++i) {
    __bf16 e = __builtin_elementwise_exp((__bf16)(in[row + i] - top));
    out[row + i] = e;
    sum += (float)e;
  }
  for (int i = 0; i < n; ++i)
    out[row + i] = (__bf16)((float)out[row + i] / sum);
}
"""


def disassemble(module: bytes) -> str:
    return run("spirv-dis", "--raw-id", "--no-indent", data=module).decode()


def assemble(text: str) -> bytes:
    version = re.findall(r"; Version: (\S+)", text)[0]
    return run("spirv-as", "--target-env", f"spv{version}", "-", "-o", "-", data=text.encode())


def enlarge(text: str, least_bytes: int) -> bytes:
    """Repeats a module's functions, with their names and decorations, until it is large enough."""
    lines = text.splitlines()
    first_function = next(i for i, line in enumerate(lines) if "= OpFunction " in line)
    first_body = max(
        i
        for i in range(first_function, lines.index(next(x for x in lines if "OpLabel" in x)))
        if "= OpFunction " in lines[i]
    )
    head, bodies = lines[:first_body], "\n".join(lines[first_body:])
    own = set(re.findall(r"(?m)^(%\d+) =", bodies))

    def rename(part: str, copy: int) -> str:
        part = re.sub(r"%\d+", lambda m: f"{m[0]}_{copy}" if m[0] in own else m[0], part)
        return re.sub(r'(LinkageAttributes|Kernel %\w+) "', rf'\1 "copy{copy}_', part)

    def repeated(copies: int) -> bytes:
        result = []
        for line in head:
            result.append(line)
            about = re.match(r"Op(?:Name|Decorate|ExecutionMode|EntryPoint \w+) (%\d+)", line)
            if about and about[1] in own:
                result += [rename(line, copy) for copy in range(1, copies)]
        result += [bodies, *(rename(bodies, copy) for copy in range(1, copies))]
        return assemble("\n".join(result))

    once = len(repeated(1))
    return repeated(1 - (once - least_bytes) // (len(repeated(2)) - once))


def softmax_ir(count: int) -> bytes:
    source = "".join(SOFTMAX.replace("NUMBER", str(number)) for number in range(count))
    return run(*CLANG, "-", "-o", "-", data=source.encode())


def mixed_ir(copies: int, *flags: str) -> bytes:
    include = f'#include "{ROOT / "bench/kernels/mixed.cl"}"'
    source = "".join(f"#define COPY {copy}\n{include}\n#undef COPY\n" for copy in range(copies))
    return run(*CLANG, *flags, "-", "-o", "-", data=source.encode())


def declaration(capability: int) -> bytes:
    return struct.pack("<2I", 0x20011, capability)


def with_capability(module: bytes, capability: int) -> bytes:
    return module[:HEADER_BYTES] + declaration(capability) + module[HEADER_BYTES:]


def without_capability(module: bytes, capability: int) -> bytes:
    return module.replace(declaration(capability), b"", 1)


def compile_and_enlarge(ir: bytes, least_bytes: int) -> bytes:
    """As llc compiles it, less the capability that SPIRV-Tools can't parse."""
    module = without_capability(run("llc", BFLOAT16, "-filetype=obj", data=ir), BFLOAT16_ARITHMETIC)
    return enlarge(disassemble(module), least_bytes) if len(module) < least_bytes else module


def shared_call_graph(count: int) -> bytes:
    """Each of `count` kernels calls the top of one chain of as many functions.

    The chain ends in a work-group variable, and every second kernel also uses double.
    """
    lines = ["; Version: 1.2"]
    lines += [f"OpCapability {name}" for name in ["Addresses", "Kernel", "Float64"]]
    lines.append("OpMemoryModel Physical64 OpenCL")
    lines += [f'OpEntryPoint Kernel %k{i} "k{i}"' for i in range(count)]
    lines += [
        "%void = OpTypeVoid",
        "%fn = OpTypeFunction %void",
        "%u32 = OpTypeInt 32 0",
        "%double = OpTypeFloat 64",
        "%one = OpConstant %double 1",
        "%pointer = OpTypePointer Workgroup %u32",
        "%shared = OpVariable %pointer Workgroup",
    ]

    def function(name: str, *body: str) -> None:
        lines.extend([f"%{name} = OpFunction %void None %fn", f"%{name}_entry = OpLabel", *body])
        lines.extend(["OpReturn", "OpFunctionEnd"])

    function("f0", "%loaded = OpLoad %u32 %shared")
    function("wide", "%sum = OpFAdd %double %one %one")
    for i in range(1, count):
        function(f"f{i}", f"%f{i}_call = OpFunctionCall %void %f{i - 1}")
    for i in range(count):
        callees = [f"f{count - 1}", "wide"] if i % 2 else [f"f{count - 1}"]
        function(f"k{i}", *(f"%k{i}_{name} = OpFunctionCall %void %{name}" for name in callees))
    return assemble("\n".join(lines))


def many_diagnostics(count: int) -> bytes:
    """Each unknown capability gets a warning of its own."""
    words = [0x07230203, 0x10000, 0, 1, 0]
    for capability in [5, 6, *range(100_000, 100_000 + count)]:
        words += [0x20011, capability]
    return struct.pack(f"<{len(words) + 3}I", *words, 0x3000E, 0, 2)
