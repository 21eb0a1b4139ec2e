#include "transforms/lowerings/float16/builtin_imports.h"

#include "module/decorations.h"
#include "module/operands.h"

#include <charconv>

namespace spirv_legal::float16 {
namespace {

/// LLVM's and OpenCL C's names for the functions that OpenCL.std calls otherwise.
constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
    {"minnum", "fmin"}, {"maxnum", "fmax"},     {"nearbyint", "rint"},  {"roundeven", "rint"},
    {"fmuladd", "fma"}, {"min", "fmin_common"}, {"max", "fmax_common"}, {"clamp", "fclamp"}};

// OpenCL C's builtins that may take a float and are not in OpenCL.std. `__` is reserved.
constexpr std::string_view kBuiltinPrefixes[] = {
    "__",    "amd_",   "arm_",       "atom_",      "atomic_",     "convert_",   "intel_",
    "vload", "vstore", "read_image", "sub_group_", "work_group_", "write_image"};
constexpr std::string_view kBuiltinNames[] = {
    "abs",         "all",           "any",        "dot",       "isequal",
    "isfinite",    "isgreater",     "isinf",      "isless",    "isgreaterequal",
    "isnan",       "isnormal",      "isnotequal", "isordered", "signbit",
    "islessequal", "islessgreater", "isunordered"};

bool consume(std::string_view &text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

/// The name in an Itanium-mangled symbol of the global namespace. Empty for any other symbol.
std::string_view demangled(std::string_view symbol) {
  if (!consume(symbol, "_Z"))
    return {};
  std::size_t length = 0;
  const char *name = std::from_chars(symbol.data(), symbol.data() + symbol.size(), length).ptr;
  return symbol.substr(name - symbol.data(), length);
}

const grammar::Entry *findOpenCLStd(std::string_view name) {
  for (auto [synonym, own] : kSynonyms)
    if (name == synonym)
      name = own;
  const auto &functions = grammar::instructionsOf(InstructionSet::OpenCLStd);
  const grammar::Spelling *spelling = functions.find(name);
  return spelling ? functions.find(spelling->value) : nullptr;
}

std::optional<BuiltinImport> asBuiltin(std::string_view symbol) {
  if (std::string_view name = symbol; consume(name, "llvm.")) {
    // What follows the last dot is the type.
    return BuiltinImport{symbol, findOpenCLStd(name.substr(0, name.rfind('.')))};
  }
  std::string_view name = symbol.starts_with("__") ? symbol : demangled(symbol);
  const bool isListed = std::ranges::count(kBuiltinNames, name) ||
                        std::ranges::any_of(kBuiltinPrefixes, [&](std::string_view prefix) {
                          return name.starts_with(prefix);
                        });
  consume(name, "__spirv_ocl_");
  const grammar::Entry *function = findOpenCLStd(name);
  return function || isListed ? std::optional(BuiltinImport{symbol, function}) : std::nullopt;
}

/// The math and common functions whose operands and result all have one type.
bool hasOneType(OpenCLStd function) {
  using enum OpenCLStd;
  constexpr OpenCLStd kMixed[] = {Fract, Frexp, Ilogb,  Ldexp, LgammaR, Modf,
                                  Nan,   Pown,  Remquo, Rootn, Sincos};
  return function <= Sign && !std::ranges::count(kMixed, function);
}

bool passes(const ModuleView &module, Instruction function, Traits narrow) {
  return std::ranges::any_of(module.definition(op::Function{function}.functionType())
                                 .wordsFrom(op::TypeFunction::kResultAt + 1),
                             [&](Id type) { return module.traits(type) & narrow; });
}

} // namespace

BuiltinImports::BuiltinImports(const ModuleView &module, Traits narrow) {
  constexpr unsigned kNameAt = op::Decorate::kDecorationAt + 1;
  for (const auto &[linkage, id, member, value] :
       findDecorated(module, Decoration::LinkageAttributes)) {
    const Instruction function = module.definition(id);
    if (!function.is(Op::Function) || byId_.contains(id) ||
        linkage.as<LinkageType>(linkage.afterString(kNameAt)) != LinkageType::Import ||
        !passes(module, function, narrow))
      continue;
    const std::optional<BuiltinImport> builtin = asBuiltin(linkage.string(kNameAt));
    if (!builtin)
      continue;
    for (Instruction part : module.from(module.offsetOf(function))) {
      if (part.is(Op::FunctionEnd)) {
        ends_.insert(part.words().data());
        break;
      }
      if (part.result()) {
        byId_.emplace(part.result(), *builtin);
        isPart_.resize(module.idCapacity());
        isPart_[part.result()] = true;
      }
    }
  }
  for (Instruction global : module.globals())
    if (global.is(Op::ExtInstImport) &&
        module.instructionSet(global.result()) == InstructionSet::OpenCLStd)
      openCLStd_ = global.result();
}

bool BuiltinImports::declares(Instruction instruction) const {
  if (!mayConcern(instruction))
    return false;
  const bool describes = instruction.is(Op::Name) || instruction.opClass() == OpClass::Annotation;
  return byId_.contains(describes ? op::Name{instruction}.target() : instruction.result()) ||
         ends_.contains(instruction.words().data());
}

const BuiltinImport *BuiltinImports::usedBy(const ModuleView &module,
                                            Instruction instruction) const {
  const BuiltinImport *used = nullptr;
  if (mayConcern(instruction))
    forEachUsedId(module, instruction, [&](unsigned at) {
      if (auto found = byId_.find(instruction[at]); found != byId_.end())
        used = &found->second;
    });
  return used;
}

std::vector<Word> BuiltinImports::equivalentOf(const ModuleView &module, Instruction use,
                                               const BuiltinImport &builtin) const {
  const std::span<const Word> arguments = use.wordsFrom(4);
  if (!use.is(Op::FunctionCall) || !openCLStd_ || !builtin.function ||
      !hasOneType(static_cast<OpenCLStd>(builtin.function->value)) ||
      arguments.size() != builtin.function->operands().size() ||
      !std::ranges::all_of(arguments, [&](Id argument) {
        return module.definition(argument).resultType() == use.resultType();
      }))
    return {};
  std::vector<Word> words{firstWord(Op::ExtInst, 5 + arguments.size()), use.resultType(),
                          use.result(), openCLStd_, builtin.function->value};
  for (Id argument : arguments)
    words.push_back(argument);
  return words;
}

} // namespace spirv_legal::float16
