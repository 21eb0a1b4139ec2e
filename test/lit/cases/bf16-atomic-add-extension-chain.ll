; A bfloat16 atomic add needs two more extensions and llc names one per failed run.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16 %s -o %t | FileCheck %s --implicit-check-not=PLEASE
; CHECK-DAG: error: {{.*}} in function run {{.*}} require the following SPIR-V extension: SPV_INTEL_16bit_atomics
; CHECK-DAG: error: {{.*}} in function run {{.*}} require the following SPIR-V extension: SPV_EXT_shader_atomic_float_add

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  %old = atomicrmw fadd ptr addrspace(1) %dst, bfloat %x monotonic
  ret void
}
