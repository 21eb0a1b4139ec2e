// ELF objects, libraries and executables.
#include "containers/formats.h"
#include "containers/unpacked.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace spirv_legal::containers {
namespace {

/// Where a field is in a 32-bit and in a 64-bit file.
struct Field {
  std::uint8_t offset32, width32, offset64, width64;
};

constexpr Field kFileType{16, 2, 16, 2}, kSegmentTable{28, 4, 32, 8}, kSectionTable{32, 4, 40, 8},
    kSegmentCount{44, 2, 56, 2}, kSectionCount{48, 2, 60, 2}, kNamesIndex{50, 2, 62, 2};
constexpr Field kSegmentType{0, 4, 0, 4}, kSegmentOffset{4, 4, 8, 8}, kSegmentSize{16, 4, 32, 8};
constexpr Field kName{0, 4, 0, 4}, kType{4, 4, 4, 4}, kFlags{8, 4, 8, 8}, kAddress{12, 4, 16, 8},
    kOffset{16, 4, 24, 8}, kSize{20, 4, 32, 8}, kLink{24, 4, 40, 4};
constexpr Field kSymbolValue{4, 4, 8, 8}, kSymbolSize{8, 4, 16, 8}, kSymbolInfo{12, 1, 4, 1},
    kSymbolSection{14, 2, 6, 2};
constexpr Field kCompressionType{0, 4, 0, 4}, kUnpackedSize{4, 4, 8, 8};

constexpr std::uint64_t kRelocatable = 1, kLoadSegment = 1, kObjectSymbol = 1;
constexpr std::uint64_t kProgramBits = 1, kSymbolTable = 2, kNote = 7, kDynamicSymbols = 11,
                        kSymbolIndexes = 18, kFirstVendorType = 0x60000000,
                        kFirstGnuTable = 0x6FFFFFF5, kLastGnuTable = 0x6FFFFFFF;
constexpr std::uint64_t kExecutableFlag = 0x4, kCompressedFlag = 0x800;
constexpr std::uint64_t kFirstReservedIndex = 0xFF00, kExtendedIndex = 0xFFFF;

struct Section {
  std::uint64_t index, name, type, flags, address, offset, size, link;
};

struct Symbol {
  std::uint64_t section, value, size, name;
};

bool mayHoldData(const Section &section) {
  const bool isVendors = section.type >= kFirstVendorType &&
                         (section.type < kFirstGnuTable || section.type > kLastGnuTable);
  return (section.type == kProgramBits || section.type == kNote || isVendors) &&
         (section.flags & kExecutableFlag) == 0 && section.size > 0;
}

bool describesCode(std::string_view name) {
  return name.starts_with(".debug_") || name.starts_with(".zdebug_") ||
         name.starts_with(".eh_frame") || name.starts_with(".gcc_except_table") ||
         name == ".gdb_index";
}

/// What a section that holds only device images is for. Empty for any other.
std::string_view offloadTargetOf(std::string_view name) {
  if (name == ".hip_fatbin" || name == ".llvm.offloading")
    return name;
  if (!name.starts_with(kBundleMagic))
    return {};
  return name.substr(kBundleMagic.size());
}

class ElfReader {
public:
  ElfReader(const Source &file, const Place &place, Search &search)
      : file_(&file), place_(&place), untargeted_(place), search_(&search), headers_(file),
        sectionNameBytes_(file), symbolNameBytes_(file), header_(bytesUpTo(file, 0, kHeadBytes)),
        is64Bit_(numberAt(header_, 4, 1) == 2),
        order_(numberAt(header_, 5, 1) == 2 ? ByteOrder::Big : ByteOrder::Little) {
    if ((header_[4] != 1 && header_[4] != 2) || (header_[5] != 1 && header_[5] != 2))
      throw Damage("has an unknown class or byte order");
    untargeted_.target.clear();
  }

