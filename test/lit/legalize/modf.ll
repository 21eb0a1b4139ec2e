; llc 22 types the results of llvm.modf as integers.
; RUN: llc %{type-only} -filetype=obj %s -o %t.spv
; RUN: not spirv-val %t.spv 2>&1 | grep 'modf: expected Result Type to be a float'
; RUN: %{llc} %{type-only} --spirv-legal-legalize -filetype=obj %s -o %t.spv
; RUN: spirv-val %t.spv
target triple = "spirv64-unknown-unknown"

define spir_func bfloat @fraction(bfloat %x) {
  %pair = call {bfloat, bfloat} @llvm.modf(bfloat %x)
  %r = extractvalue {bfloat, bfloat} %pair, 0
  ret bfloat %r
}
