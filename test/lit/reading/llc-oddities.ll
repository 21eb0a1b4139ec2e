; What llc prints that spirv-as can't read. The plugin must still add what is missing.
; RUN: %{llc} -O0 --spirv-ext=all %s -o %t 2>&1 | FileCheck %s --check-prefix=ERR
; RUN: FileCheck %s < %t
; RUN: spirv-legal %t

; ERR: Some operands of OpDecorate are unknown

; CHECK: OpCapability BFloat16ArithmeticINTEL
; CHECK: OpDecorate %{{[0-9]+}} UNKNOWN 1111575629 0
; CHECK-DAG: OpConstant %{{[0-9]+}} 4294967294 4294967295 {{[0-9]+ [0-9]+$}}
; CHECK-DAG: OpSpecConstant %{{[0-9]+}} 0 3220701184
; CHECK: OpCopyMemorySized {{.*}}NoAliasINTELMask
; CHECK: OpSwitch %{{[0-9]+}} %{{[0-9]+}} 1 0 0 0 %
; CHECK: .globl other_name
; CHECK: other_name = f

target triple = "spirv64-unknown-unknown"

@g = addrspace(1) global i32 1, !spirv.Decorations !0
@other_name = alias void (ptr, ptr, i128, bfloat), ptr @f

declare double @_Z20__spirv_SpecConstantid(i32, double)

define void @f(ptr %p, ptr %q, i128 %wide, bfloat %x) {
  store i128 -2, ptr %p
  %d = call double @_Z20__spirv_SpecConstantid(i32 1, double -1.5)
  store double %d, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 8 %q, i64 8, i1 true), !noalias !2
  switch i128 %wide, label %done [i128 1, label %absolute]
absolute:
  %y = call bfloat @llvm.fabs.bf16(bfloat %x)
  store bfloat %y, ptr %q
  br label %done
done:
  ret void
}

!0 = !{!1}
!1 = !{i32 5826, !"MLAB"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
