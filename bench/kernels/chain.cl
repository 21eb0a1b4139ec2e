// STEPS multiply-adds on bfloat16 values. With LOOP they stay a loop, whose count is only known at
// run time. With STRICT the hand-written form rounds after each operation.
#ifdef BY_HAND
typedef ushort Stored;
typedef float Value;
static float load(ushort bits) { return as_float((uint)bits << 16); }
static uint rounded(float value) {
  uint bits = as_uint(value);
  bool isNan = (bits & 0x7fffffff) > 0x7f800000;
  return (isNan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000;
}
static ushort store(float value) { return rounded(value) >> 16; }
#else
typedef __bf16 Stored;
typedef __bf16 Value;
#define load(value) (value)
#define store(value) (value)
#endif

#if defined(BY_HAND) && defined(STRICT)
#define result(value) as_float(rounded(value))
#else
#define result(value) ((Value)(value))
#endif

#define STEPS 32

kernel void run(global Stored *restrict out, global const Stored *restrict in) {
  size_t id = get_global_id(0), count = get_global_size(0);
  Value x = load(in[id]), scale = load(in[count + id]), offset = load(in[2 * count + id]);
#ifdef LOOP
#pragma nounroll
  for (int i = 0; i < STEPS * (int)get_work_dim(); ++i)
#else
#pragma unroll
  for (int i = 0; i < STEPS; ++i)
#endif
    x = result(result(x * scale) + offset);
  out[id] = store(x);
}
