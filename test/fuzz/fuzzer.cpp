// A libFuzzer target for the property that the program is named after, as in fuzz-trim.
#include "fuzz/mutate.h"
#include "fuzz/properties.h"

#include <cstring>

namespace {

spirv_legal::testing::Property property;

} // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's
// interface.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t maxSize);

int LLVMFuzzerInitialize(int * /*argc*/, char ***argv) {
  const std::string program = (*argv)[0];
  property = spirv_legal::testing::properties().at(program.substr(program.rfind("fuzz-") + 5));
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  property({reinterpret_cast<const char *>(data), size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size, std::size_t maxSize,
                                    unsigned seed) {
  const std::string input(data, data + size);
  if (!spirv_legal::testing::isBinary(input) || seed % 4 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::mt19937 random(seed);
  const std::string mutant = spirv_legal::testing::mutateModule(input, random);
  if (mutant.size() > maxSize)
    return size;
  std::memcpy(data, mutant.data(), mutant.size()); // NOLINT(bugprone-not-null-terminated-result)
  return mutant.size();
}
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
