#include "grammar/grammar.h"

#include "support/text.h"

#include <array>
#include <functional>

namespace spirv_legal::grammar {
namespace {

struct SetInfo {
  Run nameRun;
  Vocabulary instructions;
};

#include "grammar/tables.inc"

constexpr std::uint8_t kNever = 255;

/// Each capability's place in kEntries, by number; 0 for none.
constexpr auto kCapabilityEntries = [] {
  constexpr Run kRun =
      kKinds[static_cast<std::size_t>(OperandKind::Capability)].enumerants.entryRun;
  std::array<std::uint16_t, kEntries[kRun.first + kRun.count - 1].value + 1> places{};
  for (unsigned place = kRun.first; place < kRun.first + kRun.count + 0U; ++place)
    places[kEntries[place].value] = place;
  return places;
}();

template <typename Row> std::span<const Row> rows(const Row *table, Run run) {
  return {table + run.first, run.count};
}

std::string_view text(Run run) { return {kLetters + run.first, run.count}; }

std::optional<Version> versionOf(std::uint8_t minor) {
  return minor == kNever ? std::nullopt : std::optional(Version{minor});
}

template <typename Row, typename Key, typename Projection>
const Row *findSorted(std::span<const Row> sorted, Key key, Projection projection) {
  auto found = std::ranges::lower_bound(sorted, key, {}, projection);
  return found != sorted.end() && std::invoke(projection, *found) == key ? &*found : nullptr;
}

} // namespace

constinit const std::span<const OpcodeShape> kOpcodeShapes = kShapes;
constinit const std::span<const Entry> kAllEntries = kEntries;
constinit const std::span<const OperandSpec> kAllOperands = kOperands;
constinit const std::span<const KindInfo> kAllKinds = kKinds;

std::string_view Entry::name() const { return text(nameRun); }
std::span<const Capability> Entry::capabilities() const {
  return rows(kCapabilities, capabilityRun);
}
std::vector<std::string_view> Entry::extensions() const {
  std::vector<std::string_view> names;
  for (Run name : rows(kExtensionNames, extensionRun))
    names.push_back(text(name));
  return names;
}
bool Entry::hasExtensionAmong(std::span<const std::string_view> names) const {
  return std::ranges::any_of(rows(kExtensionNames, extensionRun),
                             [&](Run name) { return std::ranges::count(names, text(name)) > 0; });
}
std::optional<Version> Entry::coreSince() const { return versionOf(firstMinor); }
std::optional<Version> Entry::lastVersion() const { return versionOf(lastMinor); }

std::string_view Spelling::name() const { return text(nameRun); }

std::span<const Entry> Vocabulary::entries() const { return rows(kEntries, entryRun); }
std::span<const Spelling> Vocabulary::spellings() const { return rows(kSpellings, spellingRun); }
const Entry *Vocabulary::find(std::uint32_t value) const {
  // Low values are nearly dense, so an entry is usually at or just before its own value.
  const std::span<const Entry> all = entries();
  for (std::size_t at : {value, value - 1})
    if (at < all.size() && all[at].value == value)
      return &all[at];
  return findSorted(all, value, &Entry::value);
}
const Spelling *Vocabulary::find(std::string_view name) const {
  return findSorted(spellings(), name, &Spelling::name);
}

std::string_view KindInfo::name() const { return text(nameRun); }
std::span<const OperandSpec> KindInfo::bases() const { return rows(kOperands, baseRun); }

std::string_view ExtensionInfo::name() const { return text(nameRun); }

const Vocabulary &opcodes() { return kOpcodes; }

const Entry *find(Capability capability) {
  const auto value = static_cast<std::size_t>(capability);
  return value < std::size(kCapabilityEntries) && kCapabilityEntries[value]
             ? &kEntries[kCapabilityEntries[value]]
             : nullptr;
}

const Vocabulary &capabilities() { return kindInfo(OperandKind::Capability).enumerants; }

InstructionSet instructionSetNamed(std::string_view importName) {
  for (const SetInfo &set : kSets)
    if (text(set.nameRun) == importName)
      return static_cast<InstructionSet>(&set - kSets);
  // Revisions 101 and up only add to this set. Revision 200, of SPIRV-LLVM-Translator, keeps its
  // instruction numbers but gives a few of them more operands.
  if (importName.starts_with("NonSemantic.Shader.DebugInfo.1") ||
      importName == "NonSemantic.Shader.DebugInfo.200")
    return InstructionSet::ShaderDebugInfo;
  return importName.starts_with("NonSemantic.") ? InstructionSet::NonSemantic
                                                : InstructionSet::Unknown;
}

const Vocabulary &instructionsOf(InstructionSet set) {
  static constexpr Vocabulary kNone{};
  auto index = static_cast<std::size_t>(set);
  return index < std::size(kSets) ? kSets[index].instructions : kNone;
}

bool isAnnotationSet(InstructionSet set) {
  return set == InstructionSet::NonSemantic || set == InstructionSet::ShaderDebugInfo ||
         set == InstructionSet::OpenCLDebugInfo || set == InstructionSet::DebugInfo;
}

const ExtensionInfo *findExtension(std::string_view name) {
  return findSorted(std::span<const ExtensionInfo>(kExtensions), name, &ExtensionInfo::name);
}

std::vector<std::string_view> extensionNames() {
  return namesIn(kExtensions, &ExtensionInfo::name);
}

std::string nameOf(Capability capability) {
  const Entry *entry = find(capability);
  return entry ? std::string(entry->name()) : concat(static_cast<std::uint32_t>(capability));
}

std::string nameOf(Op op) {
  const Entry *entry = find(op);
  return entry ? std::string(entry->name()) : concat("opcode ", static_cast<unsigned>(op));
}

void addWithImplied(CapabilitySet &set, Capability capability) {
  set.insert(capability);
  if (const Entry *entry = find(capability))
    for (Capability implied : entry->capabilities())
      addWithImplied(set, implied);
}

CapabilitySet withImplied(const CapabilitySet &set) {
  CapabilitySet closure;
  for (Capability capability : set)
    addWithImplied(closure, capability);
  return closure;
}

} // namespace spirv_legal::grammar
