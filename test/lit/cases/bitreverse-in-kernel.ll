; OpBitReverse accepts Shader or BitInstructions and only the second is usable in OpenCL.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64-unknown-unknown %s -o %t | FileCheck %s --implicit-check-not=PLEASE
; CHECK: error: {{.*}} in function run {{.*}} require the following SPIR-V extension: SPV_KHR_bit_instructions

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load i32, ptr addrspace(1) %src
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  store i32 %r, ptr addrspace(1) %dst
  ret void
}
