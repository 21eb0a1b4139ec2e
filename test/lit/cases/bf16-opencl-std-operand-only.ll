; Only the operand of ilogb is bfloat16, so a check of result types misses it.
; RUN: %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o - | FileCheck %s
; CHECK: OpCapability BFloat16ArithmeticINTEL
; CHECK: OpExtension "SPV_INTEL_bfloat16_arithmetic"

declare spir_func <2 x i32> @_Z17__spirv_ocl_ilogbDv2_DF16b(<2 x bfloat>)

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load <2 x bfloat>, ptr addrspace(1) %src
  %r = call spir_func <2 x i32> @_Z17__spirv_ocl_ilogbDv2_DF16b(<2 x bfloat> %x)
  store <2 x i32> %r, ptr addrspace(1) %dst
  ret void
}
