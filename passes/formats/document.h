#pragma once

#include "formats/assembly.h"
#include "formats/hex.h"
#include "module/patch.h"

#include <memory>

namespace spirv_legal {

/// A module in the form that it came in: a binary in either byte order, a hex dump or assembly.
class Document {
public:
  /// `bytes` must outlive it. Assembly that states no version has the `given` one, or else is
  /// assumed to have what its writer would, up to `ceiling`. Throws Error.
  Document(std::string_view bytes, std::optional<Version> given, Version ceiling = kLatestVersion);
  /// The patched module, in the same form as `original`.
  Document(const Document &original, const Patch &patch);
  Document(const Document &) = delete;
  Document &operator=(const Document &) = delete;

  [[nodiscard]] const ModuleView &module() const { return *module_; }
  /// Null unless the form is assembly.
  [[nodiscard]] const Assembly *assembly() const { return assembly_.get(); }
  /// The bytes of the patched module, in this form. The pieces may point into the document, the
  /// patch and `storage`.
  [[nodiscard]] std::vector<std::string_view> write(const Patch &patch, std::string &storage) const;

private:
  void readBinary(std::string_view bytes);
  void readAssembly(Dialect dialect, Version defaultVersion, bool isAssumed);

  /// Empty for a patched binary, which has no bytes until it is written.
  std::string_view bytes_;
  std::string ownedText_;
  std::vector<Word> ownedWords_;
  bool isSwapped_ = false;
  /// Only a hex dump has one.
  std::optional<HexStyle> hexStyle_;
  std::unique_ptr<Assembly> assembly_;
  std::unique_ptr<ModuleView> module_;
};

} // namespace spirv_legal
