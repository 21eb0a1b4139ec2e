#include "fuzz/properties.h"

#include "containers/embedded.h"
#include "containers/formats.h"
#include "formats/document.h"
#include "formats/llc_encoder.h"
#include "module/reference_graph.h"
#include "spirv-legal/report.h"
#include "support/text.h"
#include "support/utf8.h"
#include "targets/selector.h"

#include <rapidjson/reader.h>

#include <set>

namespace spirv_legal::testing {
namespace {

void expect(bool holds, const char *property) {
  if (!holds)
    throw std::logic_error(property);
}

constexpr std::size_t kTargetByte = 8;

/// A CPU's OpenCL driver, which lists few extensions and has no half.
constexpr std::string_view kOpenClDevice = R"({"platforms": [], "devices": [{"online": [{
  "CL_DEVICE_NAME": "cpu", "CL_DEVICE_VERSION": "OpenCL 3.0", "CL_DEVICE_PROFILE": "FULL_PROFILE",
  "CL_DEVICE_IL_VERSION": "SPIR-V_1.4", "CL_DEVICE_ADDRESS_BITS": 64,
  "CL_DEVICE_EXTENSIONS": "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_subgroups cl_khr_subgroup_shuffle"
}]}]})";

/// Devices with no optional features, and one that can only store the small types.
constexpr std::string_view kVulkanDevices = R"({
  "profiles": {
    "bare-1.0": {"api-version": "1.0.0", "capabilities": ["none"]},
    "bare-1.1": {"api-version": "1.1.0", "capabilities": ["none"]},
    "storage-1.2": {"api-version": "1.2.0", "capabilities": ["storage"]}},
  "capabilities": {"none": {}, "storage": {"features": {
    "VkPhysicalDeviceVulkan11Features": {"storageBuffer16BitAccess": true},
    "VkPhysicalDeviceVulkan12Features": {"storageBuffer8BitAccess": true}}}}})";

std::vector<Target> makeTargets() {
  Catalog catalog;
  catalog.load(kOpenClDevice);
  catalog.load(kVulkanDevices);
  return {{},
          {{extensionListProfile({"+SPV_KHR_bfloat16"})}},
          {{extensionListProfile({""})}},
          {{catalog.resolve("xe-hpg-generic")}},
          {{extensionListProfile({"all,-SPV_KHR_bfloat16"})}},
          {{environmentProfile("vulkan1.3")}},
          {{environmentProfile("spv1.0")}},
          {{environmentProfile("spv1.0"), extensionListProfile({""})}},
          {{catalog.resolve("cpu")}},
          {{catalog.resolve("bare-1.0")}},
          {{catalog.resolve("bare-1.1")}},
          {{catalog.resolve("storage-1.2")}}};
}

/// The generator's word in a binary's header picks the target, so that mutation varies it too.
const Target &targetFor(std::string_view input) {
  const std::size_t choice = isBinary(input) && input.size() > kTargetByte
                                 ? static_cast<unsigned char>(input[kTargetByte])
                                 : input.size();
  return targets()[choice % targets().size()];
}

Result run(std::string_view input, const Target &target, std::vector<Pass> passes = {}) {
  return process(input, {.target = target, .passes = std::move(passes)});
}

/// Every word that isn't part of a declaration.
std::vector<Word> bodyOf(std::string_view bytes) {
  const Document document(bytes, kLatestVersion);
  const std::span<const Word> header = document.module().words().first(kHeaderWords);
  std::vector<Word> words(header.begin(), header.end());
  for (Instruction instruction : document.module().instructions())
    if (!instruction.is(Op::Capability) && !instruction.is(Op::Extension))
      words.insert(words.end(), instruction.words().begin(), instruction.words().end());
  return words;
}

bool isAsciiJson(const std::string &text) {
  rapidjson::StringStream stream(text.c_str());
  rapidjson::BaseReaderHandler<> ignoring;
  return allLetters(text, [](char letter) { return isPrintableAscii(letter) || letter == '\n'; }) &&
         !rapidjson::Reader().Parse(stream, ignoring).IsError();
}

void expectSafeReports(Result result) {
  const NamedResult named{"input", std::move(result)};
  const std::string text = renderText({&named, 1}) + renderRequirements({&named, 1});
  for (std::string_view line : split(text, '\n'))
    expect(printable(line) == line, "text reports hold no control characters");
  expect(isAsciiJson(renderJson({&named, 1})), "the JSON report is JSON in printable ASCII");
  if (!named.result.diagnostics.empty())
    expect(isAsciiJson(renderSarif({&named, 1})), "the SARIF report is JSON in printable ASCII");
}

