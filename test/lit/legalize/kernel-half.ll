; Without Float16 no half value remains, and vload_half still gets a pointer to half.
; RUN: llc -O0 %s -filetype=obj -o %t.spv
; RUN: spirv-legal --legalize --target=pvc %t.spv -o - | cmp - %t.spv
; RUN: spirv-legal --legalize --target=pvc:Float16- %t.spv -o %t.out && spirv-val %t.out
; RUN: spirv-dis %t.out | FileCheck %s --implicit-check-not='Capability Float16{{$}}' --implicit-check-not="Op{{[A-Za-z]+}} %half"
; RUN: spirv-legal --legalize --target=pvc:Float16- %t.out -o - | cmp - %t.out
; RUN: llc -O0 %s -o - | spirv-legal --legalize --target=pvc:Float16- -o - | spirv-legal --target=pvc:Float16-

target triple = "spirv64-unknown-unknown"

; CHECK: OpCapability Float16Buffer
; CHECK: %_ptr_CrossWorkgroup_half = OpTypePointer
; CHECK: [[HALVES:%[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_half
; CHECK-NEXT: OpExtInst %float {{.*}} vload_half {{.*}} [[HALVES]]
; CHECK: OpFAdd %float
define spir_kernel void @add(ptr addrspace(1) %data, half %step) {
  %wide = call spir_func float @_Z10vload_halfmPU3AS1KDh(i64 1, ptr addrspace(1) %data)
  %x = fptrunc float %wide to half
  %sum = fadd half %x, %step
  store half %sum, ptr addrspace(1) %data
  ret void
}
declare spir_func float @_Z10vload_halfmPU3AS1KDh(i64, ptr addrspace(1))
