// Random bfloat16 kernels, each with the results that the host works out for it.
#pragma once

#include "operations.h"

namespace execution {

constexpr unsigned kProgramLanes = 4;
constexpr unsigned kProgramItems = 64;
/// Both buffers are tables of bfloat16, whose rows hold each work-item's lanes.
constexpr unsigned kRowLength = kProgramItems * kProgramLanes;

struct Step {
  std::string code;
  /// A scalar step writes only the first of a work-item's lanes.
  unsigned lanes;
  /// Any NaN will do for a NaN.
  std::vector<Bits> expected;
};

struct Program {
  /// A kernel `run(out, in)`, in which each step writes one row of `out`.
  std::string ir;
  std::vector<std::uint16_t> input;
  std::vector<Step> steps;
};

/// Has every kind of step, on scalars and on vectors, in random order and with random operands.
Program randomProgram(unsigned seed);

} // namespace execution
