; Saturate becomes GLSL.std.450 FClamp on bfloat16, which no extension allows. llc alone also gives its upper bound the wrong bits.
; RUN: %{exits} 1 %{llc} -O0 -mtriple=spirv1.6-unknown-vulkan1.3-compute --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o %t | FileCheck %s --implicit-check-not=error:
; CHECK: error: {{.*}} in function {{.*}}: GLSL.std.450 instructions with bfloat16 are not allowed by any extension

@cell = internal addrspace(3) global bfloat poison

define void @main() #0 {
  %x = load bfloat, ptr addrspace(3) @cell
  %r = call bfloat @llvm.spv.saturate.bf16(bfloat %x)
  store bfloat %r, ptr addrspace(3) @cell
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
