; Output that gets no diagnostic is byte for byte llc's own, whatever llc's text makes of names
; and constants.
; RUN: for triple in spirv64 spirv32 spirv64v1.0 spirv64-amd-amdhsa spirv64-intel x86_64; do \
; RUN:   for flags in -O0 -O2 '-O2 -filetype=obj' '--spirv-ext=+SPV_INTEL_int4,+SPV_KHR_bit_instructions' '-asm-verbose=false'; do \
; RUN:     llc -mtriple=$triple $flags %s -o %t.stock && %{llc} -mtriple=$triple $flags %s -o %t 2>%t.errors && \
; RUN:     cmp %t %t.stock && count 0 < %t.errors || exit 1; \
; RUN:   done; done
; RUN: %{llc} -mtriple=spirv64 -stop-after=irtranslator %s -o - | grep G_STORE

define void @"odd\5Cname \22quoted\22\0A;\5C"(ptr addrspace(1) %h, ptr addrspace(1) %d, ptr addrspace(1) %f, ptr addrspace(1) %n, ptr addrspace(1) %l, i32 %k) {
entry:
  store volatile half 0xHFFFF, ptr addrspace(1) %h
  store volatile half 0xH0001, ptr addrspace(1) %h
  store volatile double 0x7FF0000000000000, ptr addrspace(1) %d
  store volatile double 0x0000000000000001, ptr addrspace(1) %d
  store volatile float 0x36A0000000000000, ptr addrspace(1) %f
  store volatile float 0x7FF8000000000000, ptr addrspace(1) %f
  store volatile i16 -2, ptr addrspace(1) %n
  store volatile i64 -2, ptr addrspace(1) %l
  %wide = sext i32 %k to i64
  switch i64 %wide, label %done [ i64 -5000000000, label %more  i64 -1, label %more ]
more:
  %odd = trunc i32 %k to i8
  %sum = add nsw i8 %odd, -3
  %back = sext i8 %sum to i16
  store i16 %back, ptr addrspace(1) %n
  switch i32 %k, label %done [ i32 -1, label %last ]
last:
  br label %done
done:
  ret void
}
