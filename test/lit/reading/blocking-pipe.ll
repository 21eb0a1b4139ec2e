; SPIRV-Headers 1.4.350 gives this instruction a result that it doesn't have.
; RUN: llc --spirv-ext=+SPV_ALTERA_blocking_pipes -filetype=obj %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-legal %t.spv
; RUN: spirv-legal --validate %t.spv
; RUN: spirv-dis %t.spv | spirv-legal
; RUN: llc --spirv-ext=+SPV_ALTERA_blocking_pipes %s -o - | spirv-legal

target triple = "spirv64-unknown-unknown"
declare spir_func void @_Z29__spirv_ReadPipeBlockingINTELIiEv8ocl_pipePiii(target("spirv.Pipe", 0), ptr addrspace(4), i32, i32)
define spir_kernel void @k(target("spirv.Pipe", 0) %p, ptr addrspace(1) %g) {
  %q = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  call spir_func void @_Z29__spirv_ReadPipeBlockingINTELIiEv8ocl_pipePiii(target("spirv.Pipe", 0) %p, ptr addrspace(4) %q, i32 4, i32 4)
  ret void
}
