#include "module/footprints.h"

#include "module/type_sizes.h"

namespace spirv_legal {
namespace {

constexpr std::size_t kLeafWidth = 64;

Footprint together(const Footprint &one, const Footprint &other) {
  return {one.separate + other.separate, largerOf(one.shared, other.shared)};
}

} // namespace

/// All leaves are at one depth. A leaf has a bit for each of the variables from `first` on.
Quantity bytesIn(std::span<const Footprint> variables) {
  Footprint total;
  for (const Footprint &variable : variables)
    total = together(total, variable);
  return total.separate + total.shared;
}

struct FootprintSets::Branch {
  Set low, high;
  std::size_t first = 0;
  std::uint64_t members = 0;
  Footprint total;
};

FootprintSets::Set FootprintSets::leaf(std::size_t first, std::uint64_t members) const {
  Footprint total;
  for (std::uint64_t rest = members; rest; rest &= rest - 1)
    total = together(total, variables_[first + std::countr_zero(rest)]);
  return std::make_shared<const Branch>(Branch{{}, {}, first, members, total});
}

FootprintSets::Set FootprintSets::fork(Set low, Set high) {
  const Footprint total =
      together(low ? low->total : Footprint{}, high ? high->total : Footprint{});
  return std::make_shared<const Branch>(Branch{std::move(low), std::move(high), 0, 0, total});
}

FootprintSets::Set FootprintSets::only(std::size_t variable) const {
  const std::size_t bit = variable % kLeafWidth;
  Set set = leaf(variable - bit, std::uint64_t{1} << bit);
  for (std::size_t width = kLeafWidth; width < variables_.size(); width *= 2)
    set = variable & width ? fork({}, set) : fork(set, {});
  return set;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the number of variables.
FootprintSets::Set FootprintSets::unionOf(const Set &one, const Set &other) const {
  if (!one || !other || one == other)
    return one ? one : other;
  const std::uint64_t members = one->members | other->members;
  Set low = unionOf(one->low, other->low);
  Set high = unionOf(one->high, other->high);
  // Of two equal branches every union picks the same one, so that equal sets come to share.
  for (const Set *known : {&std::min(one, other), &std::max(one, other)})
    if ((*known)->members == members && (*known)->low == low && (*known)->high == high)
      return *known;
  return members ? leaf(one->first, members) : fork(std::move(low), std::move(high));
}

Quantity FootprintSets::bytesIn(const Set &set) {
  return set ? set->total.separate + set->total.shared : Quantity{};
}

} // namespace spirv_legal
