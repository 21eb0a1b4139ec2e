; For these, llc 22 makes up constants that are halves, or floats in a bfloat's place.
; RUN: llc %{arithmetic} %s -o - | grep 'OpConstant %%[0-9]* 1065353216$'
; RUN: %{llc} %{arithmetic} --spirv-legal-legalize %s -o - | FileCheck %s
; RUN: %{llc} %{arithmetic} --spirv-legal-legalize -filetype=obj %s -o %t.spv
; RUN: spirv-val %t.spv
target triple = "spirv1.6-unknown-vulkan1.3-library"

; CHECK-DAG: %[[#BFLOAT:]] = OpTypeFloat 16 0
; CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK-DAG: OpConstant %[[#BFLOAT]] 16256
; CHECK-DAG: %[[#FACTOR:]] = OpConstant %[[#FLOAT]] 0.30103

; CHECK: OpFMul %[[#FLOAT]] %[[#]] %[[#FACTOR]]
define bfloat @logarithm(bfloat %x) {
  %r = call bfloat @llvm.log10(bfloat %x)
  ret bfloat %r
}

; CHECK: NClamp
define <4 x bfloat> @saturate(<4 x bfloat> %x) {
  %r = call <4 x bfloat> @llvm.spv.saturate(<4 x bfloat> %x)
  ret <4 x bfloat> %r
}

; CHECK: OpAny
define i1 @any(<4 x bfloat> %x, half %other) {
  %r = call i1 @llvm.spv.any(<4 x bfloat> %x)
  ret i1 %r
}

; CHECK: OpAll
define i1 @all(<2 x bfloat> %x) {
  %r = call i1 @llvm.spv.all(<2 x bfloat> %x)
  ret i1 %r
}
