; llc puts FPRoundingMode on constrained arithmetic, where it is invalid.
; DEFINE: %{compile} = %{llc} -mtriple=spirv64 -filetype=obj %{arithmetic} -o %t.spv
; RUN: %{exits} 1 %{compile} %s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: Rounding modes on bfloat16 operations are allowed only on conversions

; RUN: %{compile} --spirv-legal-legalize %s
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=FPRoundingMode
; CHECK: OpFAdd %float

; RUN: sed s/tonearest/towardzero/ %s > %t.ll
; RUN: %{exits} 1 %{compile} --spirv-legal-legalize %t.ll 2>&1 | FileCheck %s --check-prefix=DIRECTED
; DIRECTED: its 32-bit form can't take its rounding mode

define spir_func bfloat @add(bfloat %a, bfloat %b) strictfp {
  %sum = call bfloat @llvm.experimental.constrained.fadd(bfloat %a, bfloat %b, metadata !"round.tonearest", metadata !"fpexcept.strict")
  ret bfloat %sum
}
