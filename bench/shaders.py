"""Writes a game's worth of vertex, fragment and compute shaders, each a seeded mix of effects."""

import random
from dataclasses import dataclass
from pathlib import Path

import glslang

ANY = "vert frag comp"


@dataclass(frozen=True)
class Effect:
    """`code` updates the vec4 `v`. In it, each `#` becomes a random constant."""

    code: str
    declarations: str = ""
    stages: str = ANY
    extensions: str = ""
    vulkan_minor: int = 0


CAMERA = "layout(binding = 0) uniform Camera { mat4 view, projection; vec4 eye, fog; } camera;"
LIGHTS = """struct Light { vec4 position, colour; };
layout(binding = 1) uniform Lights { Light lights[16]; int lightCount; };"""
ALBEDO = "layout(binding = 2) uniform sampler2D albedo;"
TYPES = "EXT_shader_explicit_arithmetic_types"

COMMON = [
    Effect("v = camera.projection * camera.view * v * #;", CAMERA),
    Effect("v = mix(v, camera.fog, 1 - exp(-# * distance(v.xyz, camera.eye.xyz)));", CAMERA),
    Effect("v.rgb = clamp(v.rgb * (# * v.rgb + #) / (v.rgb * (# * v.rgb + #) + #), 0, 1);"),
    Effect("v.rgb = pow(abs(v.rgb), vec3(#));"),
    Effect(
        """for (int i = 0; i < lightCount; ++i) {
          vec3 ray = lights[i].position.xyz - v.xyz, n = normalize(v.xyz);
          float shine = pow(max(dot(n, normalize(normalize(ray) + n)), 0), 32 * #);
          v += lights[i].colour * (max(dot(n, ray), 0) + shine) / (# + dot(ray, ray));
        }""",
        LIGHTS,
    ),
    Effect(
        """float sum = 0, weight = #;
        for (int octave = 0; octave < octaves; ++octave, weight *= 0.5)
          sum += weight * fract(sin(dot(v.xy * float(1 << octave), vec2(#, #))) * 4375.5);
        v.z += sum;""",
        "layout(constant_id = 0) const int octaves = 4;",
    ),
    Effect(
        """uvec4 h = floatBitsToUint(v * #) * 1664525u + 1013904223u;
        h.x += h.y * h.w; h.y += h.z * h.x; h ^= h >> 16;
        v += unpackUnorm4x8(h.x ^ h.y);"""
    ),
    Effect(
        """switch (push.mode) {
        case 0: v *= push.tint; break;
        case 1: v = 1 - (1 - v) * (1 - push.tint * #); break;
        default: v = smoothstep(vec4(0), push.tint + #, v);
        }""",
        "layout(push_constant) uniform Push { vec4 tint; int mode; } push;",
    ),
    Effect(
        """mat4 skin = bones[int(v.x)] * # + bones[int(v.y)] * #;
        v = vec4(transpose(inverse(mat3(skin))) * v.xyz, 1) + skin[3];""",
        "layout(binding = 3) readonly buffer Bones { mat4 bones[]; };",
        "vert",
    ),
    Effect("v *= textureLod(albedo, v.xy / vec2(textureSize(albedo, 0)), #);", ALBEDO),
    Effect("v = texture(albedo, v.xy * #); if (v.a < #) discard;", ALBEDO, "frag"),
    Effect("v.xyz = normalize(cross(dFdx(v.xyz), dFdy(v.xyz))) * #;", "", "frag"),
    Effect(
        """float lit = 0;
        for (int y = -1; y <= 1; ++y)
          for (int x = -1; x <= 1; ++x)
            lit += texture(shadow, v.xyz + vec3(x, y, 0) * #);
        v *= lit / 9;""",
        "layout(binding = 4) uniform sampler2DShadow shadow;",
        "frag",
    ),
    Effect(
        """tile[gl_LocalInvocationIndex] = v;
        barrier();
        v += # * tile[gl_LocalInvocationIndex ^ 1];
        barrier();""",
        "shared vec4 tile[gl_WorkGroupSize.x * gl_WorkGroupSize.y];",
        "comp",
    ),
    Effect(
        "v.w = atomicAdd(bins[uint(v.x * #) & 255], 1);",
        "layout(binding = 5) buffer Histogram { uint bins[256]; };",
        "comp",
    ),
]

