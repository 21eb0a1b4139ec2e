#pragma once

#include "spirv-legal/process.h"

#include <memory>

namespace spirv_legal {

struct AnalyzedModule;

/// How to read assembly that states no version.
struct ReadOptions {
  /// If unset, llc's text is taken as 1.4 and other assembly as the latest, up to `highestVersion`.
  std::optional<Version> version;
  Version highestVersion = kLatestVersion;
};

/// A module that is analysed once, and then asked many times. It is immutable, so any number of
/// threads may use it at once, and copies share the analysis.
class Module {
public:
  /// Takes a binary in either byte order, a hex dump, assembly, or llc's text. Throws Error.
  explicit Module(std::string bytes, const ReadOptions &options = {});
  /// The same without a copy. `bytes` must outlive the module and its copies.
  static Module borrowing(std::string_view bytes, const ReadOptions &options = {});

  [[nodiscard]] Version version() const;
  /// In module order.
  [[nodiscard]] std::vector<std::string> entryPoints() const;

  [[nodiscard]] Result check(const Target &target = {}) const;
  /// What the whole module needs, and what each entry point does.
  [[nodiscard]] Requirements requirements() const;
  /// What it needs with only this entry point or export kept. Throws Error if there is none.
  [[nodiscard]] Requirements requirements(std::string_view entryPoint) const;
  [[nodiscard]] Result transform(std::vector<Pass> passes, const Target &target = {}) const;

  /// As the free functions of the same name. The options for reading have no effect.
  [[nodiscard]] Result process(const Options &options) const;
  [[nodiscard]] Result process(const Options &options, const ModuleWriter &write) const;

private:
  explicit Module(std::shared_ptr<const AnalyzedModule> analyzed)
      : analyzed_(std::move(analyzed)) {}
  friend const AnalyzedModule &analyzedOf(const Module &module) { return *module.analyzed_; }

  std::shared_ptr<const AnalyzedModule> analyzed_;
};

/// The options for reading that process() takes from `options`. Throws Error.
ReadOptions readOptionsOf(const Options &options);

} // namespace spirv_legal
