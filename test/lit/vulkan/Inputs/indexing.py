"""Each kind of descriptor needs its own capability and features to be picked at run time."""

import re

from shader_features import compiled, rules

from commands import output, validator_complaint  # isort: skip

# The declaration of `d`, and a use of the descriptor `@`.
KINDS = {
    "UniformBuffer": ("uniform B { vec4 v[4]; }", "@.v[0]"),
    "StorageBuffer": ("readonly buffer B { vec4 v[4]; }", "@.v[0]"),
    "SampledImage": ("uniform sampler2D", "texture(@, vec2(0))"),
    "StorageImage": ("layout(rgba8) readonly uniform image2D", "imageLoad(@, ivec2(0))"),
    "InputAttachment": ("layout(input_attachment_index=0) uniform subpassInput", "subpassLoad(@)"),
    "UniformTexelBuffer": ("uniform samplerBuffer", "texelFetch(@, 0)"),
    "StorageTexelBuffer": ("layout(rgba8) readonly uniform imageBuffer", "imageLoad(@, 0)"),
}
FEATURES = {f"shader{k}Array{how}Indexing" for k in KINDS for how in ("Dynamic", "NonUniform")}


def shader(declaration, value, environment="vulkan1.2"):
    source = (
        f"layout(binding=0) {declaration} d[4]; layout(constant_id=0) const int k = 1;"
        "layout(location=0) flat in int i; layout(location=0) out vec4 o;"
        f"void main() {{ o = {value}; }}"
    )
    return compiled(source, "frag", environment)


def check_needs(module, *needed):
    assert not rules(module, FEATURES - set(needed)), needed
    for feature in needed:
        assert rules(module, [feature]) == {"device-feature"}, feature


def check_fix(module, capability):
    text = "; Version: 1.5\n" + output("spirv-dis", "--no-header", data=module).decode()
    bare = re.sub(r"OpCapability \w+NonUniformIndexing", "", text)
    assert "non-uniform-index" in rules(bare, []), capability
    fixed = output("spirv-legal", "--fix", "--target-env=vulkan1.2", "-o", "-", data=bare)
    assert re.findall(r"OpCapability (\w+NonUniformIndexing)", fixed.decode()) == [capability]
    binary = output("spirv-as", "--target-env=vulkan1.2", "-", "-o", "-", data=fixed)
    complaint = validator_complaint(binary, "--target-env", "vulkan1.2")
    assert not complaint, complaint
    # Without its decorations the index may still be non-uniform.
    unmarked = re.sub(r"OpDecorate %\w+ NonUniform", "", text)
    assert capability in output("spirv-legal", "--trim", "-o", "-", data=unmarked).decode()


for kind, (declaration, use) in KINDS.items():
    dynamic = f"shader{kind}ArrayDynamicIndexing"
    check_needs(shader(declaration, use.replace("@", "d[k]")))
    check_needs(shader(declaration, use.replace("@", "d[i]")), dynamic)
    module = shader(declaration, use.replace("@", "d[nonuniformEXT(i)]"))
    check_needs(module, dynamic, f"shader{kind}ArrayNonUniformIndexing")
    check_fix(module, f"{kind}ArrayNonUniformIndexing")

buffer = KINDS["StorageBuffer"][0]
check_needs(shader(buffer, "d[i].v[nonuniformEXT(i)]"), "shaderStorageBufferArrayDynamicIndexing")
# Before SPIR-V 1.3 a storage buffer is a BufferBlock in Uniform storage.
check_needs(shader(buffer, "d[i].v[0]", "vulkan1.0"), "shaderStorageBufferArrayDynamicIndexing")
