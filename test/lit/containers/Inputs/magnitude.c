void magnitude(__bf16 *p) {
#pragma omp target map(p[0 : 2])
  p[0] = __builtin_elementwise_abs(p[1]);
}
