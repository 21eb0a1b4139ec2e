; llc 22 compiles this without declaring SPV_INTEL_bfloat16_arithmetic, and says nothing.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @magnitude(ptr addrspace(1) %data) {
  %x = load bfloat, ptr addrspace(1) %data
  %y = call bfloat @llvm.fabs.bf16(bfloat %x)
  store bfloat %y, ptr addrspace(1) %data
  ret void
}