# Each needs something that some devices lack.
OPTIONAL = [
    Effect("v = vec4(fma(dvec4(v), dvec4(#), dvec4(v.wzyx)));"),
    Effect("v.x = float(uint64_t(v.y * #) * 6364136223846793005ul >> 40);", extensions=TYPES),
    Effect("f16vec4 h = f16vec4(v); v = vec4(h * h + float16_t(#));", extensions=TYPES),
    Effect("v += vec4(i16vec4(v * #) >> int16_t(2));", extensions=TYPES),
    Effect(
        "v.x += # * float(uint(bytes[int(v.y)]));",
        "layout(binding = 6) readonly buffer Bytes { uint8_t bytes[]; };",
        extensions="EXT_shader_8bit_storage",
        vulkan_minor=1,
    ),
    Effect(
        "v += # * vec4(halves[int(v.y)]);",
        "layout(binding = 7) readonly buffer Halves { f16vec4 halves[]; };",
        extensions="EXT_shader_16bit_storage",
        vulkan_minor=1,
    ),
    Effect("v = subgroupAdd(v) * #;", "", "frag comp", "KHR_shader_subgroup_arithmetic", 1),
    Effect(
        "v.w = subgroupBallotBitCount(subgroupBallot(v.x > #));",
        "",
        "frag comp",
        "KHR_shader_subgroup_ballot",
        1,
    ),
    Effect(
        "v *= textureLod(materials[nonuniformEXT(int(v.w))], v.xy, #);",
        "layout(set = 1, binding = 0) uniform sampler2D materials[];",
        extensions="EXT_nonuniform_qualifier",
    ),
    Effect(
        "v += # * mesh.positions[int(v.x)];",
        """layout(buffer_reference) readonly buffer Mesh { vec4 positions[]; };
        layout(binding = 8) uniform Scene { Mesh mesh; };""",
        extensions="EXT_buffer_reference",
        vulkan_minor=2,
    ),
    Effect(
        "v.w = atomicAdd(total, v.x * #);",
        "layout(binding = 9) buffer Total { float total; };",
        "frag comp",
        "EXT_shader_atomic_float",
    ),
    Effect(
        "v += # * texture(probes, v);",
        "layout(binding = 10) uniform samplerCubeArray probes;",
        "frag",
    ),
    Effect("if (v.a < #) demote;", "", "frag", "EXT_demote_to_helper_invocation"),
    Effect("v.xy += # * gl_SamplePosition;", "", "frag"),
    Effect("gl_ClipDistance[0] = v.y - #;", "", "vert"),
    Effect("v.x += # * gl_DrawID;", "", "vert", vulkan_minor=1),
    Effect("v.x += # * gl_ViewIndex;", "", "vert frag", "EXT_multiview"),
    Effect(
        "cache[gl_LocalInvocationIndex] = v; barrier(); v += # * cache[int(v.x)];",
        "shared vec4 cache[1536];",
        "comp",
    ),
]

# Each stage's interface, where `v` comes from, and where it goes.
FRAMES = {
    "vert": (
        "layout(location = 0) in vec4 position; layout(location = 0) out vec4 colour;",
        "position",
        "gl_Position = colour = v;",
    ),
    "frag": (
        "layout(location = 0) in vec4 colour; layout(location = 0) out vec4 pixel;",
        "colour",
        "pixel = v;",
    ),
    "comp": (
        "layout(binding = 11, rgba16f) uniform image2D image;",
        "imageLoad(image, ivec2(gl_GlobalInvocationID))",
        "imageStore(image, ivec2(gl_GlobalInvocationID), v);",
    ),
}


def pick_effects(stage: str, rng: random.Random) -> list[Effect]:
    """Most shaders are short, and half need nothing optional."""
    common, optional = ([e for e in pool if stage in e.stages] for pool in (COMMON, OPTIONAL))
    effects = rng.choices(common, k=int(31 ** rng.random()))
    effects += rng.sample(optional, rng.choice([0, 0, 0, 1, 1, 3]))
    rng.shuffle(effects)
    return effects


def source_of(stage: str, effects: list[Effect], rng: random.Random) -> str:
    interface, first, last = FRAMES[stage]
    lines = ["#version 460"]
    lines += sorted({f"#extension GL_{e.extensions} : require" for e in effects if e.extensions})
    if stage == "comp":
        width, height = rng.choice([(8, 8), (8, 8), (64, 1), (16, 16), (32, 16)])
        lines.append(f"layout(local_size_x = {width}, local_size_y = {height}) in;")
    lines += [interface, *sorted({effect.declarations for effect in effects})]
    for number, effect in enumerate(effects):
        code = effect.code.replace("{", "{{").replace("}", "}}").replace("#", "{:.3f}")
        constants = [rng.random() for _ in range(effect.code.count("#"))]
        lines.append(f"vec4 effect{number}(vec4 v) {{ {code.format(*constants)} return v; }}")
    calls = "".join(f"v = effect{number}(v);" for number in range(len(effects)))
    return "\n".join([*lines, f"void main() {{ vec4 v = {first}; {calls} {last} }}"])


def write(folder: Path, count: int) -> None:
    folder.mkdir()
    compiler = glslang.Compiler()
    for number in range(count):
        rng = random.Random(number)
        stage = rng.choice(["vert", "frag", "frag", "comp"])
        effects = pick_effects(stage, rng)
        vulkan_minor = max(rng.choice([0, 1, 1, 2, 3]), *(e.vulkan_minor for e in effects))
        module = compiler.compile(source_of(stage, effects, rng), stage, vulkan_minor)
        (folder / f"{number:04}.{stage}.spv").write_bytes(module)
