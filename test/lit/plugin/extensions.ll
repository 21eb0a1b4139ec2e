; llc's text for these has numbers where spirv-as wants names. The plugin must still read it.
; RUN: llc --spirv-ext=all,-SPV_KHR_float_controls2 %s -o %t.stock
; RUN: %{llc} --spirv-ext=all,-SPV_KHR_float_controls2 %s -o %t 2>&1 | count 0
; RUN: cmp %t %t.stock

; Stock llc aborts on the first extension that is missing. With the plugin, one run names them all.
; RUN: %{exits} 1 %{llc} %s -o %t | FileCheck %s --implicit-check-not=PLEASE
; CHECK-DAG: in function hints {{.*}} SPIR-V extension: SPV_INTEL_cache_controls
; CHECK-DAG: in function clock {{.*}} SPIR-V extension: SPV_KHR_shader_clock
; CHECK-DAG: in function assembly {{.*}} SPIR-V extension: SPV_INTEL_inline_assembly
; CHECK-DAG: in function shuffle {{.*}} SPIR-V extension: SPV_INTEL_subgroups
; CHECK-DAG: in function convert {{.*}} SPIR-V extension: SPV_INTEL_bfloat16_conversion
; CHECK-DAG: in function matrix {{.*}} SPIR-V extension: SPV_KHR_cooperative_matrix
target triple = "spirv64v1.6-unknown-unknown"

define spir_func float @hints(ptr addrspace(1) %p, ptr addrspace(1) %h) {
  %q = getelementptr float, ptr addrspace(1) %p, i64 1, !spirv.Decorations !{!{i32 6442, i32 0, i32 1}}
  %x = load float, ptr addrspace(1) %q
  %y = fdiv float %x, 3.0, !fpmath !{float 2.5}
  call spir_func void @_Z15vstore_half_rtzfmPU3AS1Dh(float %y, i64 0, ptr addrspace(1) %h)
  ret float %y
}

define spir_func i64 @clock() {
  %r = call spir_func i64 @_Z17clock_read_devicev()
  ret i64 %r
}

define spir_func void @assembly() {
  call void asm sideeffect "nop \22a\22", ""()
  ret void
}

define spir_func i32 @shuffle(i32 %x) {
  %r = call spir_func i32 @_Z23intel_sub_group_shuffleij(i32 %x, i32 1)
  ret i32 %r
}

define spir_func i16 @convert(float %x) {
  %r = call spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float %x)
  ret i16 %r
}

define spir_func void @matrix(ptr addrspace(1) %p) {
  %m = call spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z32__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %p, i32 0, i64 8, i32 1)
  %r = call spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z34__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %m, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %m, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %m, i32 12)
  ret void
}

declare spir_func void @_Z15vstore_half_rtzfmPU3AS1Dh(float, i64, ptr addrspace(1))
declare spir_func i64 @_Z17clock_read_devicev()
declare spir_func i32 @_Z23intel_sub_group_shuffleij(i32, i32)
declare spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float)
declare spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z32__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64, i32)
declare spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @_Z34__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2), target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2), target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2), i32)