void checkBinary(std::string_view input) {
  if (!isBinary(input))
    return;
  const Result result = process(
      input,
      {.target = targetFor(input), .traceGlobalsToFunctions = true, .reportRequirements = true});
  const Result swapped = run(withOtherByteOrder(input), targetFor(input));
  // The guess that a broken file was saved as text goes by its bytes.
  auto withoutGuess = [](const Diagnostic &one) {
    return one.message.substr(0, one.message.find("; it seems to have been saved as text"));
  };
  expect(result.status == swapped.status &&
             std::ranges::equal(result.diagnostics, swapped.diagnostics, {}, withoutGuess,
                                withoutGuess),
         "byte order doesn't change a verdict");
  expectSafeReports(result);
}

void checkFixOn(std::string_view input, const Target &target) {
  const Result before = run(input, target);
  const Result fixed = run(input, target, {Pass::Fix});
  expect(before.status != Status::Legal || fixed.status == Status::Legal,
         "fix keeps a module legal");
  if (fixed.status != Status::Legal)
    return;
  expect(!before.diagnostics.empty() || fixed.output == input, "fix leaves a clean module alone");
  expect(bodyOf(fixed.output) == bodyOf(input), "fix touches only declarations");
  const Result again = run(fixed.output, target, {Pass::Fix});
  expect(again.status == Status::Legal && again.output == fixed.output, "fix is idempotent");
}

void checkTrimOn(std::string_view input, const Target &target) {
  const Result trimmed = run(input, target, {Pass::Trim});
  if (trimmed.status == Status::Legal)
    expect(bodyOf(trimmed.output) == bodyOf(input), "trim touches only declarations");
  else
    expect(run(input, target).status != Status::Legal, "trim keeps a module legal");
  if (run(input, target, {Pass::Fix}).status == Status::Legal) {
    const Result fixed = run(input, target, {Pass::Trim, Pass::Fix});
    expect(fixed.status == Status::Legal && run(fixed.output, target).status == Status::Legal,
           "trim then fix gives a legal module");
  }
}

void checkLegalizeOn(std::string_view input, const Target &target) {
  const Result before = run(input, target);
  const Result result = run(input, target, {Pass::Legalize});
  expect(!before.diagnostics.empty() || result.output == input,
         "legalize leaves a clean module alone");
  if (result.status != Status::Legal)
    return;
  expect(run(result.output, target).status == Status::Legal, "legalize gives a legal module");
  expect(run(result.output, target, {Pass::Legalize}).output == result.output,
         "legalize is idempotent");
}

/// Leaves out an entry point that names no function, of which nothing can be expected.
std::vector<std::string> rootNamesOf(std::string_view bytes) {
  const Document document(bytes, kLatestVersion);
  std::vector<std::string> names;
  for (const ReferenceGraph::Root &root : document.module().references().roots())
    if (root.isExport || document.module().definition(root.id).is(Op::Function))
      names.emplace_back(root.name);
  return names;
}

/// Such text has no name for the id, so a line that uses it can't be written again.
bool isTextWithUndefinedId(std::string_view input) {
  if (isBinary(input))
    return false;
  const Document document(input, kLatestVersion);
  for (Id id = 1; id < document.module().bound(); ++id)
    if (!document.module().definition(id))
      return true;
  return false;
}

void checkPruneOn(std::string_view input, const Target &target) {
  const Result before = run(input, target);
  if (before.status == Status::Unreadable)
    return;
  const std::vector<std::string> names = rootNamesOf(input);
  for (const std::string &name : std::span(names).first(std::min<std::size_t>(names.size(), 4))) {
    const Result kept = process(input, {.target = target, .entryPoints = {name}});
    expect(kept.status != Status::Unreadable || isTextWithUndefinedId(input),
           "what one entry point reaches is readable");
    if (kept.status != Status::Legal)
      continue;
    expect(bodyOf(kept.output).size() <= bodyOf(input).size(), "keeping one adds nothing");
    expect(std::ranges::count(rootNamesOf(kept.output), name) > 0, "the chosen one is kept");
    expect(run(kept.output, target).status == Status::Legal, "keeping one gives a legal module");
  }

  const Result rest = run(input, target, {Pass::DropUnsupported});
  expect(before.status != Status::Legal || (rest.status == Status::Legal && rest.output == input),
         "nothing is dropped from a legal module");
  if (rest.status != Status::Legal)
    return;
  expect(bodyOf(rest.output).size() <= bodyOf(input).size(), "dropping adds nothing");
  expect(run(rest.output, target).status == Status::Legal, "dropping gives a legal module");
}

template <void (*check)(std::string_view, const Target &)> void onBinary(std::string_view input) {
  if (isBinary(input))
    check(input, targetFor(input));
}

template <typename Parse> auto unlessRefused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error &) {
    return std::nullopt;
  }
}

void checkText(std::string_view input) {
  if (isBinary(input))
    return;
  if (const auto encoded = unlessRefused([&] { return encodeLlcText(input); }); encoded && *encoded)
    expect((*encoded)->words == assembledLlcText(input), "the encoder agrees with the assembler");
  const Result result = run(input, targetFor(input));
  const bool isReadable = result.status != Status::Unreadable;
  expectSafeReports(result);
  if (isReadable)
    for (auto check : {checkFixOn, checkTrimOn, checkLegalizeOn, checkPruneOn})
      check(input, targetFor(input));
}

