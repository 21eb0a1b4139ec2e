; OpenCL.std exp returns bfloat16, yet the arithmetic capability is not declared although it is allowed.
; RUN: %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o - | FileCheck %s
; CHECK: OpCapability BFloat16ArithmeticINTEL
; CHECK: OpExtension "SPV_INTEL_bfloat16_arithmetic"

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  %r = call bfloat @llvm.exp.bf16(bfloat %x)
  store bfloat %r, ptr addrspace(1) %dst
  ret void
}
