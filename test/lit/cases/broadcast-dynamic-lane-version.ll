; No declaration helps: a run-time lane index needs the header raised from 1.3 to 1.5.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv64v1.3-unknown-unknown %s -o %t | FileCheck %s
; CHECK: error: {{.*}} in function {{.*}}: Broadcasts from a lane chosen at run time require SPIR-V 1.5, but the module is 1.3

declare spir_func i32 @_Z31sub_group_non_uniform_broadcastij(i32, i32)

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %lane = load i32, ptr addrspace(1) %src
  %r = call spir_func i32 @_Z31sub_group_non_uniform_broadcastij(i32 7, i32 %lane)
  store i32 %r, ptr addrspace(1) %dst
  ret void
}
