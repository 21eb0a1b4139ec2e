// SPIRV-Tools, loaded on first use: linking it would double the time of a check on a binary.
#pragma once

#include "module/instruction.h"
#include "spirv-legal/error.h"

namespace spirv_legal {

/// An error at a line of a text.
class TextError : public Error {
public:
  TextError(const std::string &message, unsigned line) : Error(message), line_(line) {}
  [[nodiscard]] unsigned line() const { return line_; }

private:
  unsigned line_;
};

namespace spirv_tools {

/// Throws TextError.
std::vector<Word> assemble(std::string_view text);

struct Complaint {
  std::string message;
  /// False when SPIRV-Tools couldn't even parse the module.
  bool parsed;
};

/// What a device's features allow beyond its environment.
struct Allowances {
  bool relaxedLayout = false;
  bool standardUniformLayout = false;
  bool scalarLayout = false;
  bool workgroupScalarLayout = false;
  bool localSizeId = false;
  bool offsetTextureOperand = false;
  bool bitwiseOfAnyWidth = false;

  bool operator==(const Allowances &) const = default;
};

/// `environment` is one of spirv-val's names.
std::optional<Complaint> validate(std::span<const Word> words, const std::string &environment,
                                  const Allowances &allowances = {});

} // namespace spirv_tools
} // namespace spirv_legal
