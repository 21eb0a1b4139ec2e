#include "formats/document.h"

#include "formats/spirv_tools.h"
#include "formats/text_patch.h"
#include "formats/wrong_forms.h"
#include "spirv-legal/limits.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

constexpr std::string_view kLittleEndianMagic = "\x03\x02\x23\x07";
constexpr std::string_view kBigEndianMagic = "\x07\x23\x02\x03";
/// What llc writes unless the triple asks for another.
constexpr Version kLlcVersion{4};

bool isBinary(std::string_view bytes) {
  bytes = bytes.substr(0, sizeof(Word));
  return kLittleEndianMagic.starts_with(bytes) || kBigEndianMagic.starts_with(bytes);
}

void swapEachWord(std::span<char> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Word))
    std::ranges::reverse(bytes.subspan(at, sizeof(Word)));
}

} // namespace

Document::Document(std::string_view bytes, std::optional<Version> given, Version ceiling)
    : bytes_(bytes) {
  if (bytes.empty())
    fail("the input is empty");
  if (bytes.size() > kMaxInputBytes)
    fail("the input is larger than the limit of ", kMaxInputBytes >> 20, " MiB");
  if (isBinary(bytes)) {
    try {
      readBinary(bytes);
    } catch (const Error &error) {
      explainBadBinary(bytes, error.what());
      throw;
    }
    return;
  }
  refuseUnlessPlainText(bytes);
  if (std::optional<HexDump> dump = readHexDump(bytes)) {
    hexStyle_ = dump->style;
    readBinary(dump->bytes);
    return;
  }
  refuseBareCarriageReturns(bytes);
  try {
    const Dialect dialect = Assembly::dialectOf(bytes);
    const Version usual = dialect == Dialect::Llc ? kLlcVersion : kLatestVersion;
    readAssembly(dialect, given.value_or(std::min(usual, ceiling)), !given);
  } catch (const TextError &) {
    explainBadAssembly(bytes);
    throw;
  }
}

Document::Document(const Document &original, const Patch &patch)
    : isSwapped_(original.isSwapped_), hexStyle_(original.hexStyle_) {
  if (original.assembly_) {
    bytes_ = ownedText_ = patchText(*original.assembly_, original.module(), patch);
    readAssembly(original.assembly_->dialect(), original.module().version(),
                 original.module().isVersionAssumed());
  } else {
    ownedWords_ = patch.applied(original.module());
    module_ = std::make_unique<ModuleView>(ownedWords_);
  }
}

void Document::readBinary(std::string_view bytes) {
  if (bytes.size() % sizeof(Word) != 0)
    fail("the module is truncated: its size, ", counted(bytes.size(), "byte"),
         ", is not a multiple of 4");
  isSwapped_ = bytes.starts_with(kBigEndianMagic);
  std::span<const Word> words;
  if (isSwapped_ || hexStyle_ || std::bit_cast<std::uintptr_t>(bytes.data()) % alignof(Word) != 0) {
    ownedWords_.resize(bytes.size() / sizeof(Word));
    std::memcpy(ownedWords_.data(), bytes.data(), bytes.size());
    if (isSwapped_)
      swapEachWord({reinterpret_cast<char *>(ownedWords_.data()), bytes.size()});
    words = ownedWords_;
  } else {
    words = {reinterpret_cast<const Word *>(bytes.data()), bytes.size() / sizeof(Word)};
  }
  module_ = std::make_unique<ModuleView>(words);
}

void Document::readAssembly(Dialect dialect, Version defaultVersion, bool isAssumed) {
  assembly_ = std::make_unique<Assembly>(bytes_, dialect, defaultVersion);
  module_ =
      std::make_unique<ModuleView>(assembly_->words(), isAssumed && !assembly_->statesVersion());
  assembly_->checkPairing(*module_);
}

std::vector<std::string_view> Document::write(const Patch &patch, std::string &storage) const {
  if (patch.empty() && !bytes_.empty())
    return {bytes_};
  if (assembly_)
    return {storage = patchText(*assembly_, *module_, patch)};

  std::vector<std::string_view> pieces;
  patch.apply(*module_, [&](std::span<const Word> piece) { pieces.push_back(bytesOf(piece)); });
  if (!isSwapped_ && !hexStyle_)
    return pieces;
  storage = join(pieces, "");
  if (isSwapped_)
    swapEachWord(storage);
  if (hexStyle_)
    storage = writeHexDump(storage, *hexStyle_);
  return {storage};
}

} // namespace spirv_legal
