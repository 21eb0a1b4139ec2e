#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float16_t values[]; };

void main() {
  float16_t value = values[gl_GlobalInvocationID.x];
  values[gl_GlobalInvocationID.x] = value * value;
}