  void read() {
    std::vector<Section> sections = get(header_, kSectionTable) == 0 ? segments() : dataSections();
    if (!std::ranges::is_sorted(sections, {}, &Section::offset))
      std::ranges::stable_sort(sections, {}, &Section::offset);
    std::uint64_t end = 0;
    for (const Section &section : sections) {
      const std::string_view name = stringAt(sectionNameBytes_, names_, section.name);
      if (describesCode(name))
        continue;
      const auto placeOfCut = [&] {
        Place inner = *place_;
        inner.name = name;
        return inner;
      };
      const bool isCut = !isWithin(*file_, section.offset, section.size);
      if (isCut)
        search_->addError("the ELF file is cut short: a section or segment ends after it",
                          placeOfCut());
      // No byte is searched twice, however the sections overlap.
      const std::uint64_t start = std::max(end, std::min(section.offset, file_->size()));
      if (section.offset < file_->size())
        end = std::max(end, isCut ? file_->size() : section.offset + section.size);
      if (start >= end)
        continue;
      const Slice bytes(*file_, start, end - start);
      if (bytes.size() < section.size)
        searchData(bytes, 0, isCut ? placeOfCut() : *place_, *search_);
      else if ((section.flags & kCompressedFlag) != 0)
        readCompressed(bytes, section, name);
      else
        readSection(bytes, section, name);
    }
  }

private:
  [[nodiscard, gnu::always_inline]] std::uint64_t get(std::string_view record, Field field) const {
    return is64Bit_ ? numberAt(record, field.offset64, field.width64, order_)
                    : numberAt(record, field.offset32, field.width32, order_);
  }

  [[nodiscard]] Section sectionAt(std::uint64_t index) const {
    const std::uint64_t size = is64Bit_ ? 64 : 40;
    const std::uint64_t table = get(header_, kSectionTable);
    if (!isWithin(headers_, table, (index + 1) * size))
      failAsCutShort();
    const std::string_view record = headers_.from(table + (index * size), size);
    return {index,
            get(record, kName),
            get(record, kType),
            get(record, kFlags),
            get(record, kAddress),
            get(record, kOffset),
            get(record, kSize),
            get(record, kLink)};
  }

  /// Empty if the table is damaged, since what has no name is still searched.
  /// Valid until the next use of `file`.
  static std::string_view stringAt(const Buffered &file, const Section &table,
                                   std::uint64_t offset) {
    if (!isWithin(file, table.offset, table.size) || offset >= table.size)
      return {};
    return nameIn(file.from(table.offset + offset, kMaxNameBytes).substr(0, table.size - offset));
  }

  /// Also notes the tables of names and symbols.
  std::vector<Section> dataSections() {
    // Numbers that are too large for the file's header are in the first section's.
    const Section first = sectionAt(0);
    const std::uint64_t count =
        get(header_, kSectionCount) == 0 ? first.size : get(header_, kSectionCount);
    const std::uint64_t namesIndex =
        get(header_, kNamesIndex) == kExtendedIndex ? first.link : get(header_, kNamesIndex);
    if (count <= 1)
      return segments();
    std::vector<Section> sections;
    sections.reserve(std::min<std::uint64_t>(count, 16));
    for (std::uint64_t index = 1; index < count; ++index) {
      const Section section = sectionAt(index);
      if (index == namesIndex)
        names_ = section;
      else if (section.type == kSymbolTable ||
               (section.type == kDynamicSymbols && symbolTable_.size == 0))
        symbolTable_ = section;
      else if (section.type == kSymbolIndexes)
        symbolIndexes_ = section;
      else if (mayHoldData(section))
        sections.push_back(section);
    }
    if (symbolTable_.link < count)
      symbolNames_ = sectionAt(symbolTable_.link);
    return sections;
  }

  /// Executable ones too, since linkers may put read-only data in the same segment as code.
  [[nodiscard]] std::vector<Section> segments() const {
    const std::uint64_t size = is64Bit_ ? 56 : 32;
    const Slice table(headers_, get(header_, kSegmentTable), get(header_, kSegmentCount) * size);
    std::vector<Section> loaded;
    for (std::uint64_t at = 0; at < table.size(); at += size)
      if (const std::string record = bytesAt(table, at, size);
          get(record, kSegmentType) == kLoadSegment && get(record, kSegmentSize) > 0)
        loaded.push_back(
            {.offset = get(record, kSegmentOffset), .size = get(record, kSegmentSize)});
    return loaded;
  }

