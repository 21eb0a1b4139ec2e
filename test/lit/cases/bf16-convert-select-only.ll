; Loads, selects and conversions need only SPV_KHR_bfloat16, so nothing may be added.
; RUN: llc -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o %t.stock
; RUN: %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o %t 2>&1 | count 0
; RUN: cmp %t %t.stock

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst, i32 %n) {
  %x = load bfloat, ptr addrspace(1) %src
  %c = icmp eq i32 %n, 0
  %s = select i1 %c, bfloat %x, bfloat 0xR4040
  %w = fpext bfloat %s to float
  %m = fmul float %w, %w
  %r = fptrunc float %m to bfloat
  store bfloat %r, ptr addrspace(1) %dst
  ret void
}
