// What must hold for any input at all. The fuzzers and the seeded tests both check these.
#pragma once

#include "containers/containers.h"
#include "spirv-legal/target.h"

#include <map>
#include <string>
#include <string_view>

namespace spirv_legal::testing {

/// Throws std::logic_error if the input breaks the property.
using Property = void (*)(std::string_view input);

/// By name: binary, text, container, fix, trim, legalize, prune, target-id, selector and
/// target-file.
const std::map<std::string, Property, std::less<>> &properties();

/// The targets on which the properties of modules are checked. make_seeds.py has their number.
const std::vector<Target> &targets();
/// The binary, marked so that the properties are checked on the target with this index.
std::string aimedAt(std::size_t target, std::string binary);

/// A file in memory. A read past its end breaks a property.
class BytesSource final : public containers::Source {
public:
  explicit BytesSource(std::string_view bytes) : bytes_(bytes) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  void read(std::uint64_t offset, std::span<char> into) const override;
  [[nodiscard]] std::uint64_t bytesRead() const { return bytesRead_; }

private:
  std::string_view bytes_;
  mutable std::uint64_t bytesRead_ = 0;
};

/// Through SPIRV-Tools. Empty if it refuses the text.
std::vector<std::uint32_t> assembledLlcText(std::string_view text);

/// Whether it starts like a binary in host byte order.
bool isBinary(std::string_view input);
std::string withOtherByteOrder(std::string_view bytes);

} // namespace spirv_legal::testing
