// Tunes glibc's allocator for the tool's two workloads: one large module, or many small ones.
#include "heap.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <new>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace spirv_legal::tool {

void prepareHeap(std::size_t inputBytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  constexpr std::size_t kMostReserved = std::size_t{256} << 20;
  if (inputBytes < kHugePage / 2)
    return;
  // Grow the heap once, keep large blocks in it too, and never shrink it.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_TOP_PAD, static_cast<int>(std::min(8 * inputBytes, kMostReserved)));
  [[maybe_unused]] static void *volatile pinned = std::malloc(kHugePage / 8);
  char *const used = static_cast<char *>(pinned) + (kHugePage / 8);
  char *const boundary = used + (kHugePage - reinterpret_cast<std::uintptr_t>(used) % kHugePage);
  if (boundary < sbrk(0))
    madvise(boundary, static_cast<char *>(sbrk(0)) - boundary, MADV_HUGEPAGE);
  // What is left below the boundary would come in small pages, so take it out of use.
  if (void *grown = std::realloc(pinned, boundary - static_cast<char *>(pinned)))
    pinned = grown;
}

} // namespace spirv_legal::tool

namespace {

/// Each small module makes and frees hundreds of small blocks, but malloc's own cache holds only
/// seven of a size. These lists hold any number, linked through their first word.
constexpr std::size_t kSizeStep = 16;
thread_local std::array<void *, 32> freeBlocks;

} // namespace

void *operator new(std::size_t size) {
  const std::size_t steps = (size / kSizeStep) + 1;
  if (steps < freeBlocks.size() && freeBlocks[steps])
    return std::exchange(freeBlocks[steps], *static_cast<void **>(freeBlocks[steps]));
  if (void *block = std::malloc(steps < freeBlocks.size() ? steps * kSizeStep : size))
    return block;
  throw std::bad_alloc();
}

void operator delete(void *block) noexcept { std::free(block); }

void operator delete(void *block, std::size_t size) noexcept {
  const std::size_t steps = (size / kSizeStep) + 1;
  if (block && steps < freeBlocks.size())
    *static_cast<void **>(block) = std::exchange(freeBlocks[steps], block);
  else
    std::free(block);
}
