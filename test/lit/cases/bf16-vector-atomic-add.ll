; No extension here covers an atomic add on a pair of bfloat16 values.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_16bit_atomics,+SPV_EXT_shader_atomic_float_add,+SPV_NV_shader_atomic_fp16_vector %s -o %t | FileCheck %s
; CHECK: {{error|ERROR}}: {{.*}}atomic vector float instruction cannot be a bfloat16

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load <2 x bfloat>, ptr addrspace(1) %src
  %old = atomicrmw fadd ptr addrspace(1) %dst, <2 x bfloat> %x monotonic
  ret void
}
