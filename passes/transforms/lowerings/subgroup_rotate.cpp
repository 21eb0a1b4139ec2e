// A sub-group rotation becomes a shuffle from the invocation that it would read.
#include "transforms/lowerings/integers/integer_math.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal {
namespace {

bool isComputeLike(Instruction entryPoint) {
  using enum ExecutionModel;
  const ExecutionModel model = op::EntryPoint{entryPoint}.executionModel();
  return model == Kernel || model == GLCompute || model == TaskEXT || model == MeshEXT ||
         model == TaskNV || model == MeshNV;
}

/// Reads an invocation's index in its sub-group, and the sub-group's size.
class SubgroupFacts {
public:
  explicit SubgroupFacts(Rewrite &rewrite)
      : builder_(rewrite.builder()), module_(rewrite.module()),
        index_{BuiltIn::SubgroupLocalInvocationId},
        size_{rewrite.environment().kind().shader ? BuiltIn::SubgroupSize
                                                  : BuiltIn::SubgroupMaxSize},
        usesBuiltIns_(std::ranges::all_of(module_.entryPoints(), isComputeLike)) {
    for (Instruction global : module_.globals())
      if (global.is(Op::Decorate) && op::Decorate{global}.decoration() == Decoration::BuiltIn)
        adopt(global, rewrite.environment().kind());
  }

  Value index(Id scope) { return read(index_, scope, GroupOperation::ExclusiveScan); }
  Value size(Id scope) { return read(size_, scope, GroupOperation::Reduce); }

  /// Adds the module's own variables that are now read to the interfaces that lack them.
  void completeInterfaces() {
    for (Instruction entryPoint : module_.entryPoints()) {
      std::vector<Word> words(entryPoint.words().begin(), entryPoint.words().end());
      const auto listed =
          entryPoint.words().subspan(entryPoint.afterString(op::EntryPoint::kNameAt));
      for (const Source *source : {&index_, &size_})
        if (source->isRead && module_.definition(source->variable).is(Op::Variable) &&
            std::ranges::count(listed, source->variable) == 0)
          words.push_back(source->variable);
      if (words.size() == entryPoint.size())
        continue;
      words[0] = firstWord(Op::EntryPoint, words.size());
      builder_.replace(entryPoint, words);
    }
  }

private:
  struct Source {
    BuiltIn builtIn;
    Id variable = 0, type = 0;
    bool isRead = false;
  };

  void adopt(Instruction decoration, ModuleKind kind) {
    const Id target = op::Decorate{decoration}.target();
    for (Source *source : {&index_, &size_}) {
      if (decoration.words().back() != toWord(source->builtIn))
        continue;
      const Instruction pointer = module_.typeOf(target);
      const Id type = pointer.is(Op::TypePointer) ? op::TypePointer{pointer}.type() : 0;
      if (!source->variable && module_.definition(type).is(Op::TypeInt) &&
          componentWidth(module_, type) == 32) {
        source->variable = target;
        source->type = type;
      } else if (kind.shader) {
        usesBuiltIns_ = false; // A shader's interface may have each built-in only once.
      }
    }
  }

  Value read(Source &source, Id scope, GroupOperation counting) {
    const Id word = builder_.uintType(32, 1);
    // Other stages disagree on whether the built-ins are flat or volatile. Counting the bits of a
    // full ballot gives the same numbers.
    if (!usesBuiltIns_)
      return builder_.emit(Op::GroupNonUniformBallotBitCount, word,
                           {scope, toWord(counting), builder_.constant(word, 4, ~Word{0}).id});
    if (!source.variable) {
      source.variable = builder_.globalVariable(StorageClass::Input, word).id;
      source.type = word;
      builder_.decorate(source.variable, {{toWord(Decoration::BuiltIn), toWord(source.builtIn)}});
    }
    source.isRead = true;
    return builder_.emit(Op::Load, source.type, {source.variable});
  }

  Builder &builder_;
  const ModuleView &module_;
  Source index_, size_;
  bool usesBuiltIns_;
};

std::string_view lowerRotation(Rewrite &rewrite, SubgroupFacts &facts, Instruction use) {
  const ModuleView &module = rewrite.module();
  const op::GroupNonUniformRotateKHR rotate{use};
  const Id scope = rotate.execution();
  if (constantValue(module, scope) != toWord(Scope::Subgroup))
    return "a shuffle reaches only the sub-group, and its scope may be wider";

  IntegerMath word(rewrite.builder(), 32, 1);
  auto asWord = [&](Id id) {
    const Value value = operandValue(module, id);
    return word.from(value, componentWidth(module, value.type));
  };
  const Value size = rotate.hasClusterSize() ? asWord(rotate.clusterSize()) : facts.size(scope);
  const Value mask = word.apply(Op::ISub, size, 1U);
  const Value index = facts.index(scope);
  const Value source = word.blend(mask, word.apply(Op::IAdd, index, asWord(rotate.delta())), index);
  rewrite.builder().emit(Op::GroupNonUniformShuffle, use.resultType(),
                         {scope, rotate.value(), source.id}, use.result());
  return {};
}

bool asksForRotations(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, {Capability::GroupNonUniformRotateKHR}) ||
         std::ranges::count(requirement.features, "shaderSubgroupRotateClustered") > 0;
}

void lowerRotations(Rewrite &rewrite) {
  SubgroupFacts facts(rewrite);
  rewrite.replaceEachUse([&](Instruction use) { return lowerRotation(rewrite, facts, use); });
  facts.completeInterfaces();
}

} // namespace

constinit const Lowering kSubgroupRotateLowering{.name = "subgroup-rotate",
                                                 .subject = "a sub-group rotation",
                                                 .exactness = Exactness::Exact,
                                                 .needs = {Capability::GroupNonUniformShuffle},
                                                 .removes = asksForRotations,
                                                 .run = lowerRotations};

} // namespace spirv_legal
