#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Copy { float copy[]; };

void main() {
  copy[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x];
}
