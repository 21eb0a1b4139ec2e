// A histogram of 1,024 bins of TYPE, which is float or half.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define OVERLOADED __attribute__((overloadable))
enum { Device = 1, Relaxed = 0 };

#ifdef BY_HAND
OVERLOADED uint __spirv_AtomicLoad(global uint *, int, int);
OVERLOADED uint __spirv_AtomicCompareExchange(global uint *, int, int, int, uint, uint);

static OVERLOADED void add(global float *bin, float value) {
  global uint *word = (global uint *)bin;
  uint seen = __spirv_AtomicLoad(word, Device, Relaxed), old;
  do {
    old = seen;
    uint sum = as_uint(as_float(old) + value);
    seen = __spirv_AtomicCompareExchange(word, Device, Relaxed, Relaxed, sum, old);
  } while (seen != old);
}

static OVERLOADED void add(global half *bin, half value) {
  global uint *word = (global uint *)((size_t)bin & ~3UL);
  uint shift = ((size_t)bin & 2) * 8;
  uint seen = __spirv_AtomicLoad(word, Device, Relaxed), old;
  do {
    old = seen;
    uint sum = as_ushort((half)(as_half((ushort)(old >> shift)) + value));
    uint both = (old & ~(0xffffU << shift)) | sum << shift;
    seen = __spirv_AtomicCompareExchange(word, Device, Relaxed, Relaxed, both, old);
  } while (seen != old);
}
#else
OVERLOADED TYPE __spirv_AtomicFAddEXT(global TYPE *, int, int, TYPE);
#define add(bin, value) __spirv_AtomicFAddEXT(bin, Device, Relaxed, value)
#endif

// The sums are small integers, so their order doesn't matter.
kernel void run(global TYPE *bins, global const uint *in) {
  size_t id = get_global_id(0);
  add(bins + (id * 37 & 1023), (TYPE)(float)(in[id] & 1));
}
