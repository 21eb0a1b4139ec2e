kernel void scale(global float *data) {
  data[get_global_id(0)] *= 2.0f;
}

// 0.1 is a double, so this kernel computes in double precision.
kernel void fade(global float *data) {
  data[get_global_id(0)] *= 0.1;
}
