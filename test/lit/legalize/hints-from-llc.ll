; With every extension allowed, llc writes FPFastMathDefault in place of ContractionOff.
; RUN: %{llc} --spirv-ext=all --spirv-legal-legalize --spirv-legal-target=bmg -filetype=obj %s -o %t
; RUN: spirv-val %t
; RUN: spirv-dis %t | FileCheck %s --implicit-check-not='{{ontrols2|FPFastMathDefault}}'
; CHECK: OpExecutionMode %{{.*}} ContractionOff
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %y = fmul float %x, %x
  store float %y, ptr addrspace(1) %p
  ret void
}
