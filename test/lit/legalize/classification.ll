; llc 22 tests a bfloat with half's masks. The plugin fixes that in every mode.
; RUN: llc %{arithmetic} %s -o - | grep 'OpConstant %%[0-9]* 31744$'
; RUN: for mode in '' --spirv-legal-check-only --spirv-legal-legalize; do \
; RUN:   %{llc} -O2 %{arithmetic} $mode %s -o - | FileCheck %s --implicit-check-not=31744 || exit 1; done
; CHECK: OpConstant %[[#]] 2139095040
target triple = "spirv64-unknown-unknown"

define spir_func i1 @is_nan(bfloat %x) {
  %r = call i1 @llvm.is.fpclass.bf16(bfloat %x, i32 3)
  ret i1 %r
}

; CodeGenPrepare makes a class test of this.
define spir_func i1 @is_infinite(bfloat %x) {
  %magnitude = call bfloat @llvm.fabs.bf16(bfloat %x)
  %r = fcmp oeq bfloat %magnitude, 0xR7F80
  ret i1 %r
}
