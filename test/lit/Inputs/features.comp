#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_bfloat16 : require

// FEATURES picks what the shader uses, a bit for each.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint64_t wide; float sum; uint count; float16_t h; uint8_t b; bfloat16_t brain; } data;
layout(binding = 1) uniform imageCubeArray cubes;
layout(binding = 2) uniform sampler1D tables[];
layout(buffer_reference) buffer Node { int16_t value; };
layout(push_constant) uniform Push { Node node; } push;
shared float tile[64];

void main() {
  uint id = gl_LocalInvocationIndex;
  float x = float(data.h) + float(uint(data.b));
#if FEATURES & 1
  x += float(data.h * data.h) + float(data.b * data.b) + float(double(x) * 0.1lf);
#endif
#if FEATURES & 2
  atomicAdd(data.wide, 1ul);
  atomicAdd(data.sum, x);
#endif
#if FEATURES & 4
  x += imageLoad(cubes, ivec3(id)).x + textureLod(tables[nonuniformEXT(id)], x, 0).x;
#endif
#if FEATURES & 8
  x += subgroupAdd(x) + subgroupClusteredMax(x, 4) + subgroupBroadcastFirst(x);
#endif
#if FEATURES & 16
  x += float(int(push.node.value)) + float(clockRealtime2x32EXT().x);
#endif
#if FEATURES & 32
  tile[id] = x;
  barrier();
  atomicStore(data.count, uint(tile[63 - id]), gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
#endif
#if FEATURES & 64
  data.brain = dot(bf16vec2(data.brain), bf16vec2(x));
#endif
  data.h = float16_t(x);
}
