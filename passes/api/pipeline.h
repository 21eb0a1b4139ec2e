#pragma once

#include "formats/document.h"
#include "resolve/problem.h"
#include "resolve/resolution.h"
#include "spirv-legal/process.h"

namespace spirv_legal {

/// A module on its way through the passes. Declarations change apart from its words, so that a fix
/// needs neither a copy nor a second analysis.
class Pipeline {
public:
  /// `input` must outlive it.
  explicit Pipeline(const Document &input);

  [[nodiscard]] const Document &input() const { return input_; }
  [[nodiscard]] Subject subject() const { return {current().module(), analysis_, declared_}; }
  [[nodiscard]] bool wasRewritten() const { return !patches_.empty(); }

  /// Returns the pass's notes and refusals, with their places in the input.
  Problems run(Pass pass, const Options &options);
  /// The problems of the module as it is now, with their places in the input.
  [[nodiscard]] Problems check(const Options &options) const;
  /// Maps sorted offsets in the module as it is now to offsets in the input.
  [[nodiscard]] std::vector<Offset> origins(std::vector<Offset> offsets) const;

  void write(const ModuleWriter &writer) const;
  [[nodiscard]] std::vector<Word> words() const;

private:
  [[nodiscard]] const Document &current() const { return rewritten_ ? *rewritten_ : input_; }
  [[nodiscard]] Problems inInput(Problems problems) const;
  Problems fix(const Options &options);
  Problems legalize(const Target &given);

  const Document &input_;
  std::unique_ptr<Document> rewritten_;
  std::vector<Patch> patches_;
  Analysis analysis_;
  Declarations declared_;
};

} // namespace spirv_legal
