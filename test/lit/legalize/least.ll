; It does the least that the target needs, use by use.
; RUN: llc %{arithmetic} %s -filetype=obj -o %t.spv && llc %{arithmetic} %s -o %t.text
; RUN: spirv-legal --legalize %t.spv -o - | spirv-legal --print-requirements | FileCheck %s --check-prefix=NATIVE
; NATIVE: --spirv-ext=+SPV_INTEL_bfloat16_arithmetic,+SPV_KHR_bfloat16{{$}}
; RUN: spirv-legal --legalize %{type-only} %t.spv -o %t.wide
; RUN: spirv-dis %t.wide | FileCheck %s --check-prefixes=BOTH,WIDE --implicit-check-not=INTEL --implicit-check-not=FPRoundingMode
; RUN: spirv-legal --legalize %{type-only} %t.wide -o - | cmp - %t.wide
; RUN: spirv-legal --legalize --spirv-ext= %t.spv -o - | spirv-dis | FileCheck %s --check-prefixes=BOTH,ERASED --implicit-check-not=loat16
; RUN: spirv-legal --legalize --target=dg2:SPV_KHR_bfloat16- %t.spv -o - | spirv-dis | FileCheck %s --check-prefix=INTEL

; On llc's text it is exact: constants stay bits, and the result is the same module.
; RUN: spirv-legal --legalize --spirv-ext= %t.text -o %t.erased
; RUN: %{llc} --spirv-legal-legalize %s -o - | cmp - %t.erased
; RUN: FileCheck %s --check-prefix=TEXT < %t.erased
; RUN: %{llc} --spirv-legal-legalize --spirv-legal-target=tgllp:SPV_INTEL_bfloat16_conversion- --spirv-ext=+SPV_KHR_bfloat16 %s -o - | cmp - %t.erased

target triple = "spirv64-unknown-unknown"

; WIDE: OpCapability BFloat16TypeKHR
; BOTH: OpDecorate [[SUM:%[0-9]+]] FPFastMathMode NotNaN
; ERASED: OpConstant %ushort 16448
; BOTH: [[SUM]] = OpFAdd %float
; WIDE-NEXT: [[ROUNDED:%[0-9]+]] = OpFunctionCall %bfloat16
; ERASED-NEXT: [[ROUNDED:%[0-9]+]] = OpFunctionCall %ushort
; BOTH-NEXT: OpStore %data [[ROUNDED]]
; INTEL: OpExtension "SPV_INTEL_bfloat16_conversion"
; INTEL: OpConvertBF16ToFINTEL
; INTEL: OpConvertFToBF16INTEL
; TEXT: %[[#BITS:]] = OpTypeInt 16 0
; TEXT: OpConstant %[[#BITS]] 16448
; TEXT: ; -- Begin function add
define spir_kernel void @add(ptr addrspace(1) %data) {
  %x = load bfloat, ptr addrspace(1) %data
  %sum = fadd nnan bfloat %x, 0xR4040
  store bfloat %sum, ptr addrspace(1) %data
  ret void
}