void checkTargetId(std::string_view input) {
  const std::optional<Profile> profile = unlessRefused([&] { return Catalog().resolve(input); });
  if (!profile)
    return;
  const Profile again = Catalog().resolve(profile->id());
  expect(again.id() == profile->id() && writeTargetFile({{again}}) == writeTargetFile({{*profile}}),
         "a printed target ID parses back to itself");
}

void checkSelector(std::string_view input) {
  const std::optional<ContextSelector> selector =
      unlessRefused([&] { return parseSelector(input); });
  const SelectorContext context{
      .kinds = {"gpu"},
      .constructs = {"target", "parallel", "for"},
      .matchesIsa = [](const std::string &isa) { return isa.size() % 2 == 0; }};
  if (selector && whyIncompatible(*selector, context).empty())
    expect(scoreSelectors({&*selector}, context)[0] > 0, "a compatible selector alone scores");
}

/// What follows a null byte is a neighbouring file, from which a Vulkan profile may inherit.
void checkTargetFile(std::string_view input) {
  const std::size_t end = std::min(input.find('\0'), input.size());
  const auto neighbours = [&] {
    return end < input.size() ? std::vector{std::string(input.substr(end + 1))}
                              : std::vector<std::string>();
  };
  Catalog catalog;
  const std::optional<Catalog::Loaded> loaded =
      unlessRefused([&] { return catalog.load(input.substr(0, end), neighbours); });
  if (!loaded)
    return;
  for (const std::string &name : loaded->outermost) {
    const Target target{{catalog.resolve(name)}};
    const std::string written = writeTargetFile(target);
    Catalog again;
    const Catalog::Loaded reloaded = again.load(written);
    expect(renderTarget({{again.resolve(reloaded.soleTarget())}}) == renderTarget(target),
           "a printed target loads as the same target");
  }
}

void checkContainer(std::string_view input) {
  std::set<std::string> paths;
  std::size_t parts = 0;
  try {
    containers::forEachPart(BytesSource(input), [&](const containers::Part &part) {
      ++parts;
      expect(part.bytes.empty() != part.error.empty(), "a part is a module or an error");
      if (part.bytes.empty())
        return;
      expect(containers::startsAsModule(part.bytes), "a module starts with the magic number");
      expect(paths.insert(part.path).second, "no two modules have one path");
    });
  } catch (const containers::Damage &) {
    expect(false, "damage is reported as a part");
  } catch (const Error &) {
    return;
  }
  expect(parts > 0, "a file without parts is an error");
}

void checkCText(std::string_view input) {
  constexpr std::size_t kMostBytesPerLetter = 8;
  std::size_t bytes = 0;
  try {
    if (containers::isCText(input))
      containers::forEachArray(
          input, [&](const std::string &, const std::string &array) { bytes += array.size(); });
  } catch (const Error &) {
    return;
  }
  expect(bytes <= kMostBytesPerLetter * input.size(), "arrays grow no faster than their text");
}

} // namespace

void BytesSource::read(std::uint64_t offset, std::span<char> into) const {
  expect(containers::isWithin(*this, offset, into.size()), "reads stay within the file");
  bytes_.copy(into.data(), into.size(), offset);
  bytesRead_ += into.size();
}

const std::map<std::string, Property, std::less<>> &properties() {
  static const std::map<std::string, Property, std::less<>> kProperties{
      {"binary", checkBinary},
      {"text", checkText},
      {"container", checkContainer},
      {"c-text", checkCText},
      {"fix", onBinary<checkFixOn>},
      {"trim", onBinary<checkTrimOn>},
      {"legalize", onBinary<checkLegalizeOn>},
      {"prune", onBinary<checkPruneOn>},
      {"target-id", checkTargetId},
      {"selector", checkSelector},
      {"target-file", checkTargetFile}};
  return kProperties;
}

const std::vector<Target> &targets() {
  static const std::vector<Target> kTargets = makeTargets();
  return kTargets;
}

std::string aimedAt(std::size_t target, std::string binary) {
  binary.at(kTargetByte) = static_cast<char>(target);
  return binary;
}

std::vector<Word> assembledLlcText(std::string_view text) {
  const auto encoded = unlessRefused([&] { return encodeWithAssembler(text, Dialect::Llc); });
  return encoded ? encoded->words : std::vector<Word>();
}

bool isBinary(std::string_view input) { return input.starts_with("\x03\x02\x23\x07"); }

std::string withOtherByteOrder(std::string_view bytes) {
  std::string swapped(bytes);
  for (auto word = swapped.begin(); swapped.end() - word >= 4; word += 4)
    std::reverse(word, word + 4);
  return swapped;
}

} // namespace spirv_legal::testing
