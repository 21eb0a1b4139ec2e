// Everyday kernels: the input of the rows that grow with a module's size. Each name ends in COPY.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define JOIN(name, copy) name##_##copy
#define NAMED(name, copy) JOIN(name, copy)
#define KERNEL(name) kernel void NAMED(name, COPY)

KERNEL(matmul)(global const float *a, global const float *b, global float *c, int n) {
  local float left[16][16], right[16][16];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
      sum = fma(left[y][k], right[k][x], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

KERNEL(gravity)(global const double4 *bodies, global double4 *forces, int n) {
  double4 self = bodies[get_global_id(0)], force = 0;
  for (int i = 0; i < n; ++i) {
    double4 ray = bodies[i] - self;
    double inverse = rsqrt(ray.x * ray.x + ray.y * ray.y + ray.z * ray.z + 1e-9);
    force += ray * (bodies[i].w * inverse * inverse * inverse);
  }
  forces[get_global_id(0)] = force;
}

KERNEL(histogram)(global const uchar4 *pixels, global uint *bins) {
  uchar4 pixel = pixels[get_global_id(0)];
  atomic_add(bins + ((77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8), 1);
}

KERNEL(blur)(global const half *in, global half *out, int width) {
  size_t at = get_global_id(1) * width + get_global_id(0);
  half edges = in[at - 1] + in[at + 1] + in[at - width] + in[at + width];
  out[at] = clamp(in[at] * 0.5h + edges * 0.125h, 0.0h, 1.0h);
}

KERNEL(sparse)(global const int *starts, global const int *columns, global const float *values,
               global const float *x, global float *y) {
  size_t row = get_global_id(0);
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; ++i)
    sum += values[i] * x[columns[i]];
  y[row] = sum;
}

KERNEL(hash)(global ulong *keys, int rounds) {
  ulong key = keys[get_global_id(0)];
  for (int i = 0; i < rounds; ++i)
    key = rotate(key ^ key >> 31, 27UL) * 0x94d049bb133111ebUL + popcount(key);
  keys[get_global_id(0)] = key;
}

#ifdef BFLOAT16
KERNEL(normalize)(global const __bf16 *in, global const __bf16 *gains, global __bf16 *out, int n) {
  size_t row = get_global_id(0) * n;
  float squares = 0;
  for (int i = 0; i < n; ++i)
    squares += (float)(__bf16)(in[row + i] * in[row + i]);
  __bf16 scale = (__bf16)rsqrt(squares / n);
  for (int i = 0; i < n; ++i)
    out[row + i] = __builtin_elementwise_abs((__bf16)(in[row + i] * scale)) * gains[i];
}
#endif

// llc doesn't declare the capability that this needs.
#ifdef UNDERDECLARED
KERNEL(magnitude)(global __bf16 *values) {
  values[get_global_id(0)] = __builtin_elementwise_abs(values[get_global_id(0)]);
}
#endif
