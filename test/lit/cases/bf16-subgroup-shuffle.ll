; Neither bfloat16 extension lists subgroup shuffles, so the value has to travel as i16.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o %t | FileCheck %s
; CHECK: error: {{.*}} in function {{.*}}: Group operations with bfloat16 are not allowed by any extension

declare spir_func bfloat @_Z33__spirv_GroupNonUniformShuffleXoriDF16bj(i32, bfloat, i32)

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  %r = call spir_func bfloat @_Z33__spirv_GroupNonUniformShuffleXoriDF16bj(i32 3, bfloat %x, i32 1)
  store bfloat %r, ptr addrspace(1) %dst
  ret void
}
