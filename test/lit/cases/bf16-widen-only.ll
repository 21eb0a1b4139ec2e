; The module is legal but a driver without SPV_KHR_bfloat16 refuses it, though an i16 shift would do the job.
; RUN: llc -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16 %s -o %t.stock
; RUN: %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16 %s -o %t 2>&1 | count 0
; RUN: cmp %t %t.stock

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  %r = fpext bfloat %x to float
  store float %r, ptr addrspace(1) %dst
  ret void
}
