// Picks among a requirement's alternatives.
#pragma once

#include "resolve/environment.h"

namespace spirv_legal {

class Chooser {
public:
  /// `present` is what is declared or already chosen. `demand` counts the open requirements that
  /// each capability would meet.
  Chooser(const Environment &environment, const Declarations &present,
          const std::map<Capability, unsigned> &demand)
      : environment_(environment), present_(present), demand_(demand) {}

  /// The best alternative that can be declared, with its extension and their prerequisites.
  [[nodiscard]] std::optional<Declarations> choose(const Requirement &requirement) const;
  [[nodiscard]] std::size_t countOptions(const Requirement &requirement) const;
  /// The capability, the best extension for it if it needs one, and their prerequisites.
  [[nodiscard]] Declarations withExtension(Capability capability) const;
  /// Whether it could be declared.
  [[nodiscard]] bool isViable(Capability capability) const;
  [[nodiscard]] bool isViable(std::string_view extension) const;

private:
  [[nodiscard]] Declarations withPrerequisites(Declarations chosen) const;
  [[nodiscard]] std::optional<Capability> chooseCapability(const Requirement &requirement) const;
  [[nodiscard]] std::optional<std::string_view>
  chooseExtension(const std::vector<std::string_view> &extensions) const;

  const Environment &environment_;
  const Declarations &present_;
  const std::map<Capability, unsigned> &demand_;
};

} // namespace spirv_legal
