#include "rules/descriptor_indexing.h"

#include "module/decorations.h"

namespace spirv_legal {
namespace {

constexpr DescriptorKind kUniformBuffers{
    "uniform buffers",
    Capability::UniformBufferArrayNonUniformIndexing,
    "shaderUniformBufferArrayDynamicIndexing",
    "shaderUniformBufferArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-UniformBufferArrayDynamicIndexing-10127",
    "VUID-RuntimeSpirv-UniformBufferArrayNonUniformIndexing-10134"};
constexpr DescriptorKind kSampledImages{
    "sampled images or samplers",
    Capability::SampledImageArrayNonUniformIndexing,
    "shaderSampledImageArrayDynamicIndexing",
    "shaderSampledImageArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-SampledImageArrayDynamicIndexing-10128",
    "VUID-RuntimeSpirv-SampledImageArrayNonUniformIndexing-10135"};
constexpr DescriptorKind kStorageBuffers{
    "storage buffers",
    Capability::StorageBufferArrayNonUniformIndexing,
    "shaderStorageBufferArrayDynamicIndexing",
    "shaderStorageBufferArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-StorageBufferArrayDynamicIndexing-10129",
    "VUID-RuntimeSpirv-StorageBufferArrayNonUniformIndexing-10136"};
constexpr DescriptorKind kStorageImages{
    "storage images",
    Capability::StorageImageArrayNonUniformIndexing,
    "shaderStorageImageArrayDynamicIndexing",
    "shaderStorageImageArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-StorageImageArrayDynamicIndexing-10130",
    "VUID-RuntimeSpirv-StorageImageArrayNonUniformIndexing-10137"};
constexpr DescriptorKind kInputAttachments{
    "input attachments",
    Capability::InputAttachmentArrayNonUniformIndexing,
    "shaderInputAttachmentArrayDynamicIndexing",
    "shaderInputAttachmentArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-InputAttachmentArrayDynamicIndexing-10131",
    "VUID-RuntimeSpirv-InputAttachmentArrayNonUniformIndexing-10138"};
constexpr DescriptorKind kUniformTexelBuffers{
    "uniform texel buffers",
    Capability::UniformTexelBufferArrayNonUniformIndexing,
    "shaderUniformTexelBufferArrayDynamicIndexing",
    "shaderUniformTexelBufferArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-UniformTexelBufferArrayDynamicIndexing-10132",
    "VUID-RuntimeSpirv-UniformTexelBufferArrayNonUniformIndexing-10139"};
constexpr DescriptorKind kStorageTexelBuffers{
    "storage texel buffers",
    Capability::StorageTexelBufferArrayNonUniformIndexing,
    "shaderStorageTexelBufferArrayDynamicIndexing",
    "shaderStorageTexelBufferArrayNonUniformIndexing",
    "VUID-StandaloneSpirv-StorageTexelBufferArrayDynamicIndexing-10133",
    "VUID-RuntimeSpirv-StorageTexelBufferArrayNonUniformIndexing-10140"};
constexpr DescriptorKind kTensors{"tensors", Capability::StorageTensorArrayNonUniformIndexingARM,
                                  "shaderStorageTensorArrayDynamicIndexing",
                                  "shaderStorageTensorArrayNonUniformIndexing"};

const DescriptorKind *kindOfImage(op::TypeImage image) {
  constexpr Word kWithoutSampler = 2;
  const bool isStorage = image.sampled() == kWithoutSampler;
  switch (image.dim()) {
  case Dim::SubpassData: return &kInputAttachments;
  case Dim::Buffer: return isStorage ? &kStorageTexelBuffers : &kUniformTexelBuffers;
  default: return isStorage ? &kStorageImages : &kSampledImages;
  }
}

const DescriptorKind *kindOfHandle(const ModuleView &module, Instruction type) {
  switch (type.op()) {
  case Op::TypeSampler: return &kSampledImages;
  case Op::TypeImage: return kindOfImage(op::TypeImage{type});
  case Op::TypeSampledImage:
    return kindOfImage(op::TypeImage{module.definition(op::TypeSampledImage{type}.imageType())});
  case Op::TypeTensorARM: return &kTensors;
  default: return nullptr;
  }
}

/// Follows each picked descriptor to its uses, since NonUniform may be on any step of the way.
class IndexingFinder {
public:
  IndexingFinder(const ModuleView &module, const std::unordered_set<Id> &nonUniform)
      : module_(module), nonUniform_(nonUniform), blocks_(idsDecorated(module, Decoration::Block)),
        bufferBlocks_(idsDecorated(module, Decoration::BufferBlock)) {}

