// 8- and 16-bit types in memory that the host or another stage sees. Int8, Int16 and Float16 let a
// module declare these, but don't stand in for the features.
#include "module/decorations.h"
#include "rules/device/feature_rule.h"
#include "rules/device/memory_access.h"

namespace spirv_legal {
namespace {

struct Width {
  Traits traits;
  std::string_view subject;
};
constexpr std::array<Width, 2> kWidths{
    {{trait::kInt8 | trait::kFloat8, "8-bit values"},
     {trait::kInt16 | trait::kHalf | trait::kBFloat16, "16-bit values"}}};
constexpr Traits kNarrow = kWidths[0].traits | kWidths[1].traits;

struct Place {
  struct OfWidth {
    std::string_view feature, vuid;
  };
  std::string_view where;
  /// As in kWidths.
  std::array<OfWidth, 2> widths;
};
constexpr Place kBuffer{
    " in storage buffers",
    {{{"storageBuffer8BitAccess", "VUID-RuntimeSpirv-storageBuffer8BitAccess-06328"},
      {"storageBuffer16BitAccess", "VUID-RuntimeSpirv-storageBuffer16BitAccess-11161"}}}};
constexpr Place kUniform{" in uniform buffers",
                         {{{"uniformAndStorageBuffer8BitAccess",
                            "VUID-RuntimeSpirv-uniformAndStorageBuffer8BitAccess-06329"},
                           {"uniformAndStorageBuffer16BitAccess",
                            "VUID-RuntimeSpirv-uniformAndStorageBuffer16BitAccess-06332"}}}};
constexpr Place kPushConstant{
    " in push constants",
    {{{"storagePushConstant8", "VUID-RuntimeSpirv-storagePushConstant8-06330"},
      {"storagePushConstant16", "VUID-RuntimeSpirv-storagePushConstant16-06333"}}}};
constexpr Place kSharedBlock{
    " in shared blocks",
    {{{"workgroupMemoryExplicitLayout8BitAccess",
       "VUID-RuntimeSpirv-workgroupMemoryExplicitLayout8BitAccess-10756"},
      {"workgroupMemoryExplicitLayout16BitAccess",
       "VUID-RuntimeSpirv-workgroupMemoryExplicitLayout16BitAccess-10757"}}}};

class NarrowStorage {
public:
  explicit NarrowStorage(Context &context)
      : context_(context), module_(context.module),
        blocks_(idsDecorated(module_, Decoration::Block)),
        bufferBlocks_(idsDecorated(module_, Decoration::BufferBlock)) {}

  void check() {
    for (Instruction instruction : module_.instructions()) {
      if (isVariable(instruction))
        visitVariable(instruction);
      else if (const MemoryAccessOperands access = accessOf(module_, instruction); access.pointer)
        visitAccess(instruction, access);
      else
        followPointer(instruction);
    }
    for (const Place *place : {&kBuffer, &kUniform, &kPushConstant, &kSharedBlock})
      for (std::size_t width = 0; width < kWidths.size(); ++width)
        report(*place, width);
  }

private:
  struct Found {
    /// Variables, and the accesses that no variable's type accounts for.
    std::vector<Instruction> uses;
    /// Untyped pointers excuse narrow values that are only accessed in wider pieces.
    bool isAccessedSingly = false;
  };

  [[nodiscard]] const Place *placeOf(Id pointer) const {
    if (const auto known = places_.find(pointer); known != places_.end())
      return known->second;
    const Instruction type = module_.typeOf(pointer);
    switch (pointerStorage(type)) {
    case StorageClass::StorageBuffer:
    case StorageClass::ShaderRecordBufferKHR:
    case StorageClass::PhysicalStorageBuffer: return &kBuffer;
    case StorageClass::Uniform: return &kUniform;
    case StorageClass::PushConstant: return &kPushConstant;
    case StorageClass::Workgroup:
      return type.is(Op::TypeUntypedPointerKHR) ? &kSharedBlock : nullptr;
    default: return nullptr;
    }
  }

  void visitVariable(Instruction variable) {
    const StorageClass storage = variableStorage(variable);
    const Id data = dataTypeOf(module_, variable);
    const Id block = withoutArrays(module_, module_.definition(data)).result();
    if (storage == StorageClass::Uniform && bufferBlocks_.contains(block))
      places_[variable.result()] = &kBuffer;
    else if (storage == StorageClass::Workgroup && blocks_.contains(block))
      places_[variable.result()] = &kSharedBlock;

    if (storage == StorageClass::Input || storage == StorageClass::Output) {
      if (module_.traits(data) & kWidths[1].traits)
        require(context_, variable,
                {"16-bit inputs and outputs", "storageInputOutput16",
                 "VUID-RuntimeSpirv-storageInputOutput16-11162"});
    } else if (const Place *place = placeOf(variable.result())) {
      for (std::size_t width = 0; width < kWidths.size(); ++width)
        if (module_.traits(data) & kWidths[width].traits)
          found_[place][width].uses.push_back(variable);
    }
  }

  void followPointer(Instruction instruction) {
    Id base = 0;
    if (instruction.is(Op::AccessChain) || instruction.is(Op::InBoundsAccessChain))
      base = op::AccessChain{instruction}.base();
    else if (instruction.is(Op::CopyObject))
      base = op::CopyObject{instruction}.operand();
    if (const auto known = places_.find(base); known != places_.end())
      places_.emplace(instruction.result(), known->second);
  }

  void visitAccess(Instruction instruction, const MemoryAccessOperands &access) {
    const Traits traits = module_.traits(access.type.result());
    const Place *place = (traits & kNarrow) ? placeOf(access.pointer) : nullptr;
    if (!place)
      return;
    const Instruction pointer = module_.typeOf(access.pointer);
    const bool lacksVariable = pointer.is(Op::TypeUntypedPointerKHR) ||
                               pointerStorage(pointer) == StorageClass::PhysicalStorageBuffer;
    const Instruction scalar = scalarOf(module_, access.type);
    const bool isNumber = scalar.is(Op::TypeInt) || scalar.is(Op::TypeFloat);
    for (std::size_t width = 0; width < kWidths.size(); ++width) {
      if (!(traits & kWidths[width].traits))
        continue;
      Found &found = found_[place][width];
      if (lacksVariable)
        found.uses.push_back(instruction);
      // Pairs of bytes pass as 16-bit values, and pairs of those as words.
      found.isAccessedSingly |= isNumber && lanesOf(access.type) % 2 != 0;
    }
  }

  void report(const Place &place, std::size_t width) {
    const Found &found = found_[&place][width];
    const auto &[feature, vuid] = place.widths[width];
    for (Instruction use : found.uses) {
      if (found.isAccessedSingly)
        require(context_, use, {kWidths[width].subject, feature, vuid}, place.where);
      else
        context_.require(use, {.rule = kDeviceFeature,
                               .subject = kWidths[width].subject,
                               .subjectEnd = place.where,
                               .features = {feature, "shaderUntypedPointers"},
                               .vuid = vuid});
    }
  }

  Context &context_;
  const ModuleView &module_;
  const std::unordered_set<Id> blocks_, bufferBlocks_;
  /// Of the pointers whose storage class doesn't tell.
  std::unordered_map<Id, const Place *> places_;
  std::map<const Place *, std::array<Found, 2>> found_;
};

void visitModule(Context &context) {
  if (context.module.allTraits() & kNarrow)
    NarrowStorage(context).check();
}

} // namespace

constinit const RuleFamily kNarrowStorageRules{.visitModule = visitModule};

} // namespace spirv_legal
