// The StorageBuffer class becomes Uniform with BufferBlock, as storage buffers were before 1.3.
#include "module/decorations.h"
#include "module/references.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal {
namespace {

bool asksForStorageBuffers(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, "SPV_KHR_storage_buffer_storage_class");
}

bool pointsIntoBuffer(Instruction type) {
  return isPointer(type) && pointerStorage(type) == StorageClass::StorageBuffer;
}

std::string_view obstacleIn(const ModuleView &module, Instruction instruction) {
  if (instruction.is(Op::TypeUntypedPointerKHR) && pointsIntoBuffer(instruction))
    return "a BufferBlock can't be reached through untyped pointers";
  if (pointsIntoBuffer(instruction) && (module.traits(pointeeOf(instruction)) & trait::kInt8))
    return "a BufferBlock can't hold 8-bit integers";
  const Instruction type = module.definition(instruction.resultType());
  const bool isPlain = instruction.is(Op::Variable) || instruction.is(Op::AccessChain) ||
                       instruction.is(Op::InBoundsAccessChain) || instruction.is(Op::CopyObject);
  if (pointsIntoBuffer(type) && !isPlain)
    return "a pointer into a BufferBlock can't be passed to a function, chosen or stored";
  if (instruction.is(Op::CooperativeMatrixLoadKHR) ||
      instruction.is(Op::CooperativeMatrixStoreKHR) ||
      instruction.is(Op::CooperativeMatrixLoadNV) || instruction.is(Op::CooperativeMatrixStoreNV))
    return "a BufferBlock can't hold cooperative matrices";
  return {};
}

void useBufferBlocks(Rewrite &rewrite) {
  if (std::ranges::all_of(rewrite.uses(), &UnmetUse::mayStay))
    return;
  const ModuleView &module = rewrite.module();
  auto change = [&](Instruction instruction, unsigned at, Word value) {
    std::vector<Word> words(instruction.words().begin(), instruction.words().end());
    words[at] = value;
    rewrite.builder().replace(instruction, words);
  };
  std::unordered_set<Id> buffers, others;
  for (Instruction instruction : module.instructions()) {
    if (const std::string_view reason = obstacleIn(module, instruction); !reason.empty())
      rewrite.refuse(instruction, reason);
    if (pointsIntoBuffer(instruction))
      change(instruction, op::TypePointer::kStorageClassAt, toWord(StorageClass::Uniform));
    if (!instruction.is(Op::Variable))
      continue;
    const Id block =
        withoutArrays(module, module.definition(dataTypeOf(module, instruction))).result();
    const StorageClass storage = variableStorage(instruction);
    if (storage == StorageClass::StorageBuffer) {
      buffers.insert(block);
      change(instruction, op::Variable::kStorageClassAt, toWord(StorageClass::Uniform));
    } else if (storage != StorageClass::Function && storage != StorageClass::Private) {
      others.insert(block);
    }
  }
  for (const Decorated &block : findDecorated(module, Decoration::Block)) {
    if (!buffers.contains(block.target))
      continue;
    if (others.contains(block.target) || subjectOf(block.decoration) != block.target)
      rewrite.refuse(block.decoration, "this Block decoration isn't for storage buffers alone");
    else
      change(block.decoration, op::Decorate::kDecorationAt, toWord(Decoration::BufferBlock));
  }
}

} // namespace

constinit const Lowering kBufferBlockLowering{.name = "buffer-block",
                                              .subject = "the StorageBuffer class",
                                              .exactness = Exactness::Exact,
                                              .removes = asksForStorageBuffers,
                                              .run = useBufferBlocks};

} // namespace spirv_legal
