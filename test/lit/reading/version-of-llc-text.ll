; llc's text states no version, and llc writes 1.4.
; RUN: llc --spirv-ext=+SPV_KHR_integer_dot_product %s -o %t
; RUN: spirv-legal --target=bmg %t
; RUN: spirv-legal --trim %t -o - | grep SPV_KHR_integer_dot_product

; An environment lowers the assumption, and never raises it.
; RUN: spirv-legal --target-env=spv1.2 %t
; RUN: spirv-legal --target-env=spv1.6 --target=bmg %t

; RUN: %{exits} 1 spirv-legal --input-version=1.6 --target=bmg %t | FileCheck %s --implicit-check-not=--input-version
; CHECK: error: the module is SPIR-V 1.6, but bmg supports at most 1.5

target triple = "spirv64-unknown-unknown"

declare spir_func i32 @_Z3dotDv4_cS_(<4 x i8>, <4 x i8>)

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load <4 x i8>, ptr addrspace(1) %p
  %r = call spir_func i32 @_Z3dotDv4_cS_(<4 x i8> %a, <4 x i8> %a)
  store i32 %r, ptr addrspace(1) %q
  ret void
}
