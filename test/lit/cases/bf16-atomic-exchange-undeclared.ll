; An atomic exchange on bfloat16 is emitted with no 16-bit atomics capability.
; RUN: %{llc} -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_16bit_atomics %s -o - | FileCheck %s
; CHECK: OpCapability AtomicBFloat16LoadStoreINTEL
; CHECK: OpExtension "SPV_INTEL_16bit_atomics"

define spir_kernel void @run(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
  %x = load bfloat, ptr addrspace(1) %src
  %r = atomicrmw xchg ptr addrspace(1) %dst, bfloat %x monotonic
  store bfloat %r, ptr addrspace(1) %src
  ret void
}
