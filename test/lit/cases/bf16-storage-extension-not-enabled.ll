; A plain bfloat16 copy aborts llc, with no function name or location.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown %s -o %t | FileCheck %s --implicit-check-not=PLEASE
; CHECK: error: {{.*}} in function run {{.*}} require the following SPIR-V extension: SPV_KHR_bfloat16

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  store bfloat %x, ptr addrspace(1) %dst
  ret void
}
