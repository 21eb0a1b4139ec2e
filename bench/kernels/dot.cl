// Sums 16 dot products of four packed bytes, which are signed with SIGNED.
#ifdef SIGNED
typedef int Sum;
typedef char Byte;
#define PACKED_DOT dot_4x8packed_ss_int
#else
typedef uint Sum;
typedef uchar Byte;
#define PACKED_DOT dot_4x8packed_uu_uint
#endif

#ifdef BY_HAND
static Sum product(uint a, uint b, int shift) { return (Byte)(a >> shift) * (Byte)(b >> shift); }
static Sum packedDot(uint a, uint b) {
  return product(a, b, 0) + product(a, b, 8) + product(a, b, 16) + product(a, b, 24);
}
#else
__attribute__((overloadable, const)) Sum PACKED_DOT(uint, uint);
#define packedDot PACKED_DOT
#endif

kernel void run(global Sum *restrict out, global const uint *restrict in) {
  size_t id = get_global_id(0), count = get_global_size(0);
  Sum sum = 0;
#pragma unroll
  for (int i = 0; i < 16; ++i)
    sum += packedDot(in[id + i], in[count + id + i]);
  out[id] = sum;
}
