#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

// The bindings are those of pipelines.h.
#define TEXTURE layout(binding = 1) uniform
#define IMAGE(format) layout(binding = 3, format) uniform
#define TEXELS layout(binding = 4) uniform
#define STORAGE_TEXELS layout(binding = 5, r32f) uniform
#define UNIFORM layout(binding = 6) uniform U
#define BUFFER layout(binding = 7) buffer B
#define ATTACHMENT layout(binding = 10, input_attachment_index = 0) uniform
#define SCENE layout(binding = 11) uniform accelerationStructureEXT scene
#define PUSH layout(push_constant) uniform P

#define RELAXED(scope) gl_Scope##scope, gl_StorageSemanticsNone, gl_SemanticsRelaxed
// Declares a capability that glslang leaves out.
#define CAPABILITY(number) spirv_decorate(capabilities = [number], 0) int declared##number

// Somewhere to take values from and put results, which needs no feature.
int i;
float f;
vec4 v;
