; llc 22 can type the results of llvm.modf as integers.
; RUN: llc %{type-only} %s -o - | grep 'OpTypeInt 16'
; RUN: %{llc} %{type-only} --spirv-legal-legalize -filetype=obj %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=modf
; CHECK: OpExtInst %float %[[#]] trunc
target triple = "spirv64-unknown-unknown"

define spir_func bfloat @whole(bfloat %x) {
  %pair = call {bfloat, bfloat} @llvm.modf(bfloat %x)
  %r = extractvalue {bfloat, bfloat} %pair, 1
  ret bfloat %r
}