  std::vector<DynamicIndexing> find() && {
    for (Instruction instruction : module_.from(module_.firstFunction()))
      visit(instruction);
    return std::move(found_);
  }

private:
  void visit(Instruction instruction) {
    switch (instruction.op()) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: {
      const op::AccessChain chain{instruction};
      return visitChain(instruction, chain.base(), pointeeOf(module_.typeOf(chain.base())),
                        chain.indexes());
    }
    case Op::UntypedAccessChainKHR:
    case Op::UntypedInBoundsAccessChainKHR: {
      const op::UntypedAccessChainKHR chain{instruction};
      // The indexing capabilities don't govern a descriptor heap.
      if (pointerStorage(module_.typeOf(chain.base())) != StorageClass::UniformConstant)
        visitChain(instruction, chain.base(), chain.baseType(), chain.indexes());
      return;
    }
    case Op::Load:
      if (kindOfHandle(module_, module_.definition(instruction.resultType())))
        follow(op::Load{instruction}.pointer(), instruction);
      return;
    case Op::CopyObject: return follow(op::CopyObject{instruction}.operand(), instruction);
    case Op::Image: return follow(op::Image{instruction}.sampledImage(), instruction);
    case Op::ImageTexelPointer:
      return follow(op::ImageTexelPointer{instruction}.image(), instruction);
    case Op::SampledImage:
      follow(op::SampledImage{instruction}.image(), instruction);
      return follow(op::SampledImage{instruction}.sampler(), instruction);
    default: return;
    }
  }

  void visitChain(Instruction chain, Id base, Id baseType, std::span<const Id> indexes) {
    Instruction element = module_.definition(baseType);
    std::size_t depth = 0;
    for (; isArray(element) && depth < indexes.size(); ++depth)
      element = module_.definition(elementTypeOf(element));
    const DescriptorKind *kind =
        depth ? kindOf(withoutArrays(module_, element), pointerStorage(module_.typeOf(base)))
              : nullptr;
    const std::span<const Id> picking = indexes.first(kind ? depth : 0);
    // Compilers also decorate a pointer whose index within the buffer is non-uniform, which says
    // nothing of the descriptor.
    const bool isTelling = !hasNonUniform(indexes.subspan(picking.size()));
    if (std::ranges::all_of(picking, [&](Id index) { return isConstant(index); })) {
      if (isTelling)
        follow(base, chain);
      return;
    }
    if (isTelling)
      origins_.emplace(chain.result(), found_.size());
    found_.push_back(
        {chain, kind,
         hasNonUniform(picking) || (isTelling && nonUniform_.contains(chain.result()))});
  }

  void follow(Id operand, Instruction user) {
    const auto origin = origins_.find(operand);
    if (origin == origins_.end())
      return;
    const std::size_t index = origin->second;
    found_[index].isNonUniform |= nonUniform_.contains(user.result());
    origins_.emplace(user.result(), index);
  }

  [[nodiscard]] const DescriptorKind *kindOf(Instruction type, StorageClass storage) const {
    if (storage == StorageClass::UniformConstant)
      return kindOfHandle(module_, type);
    if (storage == StorageClass::Uniform && bufferBlocks_.contains(type.result()))
      return &kStorageBuffers;
    if (!blocks_.contains(type.result()))
      return nullptr;
    if (storage == StorageClass::Uniform)
      return &kUniformBuffers;
    return storage == StorageClass::StorageBuffer ? &kStorageBuffers : nullptr;
  }

  /// Specialization constants count.
  [[nodiscard]] bool isConstant(Id index) const {
    const Instruction definition = module_.definition(index);
    return !definition || module_.offsetOf(definition) < module_.firstFunction();
  }

  [[nodiscard]] bool hasNonUniform(std::span<const Id> ids) const {
    return std::ranges::any_of(ids, [&](Id id) { return nonUniform_.contains(id); });
  }

  const ModuleView &module_;
  const std::unordered_set<Id> &nonUniform_;
  std::unordered_set<Id> blocks_, bufferBlocks_;
  std::vector<DynamicIndexing> found_;
  /// For a picked descriptor or a pointer into it, its place in `found_`.
  std::unordered_map<Id, std::size_t> origins_;
};

} // namespace

Interest watchForDescriptorArrays(Context &context, Instruction instruction,
                                  Context::FollowUp followUp) {
  const bool isTyped = instruction.is(Op::TypePointer);
  if (!context.kind.shader || !(isTyped || instruction.is(Op::UntypedVariableKHR)))
    return Interest::None;
  const ModuleView &module = context.module;
  const StorageClass storage = isTyped ? pointerStorage(instruction) : variableStorage(instruction);
  if (storage != StorageClass::UniformConstant && storage != StorageClass::Uniform &&
      storage != StorageClass::StorageBuffer)
    return Interest::Again;
  const Instruction data =
      module.definition(isTyped ? pointeeOf(instruction) : dataTypeOf(module, instruction));
  if (isArray(data) &&
      (storage == StorageClass::UniformConstant || withoutArrays(module, data).is(Op::TypeStruct)))
    context.defer(followUp, instruction);
  return Interest::Again;
}

std::vector<DynamicIndexing> findDynamicIndexing(const ModuleView &module,
                                                 const std::unordered_set<Id> &nonUniform) {
  return IndexingFinder(module, nonUniform).find();
}

} // namespace spirv_legal
