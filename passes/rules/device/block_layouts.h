// Which of Vulkan's layout rules a type's offsets and strides obey, as spirv-val judges them.
#pragma once

#include "module/module.h"

#include <array>

namespace spirv_legal {

/// Extended is GLSL's std140 and Standard its std430. Relaxed rules align a vector that is a member
/// like its components, as long as it doesn't straddle 16 bytes.
enum class LayoutRules : std::uint8_t {
  Extended,
  RelaxedExtended,
  Standard,
  RelaxedStandard,
  Scalar
};

/// Judges each type once, from its parts. What a module leaves unstated is taken to fit.
class BlockLayouts {
public:
  explicit BlockLayouts(const ModuleView &module);
  [[nodiscard]] bool obeys(Id type, LayoutRules rules) const;

private:
  static constexpr std::size_t kRulesCount = toWord(LayoutRules::Scalar) + 1;
  /// A bit for each offset modulo 16.
  using Starts = std::uint16_t;
  static constexpr Starts kAnywhere = 0xFFFF;

  struct Fit {
    std::uint64_t alignment = 1;
    /// Where the type may start as far as straddling goes; nowhere if it breaks another rule.
    Starts starts = kAnywhere;
  };
  struct Layout {
    /// Up to the end of the last part, without padding.
    std::uint64_t size = 0;
    /// Set for a matrix and for arrays of them, whose layout is their member's to say.
    bool dependsOnMember = false;
    std::array<Fit, kRulesCount> fits;
  };
  struct Member {
    std::optional<Word> offset;
    Word matrixStride = 0;
    bool isRowMajor = false;
  };

  void readIdDecoration(Instruction instruction);
  [[nodiscard]] Layout layoutOf(Id type) const;
  [[nodiscard]] Layout layoutIn(const Member &member, Id type) const;
  [[nodiscard]] std::optional<Layout> measure(Instruction type, const Member &member) const;
  [[nodiscard]] static Layout measureScalar(std::uint64_t size);
  [[nodiscard]] Layout measureVector(Id component, std::uint64_t count) const;
  [[nodiscard]] Layout measureMatrix(op::TypeMatrix matrix, const Member &member) const;
  [[nodiscard]] Layout measureArray(Instruction array, const Member &member) const;
  [[nodiscard]] Layout measureStruct(op::TypeStruct structure) const;

  const ModuleView &module_;
  /// Of a bindless image or sampler.
  Word handleSize_ = 0;
  std::unordered_map<Id, Word> strides_;
  std::map<std::pair<Id, Word>, Member> members_;
  std::unordered_map<Id, Layout> layouts_;
};

} // namespace spirv_legal
