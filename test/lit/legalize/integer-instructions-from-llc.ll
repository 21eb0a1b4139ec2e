; The plugin rewrites the reversals and dot products that LLVM writes.
; LLVM takes these built-ins for float ones unless it may use the extension, so the plugin lets it.
; RUN: %{llc} -mtriple=spirv64-unknown-unknown -filetype=obj --spirv-legal-legalize %s -o %t
; RUN: spirv-val %t
; RUN: spirv-dis %t | FileCheck %s --implicit-check-not=OpExtension --implicit-check-not=OpBitReverse --implicit-check-not=Dot
; CHECK-DAG: OpShiftRightLogical
; CHECK-DAG: OpIMul
define spir_kernel void @run(ptr addrspace(1) %words, ptr addrspace(1) %bytes) {
  %x = load i32, ptr addrspace(1) %words
  %v = load <4 x i8>, ptr addrspace(1) %bytes
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  %dot = call spir_func i32 @_Z3dotDv4_cS_(<4 x i8> %v, <4 x i8> %v)
  %sum = call spir_func i32 @_Z28dot_acc_sat_4x8packed_ss_intjji(i32 %x, i32 %reversed, i32 %dot)
  store i32 %sum, ptr addrspace(1) %words
  ret void
}
declare spir_func i32 @_Z3dotDv4_cS_(<4 x i8>, <4 x i8>)
declare spir_func i32 @_Z28dot_acc_sat_4x8packed_ss_intjji(i32, i32, i32)
