// No capability announces a block's layout: the features follow from its offsets and strides.
#include "module/decorations.h"
#include "rules/device/block_layouts.h"
#include "rules/device/device_rules.h"

namespace spirv_legal {
namespace {

/// Memory that an instruction takes to hold a type.
struct View {
  Id type = 0;
  StorageClass storage = StorageClass::Function;
  /// An array of blocks here is one of descriptors, which has no layout.
  bool mayBeDescriptors = false;
};

View untypedView(Id type, Instruction pointerType) {
  return pointerType.is(Op::TypeUntypedPointerKHR) ? View{type, pointerStorage(pointerType), true}
                                                   : View{};
}

View viewOf(const ModuleView &module, Instruction instruction) {
  const Instruction resultType = module.definition(instruction.resultType());
  if (isVariable(instruction))
    return {dataTypeOf(module, instruction), variableStorage(instruction), true};
  if (resultType.is(Op::TypePointer) &&
      (pointerStorage(resultType) == StorageClass::PhysicalStorageBuffer ||
       instruction.is(Op::BufferPointerEXT)))
    return {pointeeOf(resultType), pointerStorage(resultType)};
  switch (instruction.op()) {
  case Op::UntypedAccessChainKHR:
  case Op::UntypedInBoundsAccessChainKHR:
  case Op::UntypedPtrAccessChainKHR:
  case Op::UntypedInBoundsPtrAccessChainKHR:
    static_assert(op::UntypedAccessChainKHR::kBaseTypeAt ==
                  op::UntypedPtrAccessChainKHR::kBaseTypeAt);
    return untypedView(op::UntypedAccessChainKHR{instruction}.baseType(), resultType);
  case Op::Load:
    return untypedView(resultType.result(), module.typeOf(op::Load{instruction}.pointer()));
  case Op::Store: {
    const op::Store store{instruction};
    return untypedView(module.typeOf(store.object()).result(), module.typeOf(store.pointer()));
  }
  case Op::UntypedArrayLengthKHR: {
    const op::UntypedArrayLengthKHR length{instruction};
    return untypedView(length.structure(), module.typeOf(length.pointer()));
  }
  default: return {};
  }
}

class LayoutCheck {
public:
  explicit LayoutCheck(Context &context)
      : context_(context), layouts_(context.module),
        blocks_(idsDecorated(context.module, Decoration::Block)),
        bufferBlocks_(idsDecorated(context.module, Decoration::BufferBlock)) {}

  void visit(Instruction use) {
    View view = viewOf(context_.module, use);
    if (const Instruction type = context_.module.definition(view.type);
        view.mayBeDescriptors && isArray(type) &&
        (blocks_.contains(elementTypeOf(type)) || bufferBlocks_.contains(elementTypeOf(type))))
      view.type = elementTypeOf(type);
    switch (view.storage) {
    case StorageClass::Uniform:
      return bufferBlocks_.contains(view.type) ? checkBuffer(use, view.type)
                                               : checkUniformBuffer(use, view.type);
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer:
    case StorageClass::PushConstant: return checkBuffer(use, view.type);
    case StorageClass::UniformConstant:
      // Only a descriptor heap has a layout here, and only untyped pointers reach one.
      if (!use.is(Op::Variable))
        checkBuffer(use, view.type);
      return;
    case StorageClass::Workgroup:
      if (!use.is(Op::Variable) || blocks_.contains(view.type))
        checkWorkgroup(use, view.type);
      return;
    default: return;
    }
  }

private:
  static constexpr std::string_view kCore = "VK_VERSION_1_1";
  static constexpr std::string_view kRelaxed = "VK_KHR_relaxed_block_layout";
  static constexpr std::string_view kStandard = "uniformBufferStandardLayout";
  static constexpr std::string_view kScalar = "scalarBlockLayout";
  static constexpr std::string_view kWorkgroupScalar =
      "workgroupMemoryExplicitLayoutScalarBlockLayout";

  void require(Instruction use, std::string_view subject,
               std::initializer_list<std::string_view> features) {
    context_.require(use, {.rule = kDeviceFeature,
                           .subject = subject,
                           .features = features,
                           .vuid = "VUID-VkShaderModuleCreateInfo-pCode-08737"});
  }

  // Relaxed rules come first, since they can refuse a long vector that the strict ones take, and
  // every device with long vectors applies them. No feature helps a type that scalar rules refuse.

  void checkBuffer(Instruction use, Id type) {
    if (layouts_.obeys(type, LayoutRules::RelaxedStandard)) {
      if (!layouts_.obeys(type, LayoutRules::Standard))
        require(use, "blocks with relaxed layout", {kCore, kRelaxed, kScalar});
    } else if (layouts_.obeys(type, LayoutRules::Scalar)) {
      require(use, "blocks with scalar layout", {kScalar});
    }
  }

  void checkUniformBuffer(Instruction use, Id type) {
    if (!layouts_.obeys(type, LayoutRules::RelaxedExtended)) {
      if (layouts_.obeys(type, LayoutRules::RelaxedStandard))
        require(use, "uniform buffers with std430 layout", {kStandard, kScalar});
    } else if (layouts_.obeys(type, LayoutRules::Standard) &&
               !layouts_.obeys(type, LayoutRules::Extended)) {
      require(use, "uniform buffers with relaxed layout", {kCore, kRelaxed, kStandard, kScalar});
    }
    checkBuffer(use, type);
  }

  void checkWorkgroup(Instruction use, Id type) {
    if (layouts_.obeys(type, LayoutRules::RelaxedStandard)) {
      if (!layouts_.obeys(type, LayoutRules::Standard))
        require(use, "work-group blocks with relaxed layout", {kCore, kRelaxed, kWorkgroupScalar});
    } else if (layouts_.obeys(type, LayoutRules::Scalar)) {
      require(use, "work-group blocks with scalar layout", {kWorkgroupScalar});
    }
  }

  Context &context_;
  BlockLayouts layouts_;
  std::unordered_set<Id> blocks_, bufferBlocks_;
};

/// Whether an instruction other than a global variable can give memory a layout.
bool hasFreePointers(const ModuleView &module) {
  for (Instruction type : module.globals())
    if (type.is(Op::TypeUntypedPointerKHR) ||
        (type.is(Op::TypePointer) && pointerStorage(type) == StorageClass::PhysicalStorageBuffer))
      return true;
  return false;
}

void visitModule(Context &context) {
  const ModuleView &module = context.module;
  LayoutCheck check(context);
  for (Instruction instruction : hasFreePointers(module) ? module.instructions() : module.globals())
    check.visit(instruction);
}

} // namespace

constinit const RuleFamily kLayoutRules{.visitModule = visitModule};

} // namespace spirv_legal
