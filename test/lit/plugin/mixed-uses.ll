; A function gets one line for each kind of use, though one extension would fix them all.
; RUN: %{exits} 1 %{llc} %{type-only} %s -o - | FileCheck %s --implicit-check-not=error:
; CHECK: error: {{.*}} in function both {{.*}}: Arithmetic instructions with bfloat16 arguments require the following SPIR-V extension: SPV_INTEL_bfloat16_arithmetic
; CHECK: error: {{.*}} in function both {{.*}}: OpenCL Extended instructions with bfloat16 require the following SPIR-V extension: SPV_INTEL_bfloat16_arithmetic
target triple = "spirv64-unknown-unknown"

define spir_func bfloat @both(bfloat %x) {
  %sum = fadd bfloat %x, %x
  %product = fmul bfloat %sum, %x
  %r = call bfloat @llvm.fabs.bf16(bfloat %product)
  ret bfloat %r
}
