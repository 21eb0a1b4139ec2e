#include "transforms/lowerings/list.h"

namespace spirv_legal {

std::span<const Lowering *const> allLowerings() {
  static constexpr const Lowering *kLowerings[] = {
#define LOWERING(name) &(name),
#include "transforms/lowerings/list.inc"
#undef LOWERING
  };
  return kLowerings;
}

} // namespace spirv_legal
