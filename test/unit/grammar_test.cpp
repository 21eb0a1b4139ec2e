// Walks the whole grammar: whatever it says an entry needs, a check asks for and a fix declares.
#include "module/operands.h"
#include "transforms/trim.h"
#include "unit/helpers.h"

namespace spirv_legal::testing {
namespace {

using Specs = std::span<const grammar::OperandSpec>;

/// A way to write an enumerant: an instruction, and the enumerants that lead to it as parameters.
struct Route {
  const grammar::Entry *opcode;
  std::map<OperandKind, Word> choices;
};

void encode(Specs specs, const Route &route, std::vector<Word> &words) {
  for (grammar::OperandSpec spec : specs) {
    const grammar::KindInfo &kind = grammar::kindInfo(spec.kind);
    auto chosen = route.choices.find(spec.kind);
    if (spec.quantifier != grammar::Quantifier::One &&
        (route.choices.empty() || spec.quantifier == grammar::Quantifier::Repeated))
      return;
    if (kind.isEnum()) {
      const grammar::Entry &enumerant = chosen == route.choices.end()
                                            ? kind.enumerants.entries()[0]
                                            : *kind.enumerants.find(chosen->second);
      words.push_back(enumerant.value);
      encode(enumerant.operands(), route, words);
    } else if (spec.kind == OperandKind::LiteralSpecConstantOpInteger) {
      words.insert(words.end(), {toWord(Op::IAdd), 1, 1});
    } else {
      // Id 1 is a type, and 2 is free. A literal of 32 is a usual width and a short string.
      words.push_back(spec.kind == OperandKind::IdResult       ? 2
                      : kind.category == grammar::Category::Id ? 1
                                                               : 32);
    }
  }
}

/// A module that is both a shader and a kernel, so that it can take any capability.
std::string moduleWith(const grammar::Entry &entry, const Route &route, Version version) {
  std::vector<Word> instruction{0};
  encode(route.opcode->operands(), route, instruction);
  const auto op = static_cast<Op>(route.opcode->value);
  instruction[0] = firstWord(op, instruction.size());
  std::vector<Word> words{firstWord(Op::Capability, 2), toWord(Capability::Shader),
                          firstWord(Op::Capability, 2), toWord(Capability::Kernel)};
  if (op != Op::MemoryModel)
    words.insert(words.end(), {firstWord(Op::MemoryModel, 3), 0, toWord(MemoryModel::Vulkan)});
  // BindlessTextureNV and GraphARM are valid only with an instruction of theirs.
  for (Capability capability : entry.capabilities())
    if (capability == Capability::BindlessTextureNV)
      words.insert(words.end(), {firstWord(Op::SamplerImageAddressingModeNV, 2), 64});
    else if (capability == Capability::GraphARM)
      words.insert(words.end(), {firstWord(Op::GraphEntryPointARM, 3), 1, 32});
  words.insert(words.end(), {firstWord(Op::TypeInt, 4), 1, 32, 0});
  words.insert(words.end(), instruction.begin(), instruction.end());
  words.push_back(firstWord(Op::FunctionEnd, 1));
  return binary(words, 3, version);
}

void findRoutes(Specs specs, const Route &route, std::map<OperandKind, Route> &routes) {
  for (grammar::OperandSpec spec : specs) {
    if (!grammar::kindInfo(spec.kind).isEnum() || !routes.emplace(spec.kind, route).second)
      continue;
    for (const grammar::Entry &enumerant : grammar::kindInfo(spec.kind).enumerants.entries()) {
      Route deeper = route;
      deeper.choices[spec.kind] = enumerant.value;
      findRoutes(enumerant.operands(), deeper, routes);
    }
  }
}

/// Checks the entry in the first and the last version that can have it. Returns how many took it.
int expectDeclaredFor(const grammar::Entry &entry, const Route &route) {
  int fixedVersions = 0;
  for (Version version : {Version{0}, entry.lastVersion().value_or(kLatestVersion)}) {
    const std::string module = moduleWith(entry, route, version);
    const Result fixed = process(module, {.passes = {Pass::Fix, Pass::Trim}});
    if (fixed.status != Status::Legal) {
      // Only a version may stand in the way.
      for (const Diagnostic &diagnostic : fixed.diagnostics)
        EXPECT_TRUE(diagnostic.version || diagnostic.severity != Severity::Error ||
                    diagnostic.rule == "removed")
            << entry.name() << ": " << diagnostic.message;
      continue;
    }
    ++fixedVersions;
    const Document document(fixed.output, version);
    const Declarations &declared = document.module().declarations();
    const CapabilitySet implied = grammar::withImplied(declared.capabilities);
    auto hasExtensionFor = [&](const grammar::Entry &enabled) {
      return std::ranges::any_of(enabled.extensions(),
                                 [&](auto name) { return declared.extensions.contains(name); });
    };
    const bool hasCapability = std::ranges::any_of(
        entry.capabilities(), [&](Capability one) { return implied.contains(one); });
    EXPECT_TRUE(entry.capabilities().empty()
                    ? entry.isCoreIn(version) || entry.extensions().empty() ||
                          hasExtensionFor(entry)
                    : hasCapability || declared.extensions.contains("SPV_AMD_shader_ballot"))
        << entry.name() << " in " << version.str();
    for (Capability capability : declared.capabilities)
      EXPECT_TRUE(grammar::find(capability)->isCoreIn(version) ||
                  hasExtensionFor(*grammar::find(capability)))
          << grammar::nameOf(capability) << " in " << version.str();
  }
  return fixedVersions;
}

TEST(Grammar, EveryOpcodeGetsWhatItNeeds) {
  std::size_t walked = 0;
  for (const grammar::Entry &opcode : grammar::opcodes().entries()) {
    const auto op = static_cast<Op>(opcode.value);
    if (op == Op::Capability || op == Op::Extension)
      continue;
    EXPECT_GT(expectDeclaredFor(opcode, {&opcode, {}}), 0) << opcode.name();
    ++walked;
  }
  EXPECT_GT(walked, 890U);
}

TEST(Grammar, EveryEnumerantGetsWhatItNeeds) {
  std::map<OperandKind, Route> routes;
  for (const grammar::Entry &opcode : grammar::opcodes().entries())
    findRoutes(opcode.operands(), {&opcode, {}}, routes);
  routes.erase(OperandKind::Capability);
  std::size_t walked = 0;
  for (auto [kind, route] : routes)
    for (const grammar::Entry &enumerant : grammar::kindInfo(kind).enumerants.entries()) {
      // Merely naming these needs nothing.
      if (enumerant.name() == "ClipDistance" || enumerant.name() == "CullDistance")
        continue;
      route.choices[kind] = enumerant.value;
      EXPECT_GT(expectDeclaredFor(enumerant, route), 0) << enumerant.name();
      ++walked;
    }
  EXPECT_GT(walked, 680U);
}

TEST(Grammar, EveryCapabilityGetsItsExtensionAndIsTrimmedIfUnused) {
  std::size_t trimmed = 0;
  for (const grammar::Entry &entry : grammar::capabilities().entries()) {
    const auto capability = static_cast<Capability>(entry.value);
    const std::string module =
        concat("OpCapability Shader\nOpCapability Kernel\nOpCapability ", entry.name(),
               "\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\"\n"
               "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n"
               "%main = OpFunction %void None %fn\nOpFunctionEnd\n");
    EXPECT_EQ(process(module).status,
              entry.isCoreIn(kLatestVersion) ? Status::Legal : Status::Illegal)
        << entry.name();
    const Result result = process(module, {.passes = {Pass::Fix, Pass::Trim}});
    ASSERT_EQ(result.status, Status::Legal) << entry.name();
    const Declarations left = Document(result.output, kLatestVersion).module().declarations();
    if (left.capabilities.contains(capability))
      continue;
    EXPECT_TRUE(isTrimmable(capability)) << entry.name();
    ++trimmed;
  }
  EXPECT_GE(trimmed, 285U);
}

TEST(Grammar, OverlayYieldsToTheOfficialEntry) {
  const grammar::Entry &fence = *grammar::find(Capability::ArithmeticFenceEXT);
  EXPECT_FALSE(fence.unofficial);
  EXPECT_EQ(fence.extensions(), (std::vector<std::string_view>{"SPV_EXT_arithmetic_fence",
                                                               "SPV_INTEL_arithmetic_fence"}));
  EXPECT_EQ(grammar::capabilities().find("BFloat16ArithmeticEXT")->value, 6226U);
}

} // namespace
} // namespace spirv_legal::testing
