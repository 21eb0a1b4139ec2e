typedef __bf16 bf16x4 __attribute__((ext_vector_type(4)));

// x / (1 + e^-x), computed in bfloat16.
kernel void swish(global const bf16x4 *in, global bf16x4 *out) {
  size_t i = get_global_id(0);
  bf16x4 x = in[i];
  out[i] = x / ((__bf16)1.0f + __builtin_elementwise_exp(-x));
}
