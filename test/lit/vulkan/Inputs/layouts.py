"""With each set of layout features, our verdict is spirv-val's under the matching options."""

from itertools import product

from shader_features import compiled, rules

from commands import validator_complaint  # isort: skip

RELAXED = ("--relax-block-layout", "VK_VERSION_1_1", "VK_KHR_relaxed_block_layout")
STANDARD = ("--uniform-buffer-standard-layout", "uniformBufferStandardLayout")
SCALAR = ("--scalar-block-layout", "scalarBlockLayout")
WORKGROUP = ("--workgroup-scalar-block-layout", "workgroupMemoryExplicitLayoutScalarBlockLayout")

# A block, and the least that it needs.
BLOCKS = [
    ("layout(std140) uniform B { float a[2]; vec3 v; mat2 m; }", []),
    ("layout(std430) buffer B { float a[2]; vec3 v; mat2 m; }", []),
    ("layout(scalar) buffer B { float f; vec3 v; }", [RELAXED]),
    ("layout(scalar) uniform B { float f; vec3 v; }", [RELAXED]),
    ("layout(std430) uniform B { float a[2]; }", [STANDARD]),
    ("layout(std430) uniform B { mat2 m; }", [STANDARD]),
    ("layout(scalar) uniform B { float f; vec3 v; float a[2]; }", [RELAXED, STANDARD]),
    ("layout(scalar) buffer B { vec2 f; vec3 v; }", [SCALAR]),
    ("layout(scalar) buffer B { vec3 v[]; }", [SCALAR]),
    ("layout(scalar, row_major) buffer B { mat3x2 m[2]; }", [SCALAR]),
    ("struct S { vec2 v; float f; }; layout(scalar) buffer B { S s[2]; }", [SCALAR]),
    ("layout(scalar, push_constant) uniform B { vec3 a, c; }", [SCALAR]),
]


def check_block(block, least):
    module = compiled(block + " b; void main() {}", environment="vulkan1.0")
    options = [RELAXED, STANDARD, SCALAR]
    for chosen in product([False, True], repeat=len(options)):
        has = [option for option, is_on in zip(options, chosen, strict=True) if is_on]
        lacking = [name for option in options if option not in has for name in option[1:]]
        flags = [option[0] for option in has]
        valid = not validator_complaint(module, "--target-env", "vulkan1.0", *flags)
        assert rules(module, lacking) == (set() if valid else {"device-feature"}), (block, flags)
        if has == least:
            assert valid and not rules(module, lacking, "--validate"), block
        assert not valid or not least or has, block


def check_needs(source, option):
    module = compiled(source)
    assert validator_complaint(module, "--target-env", "vulkan1.2"), source
    assert rules(module, option[1:]) == {"device-feature"}, source
    others = [other[1] for other in (STANDARD, SCALAR, WORKGROUP) if other != option]
    assert not rules(module, others, "--validate"), source


for block, least in BLOCKS:
    check_block(block, least)
check_needs("layout(scalar) shared B { vec3 a, c; } b; void main() { b.a = b.c; }", WORKGROUP)
check_needs(
    "layout(scalar, buffer_reference) buffer R { vec3 a, c; };"
    "layout(push_constant) uniform P { R r; }; void main() { r.a = r.c; }",
    SCALAR,
)
