#include "transforms/lowerings/hints/hint_table.h"

namespace spirv_legal {
namespace {

using enum Capability;

/// All that these enable is a hint.
constexpr Capability kHintCapabilities[] = {CacheControlsINTEL,
                                            CooperativeMatrixPrefetchINTEL,
                                            ExpectAssumeKHR,
                                            FPGABufferLocationALTERA,
                                            FPGAClusterAttributesALTERA,
                                            FPGAClusterAttributesV2ALTERA,
                                            FPGADSPControlALTERA,
                                            FPGAInvocationPipeliningAttributesALTERA,
                                            FPGALatencyControlALTERA,
                                            FPGAMemoryAccessesALTERA,
                                            FPGAMemoryAttributesALTERA,
                                            FPGARegALTERA,
                                            KernelAttributesINTEL,
                                            LoopFuseALTERA,
                                            MemoryAccessAliasingINTEL,
                                            OptNoneEXT,
                                            RegisterLimitsINTEL,
                                            RuntimeAlignedAttributeALTERA,
                                            SubgroupBufferPrefetchINTEL,
                                            UniformDecoration,
                                            UnstructuredLoopControlsINTEL};

/// Hints that have no capability to themselves.
constexpr Op kHintOpcodes[] = {Op::ModuleProcessed, Op::Subgroup2DBlockPrefetchINTEL,
                               Op::UntypedPrefetchKHR};
constexpr std::pair<OperandKind, Word> kHintEnumerants[] = {
    {OperandKind::Decoration, toWord(Decoration::CounterBuffer)},
    {OperandKind::Decoration, toWord(Decoration::MaxByteOffset)},
    {OperandKind::Decoration, toWord(Decoration::NoSignedWrap)},
    {OperandKind::Decoration, toWord(Decoration::NoUnsignedWrap)},
    {OperandKind::Decoration, toWord(Decoration::UserSemantic)},
    {OperandKind::Decoration, toWord(Decoration::UserTypeGOOGLE)},
    {OperandKind::ExecutionMode, toWord(ExecutionMode::NumSIMDWorkitemsINTEL)},
    {OperandKind::ExecutionMode, toWord(ExecutionMode::SchedulerTargetFmaxMhzINTEL)},
    {OperandKind::ImageOperands, toWord(ImageOperands::Nontemporal)}};

bool hasHintCapability(const grammar::Entry &entry) {
  return std::ranges::find_first_of(entry.capabilities(), kHintCapabilities) !=
         entry.capabilities().end();
}

} // namespace

bool isHint(const grammar::Entry &opcode) {
  return hasHintCapability(opcode) ||
         std::ranges::count(kHintOpcodes, static_cast<Op>(opcode.value)) > 0;
}

bool isHint(OperandKind kind, const grammar::Entry &enumerant) {
  // What a capability lists, it implies.
  if (kind == OperandKind::Capability)
    return false;
  return kind == OperandKind::LoopControl || hasHintCapability(enumerant) ||
         std::ranges::count(kHintEnumerants, std::pair(kind, enumerant.value)) > 0;
}

} // namespace spirv_legal
