#pragma once

#include "formats/document.h"
#include "resolve/problem.h"
#include "resolve/resolution.h"

namespace spirv_legal {

/// A module in the form that it came in, and what it requires. Immutable.
struct AnalyzedModule {
  /// Takes what Document takes.
  template <typename... Arguments>
  explicit AnalyzedModule(const Arguments &...arguments)
      : document(arguments...), analysis(analyze(document.module())) {}

  const Document document;
  const Analysis analysis;
};

/// A module on its way through the passes. Declarations change apart from its words, so that a fix
/// needs neither a copy nor a second analysis. A copy is cheap, and lets a pass try something.
class Draft {
public:
  /// `input` must outlive it.
  explicit Draft(const AnalyzedModule &input);

  [[nodiscard]] const AnalyzedModule &input() const { return *input_; }
  [[nodiscard]] const ModuleView &module() const { return current().document.module(); }
  [[nodiscard]] const Analysis &analysis() const { return current().analysis; }
  [[nodiscard]] const Declarations &declared() const { return declared_; }
  /// Lasts until the draft changes.
  [[nodiscard]] Subject subject() const { return {module(), analysis(), declared_}; }
  [[nodiscard]] bool wasRewritten() const { return !patches_.empty(); }

  void declare(Declarations declared) { declared_ = std::move(declared); }
  /// Takes a finished patch that leaves the declarations alone, and analyses the result.
  void apply(Patch patch);

  /// Maps sorted offsets in the module as it is now to offsets in the input.
  [[nodiscard]] std::vector<Offset> origins(std::vector<Offset> offsets) const;
  /// The same, from the module after `from` patches back to the one after `to` patches.
  [[nodiscard]] std::vector<Offset> origins(std::vector<Offset> offsets, std::size_t from,
                                            std::size_t to) const;
  [[nodiscard]] std::size_t patchCount() const { return patches_.size(); }
  /// Moves the problems' places from the module as it is now to the input.
  [[nodiscard]] Problems inInput(Problems problems) const;

  /// In the form of the input, in pieces that last only for the call.
  void write(const std::function<void(std::span<const std::string_view>)> &writer) const;
  [[nodiscard]] std::vector<Word> words() const;

private:
  [[nodiscard]] const AnalyzedModule &current() const { return rewritten_ ? *rewritten_ : *input_; }

  const AnalyzedModule *input_;
  std::shared_ptr<const AnalyzedModule> rewritten_;
  std::vector<std::shared_ptr<const Patch>> patches_;
  Declarations declared_;
};

} // namespace spirv_legal
