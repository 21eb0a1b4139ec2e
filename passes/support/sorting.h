#pragma once

#include <algorithm>

namespace spirv_legal {

/// A stable sort for items that are in order up to a short tail.
template <typename Range, typename Key> void sortMostlySorted(Range &items, Key key) {
  const auto tail = std::ranges::is_sorted_until(items, {}, key);
  std::ranges::stable_sort(tail, items.end(), {}, key);
  std::ranges::inplace_merge(items, tail, {}, key);
}

} // namespace spirv_legal
