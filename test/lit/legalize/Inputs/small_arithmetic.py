"""Runs shaders on lavapipe as they are, and legalized for a device that only stores small types."""

import array
import math
import pathlib
import random
import struct
import subprocess

ITEMS = 65536
HEAD = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint outs[]; };
layout(binding = 1) buffer In { uint ins[]; };
uint shown(float16_t h) { return isnan(h) ? 1u : uint(float16BitsToUint16(h)); }
"""
INTEGER = [
    *(f"(a {op} b) / T(3)" for op in "+-*&|^"),
    "-a >> 1", "~a >> 1", "a / d", "a % d", "(a + a) >> n", "(a << n) >> 1", "a + a < b",
    "a * b == T(0)", "min(a + a, b)", "max(a - b, b)", "clamp(a * b, T(3), T(99))",
    "float(a * b) + 1e5", "shown(float16_t(a))", "pick(a + b)", "subgroupExclusiveMin(a + b)",
    "subgroupAdd(a)",
]  # fmt: skip
HALF = [
    *(f"a {op} b" for op in "+-*"),
    "-a", "abs(a)", "floor(a)", "sqrt(abs(a))", "a * 0.333hf", "a * 3e-6hf", "float16_t(a < b)",
    "float16_t(float(a) * 1.0003)", "(f16vec4(a, b, 1, 2) * b).x",
    "(f16mat2(a, b, b, a) * b)[1].y", "unpackFloat2x16(packFloat2x16(f16vec2(b, a))).y",
]  # fmt: skip
BLOCKS = """
struct Block { float16_t d; uint8_t q[70]; i8vec2 s[2]; f16mat2 m; uint16_t w; };
layout(binding = 1) buffer Blocks { Block blocks[]; };
layout(binding = 0) buffer Copies { Block copies[]; };
layout(constant_id = 0) const int bias = 300;
shared i16vec2 tile[64];
void main() {
  uint i = gl_GlobalInvocationID.x, own = gl_LocalInvocationID.x;
  Block block = blocks[i];
  block.q[own] += uint8_t(bias) / uint8_t(3);
  tile[own] = unpack16(int(pack32(u8vec4(block.q[0] + block.q[1], unpack8(ins[i]).wzy))));
  barrier();
  block.s[1] = unpack8(tile[own ^ 1].y) / int8_t(3);
  block.w = pack16(u8vec2(block.q[2] * block.q[3], block.q[4]));
  block.d = float16_t(block.s[0].x) * 0.1hf;
  block.m = f16mat2(block.d);
  copies[i] = block;
}
"""


def table(prelude, inputs, results):
    stores = "".join(f"outs[i + {n * ITEMS}] = uint({r});\n" for n, r in enumerate(results))
    return f"{prelude} void main() {{ uint i = gl_GlobalInvocationID.x; {inputs}\n{stores} }}"


def compare(name, source, labels, groups=ITEMS // 64, reference=None):
    pathlib.Path(f"{name}.comp").write_text(HEAD + source)
    pathlib.Path("blank").write_bytes(bytes(4 * ITEMS * len(labels)))
    for command in (
        f"glslang --quiet --target-env vulkan1.2 {name}.comp -o {name}.spv",
        f"spirv-legal --legalize --target-file device.json {name}.spv -o {name}.wide.spv",
        f"spirv-val --target-env vulkan1.2 {name}.wide.spv",
        f"vulkan-run {name}.wide.spv --groups {groups} blank:actual in"
        " --without shaderFloat16,shaderInt16,shaderInt8",
    ):
        subprocess.run(command.split(), check=True)
    if reference:
        pathlib.Path("expected").write_bytes(array.array("I", reference))
    else:
        subprocess.run(
            f"vulkan-run {name}.spv --groups {groups} blank:expected in".split(), check=True
        )
    expected, actual = (
        array.array("I", pathlib.Path(file).read_bytes()) for file in ("expected", "actual")
    )
    assert any(expected), name
    assert expected == actual, {
        labels[at // ITEMS]: (name, at % ITEMS, hex(want), hex(got))
        for at, (want, got) in enumerate(zip(expected, actual, strict=True))
        if want != got
    }


def fused(item):
    """What `shown` gives for a * b + c. A double's own rounding can't change it."""
    (a,) = struct.unpack("e", struct.pack("H", item))
    b, c = struct.unpack_from("2e", noise, 4 * item)
    exact = a * b + c
    if math.isnan(exact):
        return 1
    finite = exact if abs(exact) < 65520 else math.copysign(math.inf, exact)
    return struct.unpack("H", struct.pack("e", finite))[0]


noise = random.Random(1).randbytes(4 * ITEMS)
pathlib.Path("in").write_bytes(noise)
for scalar, width in (("uint8_t", 8), ("int8_t", 8), ("uint16_t", 16), ("int16_t", 16)):
    prelude = f"""#define T {scalar}
      uint pick(T v) {{ switch (int(v)) {{ case -2: return 7; case 5: return 9; }} return 1; }}"""
    second = "i >> 8" if width == 8 else "ins[i]"
    inputs = f"T a = T(i), b = T({second}), d = b == T(0) || b == T(-1) ? T(7) : b, n = b & T(7);"
    compare(scalar, table(prelude, inputs, INTEGER), INTEGER)
inputs = "float16_t a = uint16BitsToFloat16(uint16_t(i)), b = unpackFloat2x16(ins[i]).x;"
compare("half", table("", inputs, [f"shown({result})" for result in HALF]), HALF)
exact = "#extension GL_EXT_spirv_intrinsics : require\n"
exact += "spirv_execution_mode(capabilities = [4467], 4462, 16); // RoundingModeRTE\n"
compare("controls", table(exact, inputs, ["shown(a * b)", "shown(a + b)"]), ["*", "+"])
exact += """spirv_instruction(extensions = ["SPV_KHR_fma"], capabilities = [6030], id = 4427)
float16_t fused(float16_t a, float16_t b, float16_t c);"""
source = table(exact, inputs, ["shown(fused(a, b, unpackFloat2x16(ins[i]).y))"])
compare("fused", source, ["fma"], reference=[fused(item) for item in range(ITEMS)])
compare("blocks", BLOCKS, ["blocks"], groups=4)
