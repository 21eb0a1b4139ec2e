// bfloat16 values on the host, by way of LLVM's APFloat.
#pragma once

#include "operations.h"

#include <llvm/ADT/APFloat.h>

#include <bit>

namespace execution {

using llvm::APFloat;

constexpr APFloat::roundingMode kNearest = APFloat::rmNearestTiesToEven;

inline APFloat bf(Bits bits) { return {APFloat::BFloat(), llvm::APInt(16, bits)}; }
inline Bits bitsOf(const APFloat &value) { return value.bitcastToAPInt().getZExtValue(); }

inline double real(Bits bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
}

inline APFloat converted(APFloat value, const llvm::fltSemantics &to,
                         APFloat::roundingMode mode = kNearest) {
  bool losesInformation = false;
  value.convert(to, mode, &losesInformation);
  return value;
}

inline Bits rounded(double value) { return bitsOf(converted(APFloat(value), APFloat::BFloat())); }

/// The predicates of fcmp, in the order of their numbers, which start at 1.
constexpr const char *kPredicates[] = {"oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                       "uno", "ueq", "ugt", "uge", "ult", "ule", "une"};

/// A predicate's number has a bit for equal, greater, less and unordered.
inline bool holds(unsigned predicate, Bits left, Bits right) {
  constexpr unsigned kBitFor[] = {4, 1, 2, 8};
  return (predicate & kBitFor[bf(left).compare(bf(right))]) != 0;
}

} // namespace execution
