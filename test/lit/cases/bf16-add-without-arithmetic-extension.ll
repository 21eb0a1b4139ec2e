; With only SPV_KHR_bfloat16 allowed, llc aborts on an add that could be done in f32.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16 %s -o %t | FileCheck %s --implicit-check-not=PLEASE
; CHECK: error: {{.*}} in function run {{.*}} require the following SPIR-V extension: SPV_INTEL_bfloat16_arithmetic

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  %r = fadd bfloat %x, 0xR4040
  store bfloat %r, ptr addrspace(1) %dst
  ret void
}
