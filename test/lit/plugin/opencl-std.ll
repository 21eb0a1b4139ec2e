; RUN: %{llc} -O0 %{arithmetic} %s -o - | FileCheck %s
; RUN: %{llc} -O2 %{arithmetic} %s -o - | FileCheck %s
; RUN: %{llc} -O0 %{arithmetic} %s -filetype=obj -o - | spirv-legal --validate 2>&1 | count 0
; RUN: %{llc} -O2 %{arithmetic} %s -filetype=obj -o - | spirv-legal --validate 2>&1 | count 0

; RUN: for flags in -O0 -O2 '-O0 -filetype=obj' '-O2 -filetype=obj' -filetype=null; do rm -f %t; \
; RUN:   %{exits} 1 %{llc} $flags %{type-only} %s -o %t | FileCheck %s --check-prefix=ERROR --implicit-check-not=error: --implicit-check-not=PLEASE && \
; RUN:   test ! -e %t || exit 1; done

; The last list wins, as in llc.
; RUN: %{exits} 1 %{llc} %{arithmetic} %{type-only} %s -o - | FileCheck %s --check-prefix=ERROR
; RUN: %{exits} 1 %{llc} %{arithmetic} --spirv-legal-check-only %s -o - | FileCheck %s --check-prefix=UNMENDED

; The tool on stock llc's output, both ways.
; RUN: llc %{type-only} %s -o %t.text && llc %{type-only} %s -filetype=obj -o %t.spv
; RUN: spirv-legal --fix %{arithmetic} %t.text -o - | FileCheck %s
; RUN: %{exits} 1 spirv-legal --fix --max-uses=0 %{type-only} %t.spv -o %t.out | FileCheck %s --check-prefix=TOOL

target triple = "spirv64-unknown-unknown"

; CHECK: OpCapability BFloat16TypeKHR
; CHECK: OpCapability BFloat16ArithmeticINTEL
; CHECK: OpExtension "SPV_KHR_bfloat16"
; CHECK: OpExtension "SPV_INTEL_bfloat16_arithmetic"
; CHECK-DAG: %[[#BF:]] = OpTypeFloat 16 0
; CHECK-DAG: %[[#BF2:]] = OpTypeVector %[[#BF]] 2
; UNMENDED: error: {{.*}} in function test_fabs {{.*}} require capability BFloat16ArithmeticINTEL
; TOOL: function 'test_fabs', {{.*}} error: OpenCL Extended instructions with bfloat16 require
; TOOL: function 'test_fabs_vector'
; TOOL: function 'test_ilogb'
; TOOL: function 'test_ilogb_vector'

; CHECK: %[[#X:]] = OpFunctionParameter %[[#BF]]
; CHECK: OpExtInst %[[#BF]] %[[#]] fabs %[[#X]]
; ERROR: error: <unknown>:0:0: in function test_fabs bfloat (bfloat): OpenCL Extended instructions with bfloat16 require the following SPIR-V extension: SPV_INTEL_bfloat16_arithmetic{{$}}
define spir_func bfloat @test_fabs(bfloat %x) {
  %r = call bfloat @llvm.fabs.bf16(bfloat %x)
  %s = call bfloat @llvm.exp.bf16(bfloat %r)
  ret bfloat %s
}

; CHECK: %[[#X:]] = OpFunctionParameter %[[#BF2]]
; CHECK: OpExtInst %[[#BF2]] %[[#]] fabs %[[#X]]
; ERROR: error: <unknown>:0:0: in function test_fabs_vector <2 x bfloat> (<2 x bfloat>): OpenCL Extended
define spir_func <2 x bfloat> @test_fabs_vector(<2 x bfloat> %x) {
  %r = call <2 x bfloat> @llvm.fabs.v2bf16(<2 x bfloat> %x)
  ret <2 x bfloat> %r
}

; CHECK: %[[#X:]] = OpFunctionParameter %[[#BF]]
; CHECK: OpExtInst %[[#]] %[[#]] ilogb %[[#X]]
; ERROR: error: <unknown>:0:0: in function test_ilogb i32 (bfloat): OpenCL Extended instructions with bfloat16 require the following SPIR-V extension: SPV_INTEL_bfloat16_arithmetic{{$}}
define spir_func i32 @test_ilogb(bfloat %x) {
  %r = call spir_func i32 @_Z17__spirv_ocl_ilogbDF16b(bfloat %x)
  ret i32 %r
}

; CHECK: %[[#X:]] = OpFunctionParameter %[[#BF2]]
; CHECK: OpExtInst %[[#]] %[[#]] ilogb %[[#X]]
; ERROR: error: <unknown>:0:0: in function test_ilogb_vector <2 x i32> (<2 x bfloat>): OpenCL Extended
define spir_func <2 x i32> @test_ilogb_vector(<2 x bfloat> %x) {
  %r = call spir_func <2 x i32> @_Z17__spirv_ocl_ilogbDv2_DF16b(<2 x bfloat> %x)
  ret <2 x i32> %r
}

define spir_func half @half_is_innocent(half %x) {
  %r = call half @llvm.fabs.f16(half %x)
  ret half %r
}

declare spir_func i32 @_Z17__spirv_ocl_ilogbDF16b(bfloat)
declare spir_func <2 x i32> @_Z17__spirv_ocl_ilogbDv2_DF16b(<2 x bfloat>)
