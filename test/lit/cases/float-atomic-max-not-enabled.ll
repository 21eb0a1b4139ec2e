; Float atomic max is in a different extension from float atomic add.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o %t | FileCheck %s --implicit-check-not=PLEASE
; CHECK: error: {{.*}} in function run {{.*}} require the following SPIR-V extension: SPV_EXT_shader_atomic_float_min_max

define spir_kernel void @run(ptr addrspace(1) %dst) {
  %old = atomicrmw fmax ptr addrspace(1) %dst, float 2.0 monotonic
  ret void
}
