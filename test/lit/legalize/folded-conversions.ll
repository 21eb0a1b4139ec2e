; llc 22 folds the conversion of an integer constant as half, in which 3 is 16896.
; RUN: llc %{type-only} %s -o - | grep 'OpConstant %%[0-9]* 16896$'
; RUN: for mode in -O0 -O2 --spirv-legal-check-only --spirv-legal-legalize; do \
; RUN:   %{llc} %{type-only} $mode %s -o - | FileCheck %s --implicit-check-not=16896 || exit 1; done
target triple = "spirv64-unknown-unknown"

; CHECK-DAG: OpDecorate %[[#ROUNDED:]] FPRoundingMode RTP
; CHECK-DAG: %[[#BFLOAT:]] = OpTypeFloat 16 0
; CHECK-DAG: %[[#THREE:]] = OpConstant %[[#BFLOAT]] 16448
; CHECK-DAG: %[[#MINUS_ONE:]] = OpConstant %[[#BFLOAT]] 49024
; CHECK-DAG: %[[#SUM:]] = OpConstant %[[#]] 3{{$}}
; CHECK-DAG: %[[#INEXACT:]] = OpConstant %[[#]] 257

; CHECK: OpReturnValue %[[#THREE]]
define spir_func bfloat @constant() {
  %r = sitofp i32 3 to bfloat
  ret bfloat %r
}

; CHECK: OpReturnValue %[[#THREE]]
define spir_func bfloat @one_lane() {
  %v = uitofp <1 x i32> <i32 3> to <1 x bfloat>
  %r = extractelement <1 x bfloat> %v, i32 0
  ret bfloat %r
}

; CHECK: OpConvertUToF %[[#BFLOAT]] %[[#SUM]]
define spir_func bfloat @folded_by_the_backend() {
  %sum = add i32 1, 2
  %r = uitofp i32 %sum to bfloat
  ret bfloat %r
}

; CHECK: %[[#ROUNDED]] = OpConvertSToF %[[#BFLOAT]] %[[#INEXACT]]
define spir_func bfloat @rounded_up() {
  %r = sitofp i32 257 to bfloat, !spirv.Decorations !{!{i32 39, i32 2}}
  ret bfloat %r
}

; CHECK: OpSelect %[[#BFLOAT]] %[[#]] %[[#MINUS_ONE]]
define spir_func bfloat @signed_truth(i1 %t) {
  %r = sitofp i1 %t to bfloat
  ret bfloat %r
}
