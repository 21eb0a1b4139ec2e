; Two fast-math operations share a 32-bit value. A strict one rounds its operands and its result.
; RUN: llc -O0 %{arithmetic} %s -filetype=obj -o %t.spv
; RUN: spirv-legal --legalize %{type-only} %t.spv -o %t.wide && spirv-val %t.wide
; RUN: spirv-dis %t.wide | FileCheck %s --implicit-check-not=OpFConvert
; RUN: llc -O0 %{arithmetic},+SPV_KHR_float_controls2 %s -filetype=obj -o %t.spv
; RUN: spirv-legal --legalize --spirv-ext=+SPV_KHR_float_controls2 %t.spv -o - | spirv-dis | FileCheck %s

target triple = "spirv64-unknown-unknown"

; CHECK: [[PRODUCT:%[a-z0-9]+]] = OpFMul %float
; CHECK: [[NEGATED:%[a-z0-9]+]] = OpFNegate %float [[PRODUCT]]
; CHECK: [[SUM:%[a-z0-9]+]] = OpFAdd %float [[NEGATED]]
; CHECK-NEXT: [[NARROW:%[a-z0-9]+]] = OpFunctionCall {{.*}} [[SUM]]
; CHECK-NEXT: [[ROUNDED:%[0-9]+]] = OpFunctionCall %float {{.*}} [[NARROW]]
; CHECK: OpFDiv %float [[ROUNDED]]
; CHECK-NEXT: [[QUOTIENT:%[a-z0-9]+]] = OpFunctionCall
; CHECK: [[STRICT:%[0-9]+]] = OpFunctionCall %float {{.*}} [[QUOTIENT]]
; CHECK: OpFSub %float [[STRICT]]
define spir_kernel void @chain(ptr addrspace(1) %data, bfloat %y) {
  %x = load bfloat, ptr addrspace(1) %data
  %product = fmul fast bfloat %x, %y
  %negated = fneg bfloat %product
  %sum = fadd fast bfloat %negated, %x
  %quotient = fdiv bfloat %sum, %y
  %difference = fsub fast bfloat %quotient, %y
  store bfloat %difference, ptr addrspace(1) %data
  ret void
}
