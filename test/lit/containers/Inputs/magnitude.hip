struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__attribute__((global)) void magnitude(__bf16 *p) { p[0] = __builtin_elementwise_abs(p[1]); }
