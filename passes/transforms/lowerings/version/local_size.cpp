// LocalSizeId becomes LocalSize, and the WorkgroupSize built-in where it can be specialized.
#include "module/constants.h"
#include "module/decorations.h"
#include "module/references.h"
#include "transforms/lowerings/list.h"
#include "transforms/lowerings/version/parts.h"

namespace spirv_legal {
namespace {

std::span<const Word> sizesOf(Instruction mode) { return op::ExecutionModeId{mode}.parameters(); }

bool hasSizeBuiltIn(const ModuleView &module) {
  return std::ranges::any_of(findDecorated(module, Decoration::BuiltIn), [&](const Decorated &one) {
    return one.value == toWord(BuiltIn::WorkgroupSize) &&
           module.definition(one.target).opClass() == OpClass::ConstantCreation;
  });
}

/// The built-in overrides the size of every entry point. Returns why it can't stand for `mode`.
std::string_view addSizeBuiltIn(Rewrite &rewrite, Instruction mode) {
  const ModuleView &module = rewrite.module();
  if (module.firstFunction() == module.words().size())
    return "its entry point has no function";
  if (rewrite.environment().kind().kernel)
    return "only LocalSizeId can give a kernel a work-group size that is specialized";
  for (Instruction other : module.globals()) {
    const ExecutionMode kind = op::ExecutionMode{other}.mode();
    if (isExecutionMode(other) &&
        (kind == ExecutionMode::LocalSize || (kind == ExecutionMode::LocalSizeId &&
                                              !std::ranges::equal(sizesOf(other), sizesOf(mode)))))
      return "the entry points differ in their work-group sizes, and a specialized WorkgroupSize "
             "built-in would apply to them all";
  }
  Builder &builder = rewrite.builder();
  const Id scalar = module.typeOf(mode[op::ExecutionModeId::kParametersAt]).result();
  if (sizesOf(mode).size() != 3 || bitWidthOf(module.definition(scalar)) != 32 ||
      std::ranges::any_of(sizesOf(mode),
                          [&](Id id) { return module.typeOf(id).result() != scalar; }))
    return "the WorkgroupSize built-in holds three sizes of one 32-bit type";
  // This goes ahead of the builder's own globals, so a new type must go with it.
  Id vector = 0;
  for (Instruction global : module.globals())
    if (global.is(Op::TypeVector) && elementTypeOf(global) == scalar && lanesOf(global) == 3)
      vector = global.result();
  if (!vector) {
    vector = builder.newId();
    builder.emitWithoutResult(Op::TypeVector, std::array{vector, scalar, 3U});
    builder.adoptType(std::array{firstWord(Op::TypeVector, 4), vector, scalar, 3U});
  }
  const Id builtIn = builder.emit(Op::SpecConstantComposite, vector, sizesOf(mode)).id;
  builder.insertBefore(module.at(module.firstFunction()));
  builder.decorate(builtIn,
                   std::array{toWord(Decoration::BuiltIn), toWord(BuiltIn::WorkgroupSize)});
  return {};
}

bool asksForLocalSizeId(const Subject &subject, const Requirement &requirement) {
  if (std::ranges::count(requirement.features, "maintenance4") == 0 || requirement.uses.empty())
    return false;
  return subject.module.at(requirement.uses.front()).is(Op::ExecutionModeId);
}

void lowerUses(Rewrite &rewrite) {
  std::vector<Instruction> modes;
  std::ranges::transform(rewrite.uses(), std::back_inserter(modes), &UnmetUse::instruction);
  lowerLocalSizes(rewrite, modes);
}

} // namespace

void lowerLocalSizes(Rewrite &rewrite, std::span<const Instruction> modes) {
  if (modes.empty())
    return;
  const Constants constants(rewrite.module());
  // Why the built-in can't be had; empty once it is there.
  std::optional<std::string_view> obstacle;
  if (hasSizeBuiltIn(rewrite.module()))
    obstacle.emplace();
  std::unordered_map<Id, Instruction> literalModes;
  for (Instruction global : rewrite.module().globals())
    if (global.is(Op::ExecutionMode) &&
        op::ExecutionMode{global}.mode() == ExecutionMode::LocalSize)
      literalModes.emplace(subjectOf(global), global);
  for (Instruction mode : modes) {
    std::vector<Word> operands{subjectOf(mode), toWord(ExecutionMode::LocalSize)};
    bool isPlain = true;
    for (Id id : sizesOf(mode)) {
      const auto size = constants.scalar(id);
      isPlain &= size && !size->isDefault;
      operands.push_back(size && size->bits ? static_cast<Word>(size->bits) : 1);
    }
    if (const auto literal = literalModes.find(subjectOf(mode)); literal != literalModes.end()) {
      if (isPlain && std::ranges::equal(literal->second.operands(), operands))
        rewrite.builder().remove(mode);
      else
        rewrite.refuse(mode, "the entry point also has a LocalSize, which gives another size");
      continue;
    }
    if (!isPlain && !obstacle)
      obstacle = addSizeBuiltIn(rewrite, mode);
    if (isPlain || obstacle->empty())
      replaceBy(rewrite.builder(), mode, Op::ExecutionMode, operands);
    else
      rewrite.refuse(mode, *obstacle);
  }
}

constinit const Lowering kLocalSizeLowering{.name = "local-size-id",
                                            .subject = "LocalSizeId",
                                            .exactness = Exactness::Exact,
                                            .removes = asksForLocalSizeId,
                                            .run = lowerUses};

} // namespace spirv_legal