  void readCompressed(const Source &bytes, const Section &section, std::string_view name) {
    try {
      const std::string header = bytesAt(bytes, 0, is64Bit_ ? 24 : 12);
      const std::uint64_t type = get(header, kCompressionType);
      if (type != 1 && type != 2)
        throw Damage("has the unknown compression method " + std::to_string(type));
      const Slice packed(bytes, header.size());
      readSection(Unpacked(packed, type == 1 ? Compression::Zlib : Compression::Zstd,
                           get(header, kUnpackedSize), *search_),
                  section, name);
    } catch (const Damage &damage) {
      search_->addError("the section " + std::string(name) + " " + damage.what(), *place_);
    }
  }

  void readSection(const Source &bytes, const Section &section, std::string_view name) {
    const Namer namer = [&](std::uint64_t offset) { return symbolAt(section, offset); };
    const std::string_view target = offloadTargetOf(name);
    if (name.starts_with(".gnu.lto_") || name == ".llvm.lto" || name == ".llvmbc") {
      search_->addBitcode(false, untargeted_);
    } else if (target.empty()) {
      searchData(bytes, 0, untargeted_, *search_, namer);
    } else {
      Place inner = *place_;
      inner.name = inner.target = target;
      readContents(bytes, inner, *search_, namer);
    }
  }

  /// Read only once there is something to name.
  void loadSymbols() {
    if (std::exchange(hasLoadedSymbols_, true) ||
        !isWithin(*file_, symbolTable_.offset, symbolTable_.size))
      return;
    const std::uint64_t size = is64Bit_ ? 24 : 16;
    const Buffered indexes(*file_);
    for (std::uint64_t i = 0; i < symbolTable_.size / size; ++i) {
      const std::string_view record = headers_.from(symbolTable_.offset + (i * size), size);
      std::uint64_t section = get(record, kSymbolSection);
      if ((get(record, kSymbolInfo) & 0xF) > kObjectSymbol || section == 0)
        continue;
      if (section == kExtendedIndex && isWithin(*file_, symbolIndexes_.offset, 4 * (i + 1)))
        section = numberAt(bytesAt(indexes, symbolIndexes_.offset + (4 * i), 4), 0, 4, order_);
      else if (section >= kFirstReservedIndex)
        continue;
      symbols_.push_back(
          {section, get(record, kSymbolValue), get(record, kSymbolSize), get(record, kName)});
    }
    // At one address, the largest comes first.
    std::ranges::stable_sort(symbols_, {}, [](const Symbol &symbol) {
      return std::tuple(symbol.section, symbol.value, ~symbol.size);
    });
  }

  [[nodiscard]] std::string nameOf(const Symbol &symbol) const {
    return std::string(stringAt(symbolNameBytes_, symbolNames_, symbol.name));
  }

  std::string symbolAt(const Section &section, std::uint64_t offset) {
    loadSymbols();
    const auto keyOf = [](const Symbol &symbol) { return std::pair(symbol.section, symbol.value); };
    const std::uint64_t value =
        offset + (get(header_, kFileType) == kRelocatable ? 0 : section.address);
    const auto after =
        std::ranges::upper_bound(symbols_, std::pair(section.index, value), {}, keyOf);
    if (after == symbols_.begin() || (after - 1)->section != section.index)
      return {};
    auto symbol = std::ranges::lower_bound(symbols_, keyOf(*(after - 1)), {}, keyOf);
    if (value - symbol->value < symbol->size)
      return nameOf(*symbol);
    // A label has no size. Arm's "$d" and the end of objcopy's previous file may share its address.
    for (int tries = 0; tries < 4 && symbol != after && symbol->value == value; ++tries, ++symbol)
      if (std::string name = nameOf(*symbol); !name.starts_with('$') && !name.ends_with("_end"))
        return name;
    return {};
  }

  const Source *file_;
  const Place *place_;
  /// A section is for no offload target unless its name says so.
  Place untargeted_;
  Search *search_;
  Buffered headers_, sectionNameBytes_, symbolNameBytes_;
  std::string header_;
  bool is64Bit_;
  ByteOrder order_;
  Section names_{}, symbolTable_{}, symbolNames_{}, symbolIndexes_{};
  std::vector<Symbol> symbols_;
  bool hasLoadedSymbols_ = false;
};

} // namespace

std::uint64_t readElf(const Source &rest, const Place &place, Search &search) {
  ElfReader(rest, place, search).read();
  return rest.size();
}

} // namespace spirv_legal::containers
