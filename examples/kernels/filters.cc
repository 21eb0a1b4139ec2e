#include <sycl/sycl.hpp>

class Scale;
class Fade;

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  float *data = sycl::malloc_shared<float>(64, queue);
  const sycl::nd_range<1> range{64, 64};
  queue.fill(data, 1.0f, 64);
  queue.parallel_for<Scale>(range, [=](sycl::nd_item<1> i) { data[i.get_global_id()] *= 2.0f; });
  // 0.1 is a double, so this kernel computes in double precision.
  queue.parallel_for<Fade>(range, [=](sycl::nd_item<1> i) { data[i.get_global_id()] *= 0.1; });
  queue.wait();
  sycl::free(data, queue);
}
