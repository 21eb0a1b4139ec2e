"""--validate takes its environment and its options from the device."""

from shader_features import compiled, rules

from commands import output, run  # isort: skip

AFTER_1_2 = ["VK_VERSION_1_3", "VK_VERSION_1_4"]


def listing(module):
    return output("spirv-dis", "-", data=module)


local_size_id = output(
    *["spirv-as", "--target-env=vulkan1.2", "-", "-o", "-"],
    data="""OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionModeId %main LocalSizeId %one %one %one
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %u32 = OpTypeInt 32 0
    %one = OpConstant %u32 1
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpReturn
    OpFunctionEnd""",
)
bit_count = compiled("buffer B { int64_t n; }; void main() { n = bitCount(n); }")
constant_offset = compiled(
    "uniform sampler2D s; buffer B { vec4 v; };"
    "void main() { v = textureLodOffset(s, vec2(0), 0, ivec2(1)); }"
)
offset = (
    listing(constant_offset)
    .replace(b"ConstOffset", b"Offset")
    .replace(b"OpCapability Shader", b"OpCapability Shader\nOpCapability ImageGatherExtended")
)

for module, feature in [
    (local_size_id, "maintenance4"),
    (offset, "maintenance8"),
    (bit_count, "maintenance9"),
]:
    assert not rules(module, AFTER_1_2, "--validate"), feature
    assert rules(module, [*AFTER_1_2, feature], "--validate"), feature
    # An environment alone turns no option on, and without one Vulkan's rules don't apply.
    assert run("spirv-legal", "--validate", "--target-env=vulkan1.2", data=module).returncode
    output("spirv-legal", "--validate", data=module)

# Vulkan refuses a descriptor without a binding; SPIR-V alone doesn't.
unbound = listing(bit_count).replace(b"Binding 0", b"Restrict")
output("spirv-legal", "--validate", data=unbound)
assert rules(unbound, AFTER_1_2, "--validate") == {"spirv-val"}
