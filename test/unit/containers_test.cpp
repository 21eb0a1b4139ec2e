#include "containers/embedded.h"
#include "containers/magic.h"
#include "containers/search.h"
#include "fuzz/properties.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace spirv_legal::testing {
namespace {

using namespace std::string_literals;
using containers::Part;
using Lines = std::vector<std::string>;
using Named = std::vector<std::pair<std::string, std::string>>;

std::string number(std::uint64_t value, std::size_t width, bool isBig = false) {
  std::string bytes;
  for (std::size_t i = 0; i < width; ++i)
    bytes += static_cast<char>(value >> (8 * (isBig ? width - 1 - i : i)));
  return bytes;
}

/// A library of 56 bytes, and 8 more for each further type.
std::string module(unsigned types = 1) {
  std::string bytes;
  for (const unsigned word :
       {0x07230203U, 0x10000U, 0U, types + 1, 0U, 0x20011U, 6U, 0x20011U, 5U, 0x3000EU, 0U, 2U})
    bytes += number(word, 4);
  for (unsigned id = 1; id <= types; ++id)
    bytes += number(0x2001E, 4) + number(id, 4);
  return bytes;
}

std::string zstd(const std::string &bytes) {
  constexpr std::size_t kBlock = 1U << 16;
  std::string frame = "\x28\xB5\x2F\xFD\x80\x38" + number(bytes.size(), 4);
  for (std::size_t at = 0; at < bytes.size(); at += kBlock) {
    const std::string raw = bytes.substr(at, kBlock);
    frame += number(raw.size() << 3 | (at + kBlock >= bytes.size() ? 1 : 0), 3) + raw;
  }
  return frame;
}

std::string zlib(const std::string &bytes) {
  unsigned low = 1;
  unsigned high = 0;
  for (const unsigned char byte : bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return "\x78\x01\x01" + number(bytes.size(), 2) + number(~bytes.size(), 2) + bytes +
         number(high << 16 | low, 4, true);
}

std::string bundle(const Named &entries) {
  std::size_t start = 32;
  for (const auto &[id, image] : entries)
    start += 24 + id.size();
  std::string header = "__CLANG_OFFLOAD_BUNDLE__" + number(entries.size(), 8);
  std::string images;
  for (const auto &[id, image] : entries) {
    header += number(start + images.size(), 8) + number(image.size(), 8) + number(id.size(), 8);
    header += id;
    images += image;
  }
  return header + images;
}

std::string hip() { return bundle({{"host-x86_64", ""}, {"hip-spirv64", module()}}); }

std::string compressed(const std::string &bytes, unsigned version, bool isZstd) {
  const std::string packed = isZstd ? zstd(bytes) : zlib(bytes);
  const std::size_t width = version == 3 ? 8 : 4;
  return "CCOB" + number(version, 2) + number(isZstd ? 1 : 0, 2) +
         (version == 1 ? "" : number(16 + (2 * width) + packed.size(), width)) +
         number(bytes.size(), width) + number(0, 8) + packed;
}

std::string offloadBinary(const std::string &image, unsigned version) {
  std::string bytes = "\x10\xFF\x10\xAD" + number(version, 4);
  for (const std::size_t field :
       std::vector<std::size_t>{112 + image.size(), 32, version == 1 ? 40U : 1U, 0, 72, 1, 112,
                                image.size(), 96, 103, 7})
    bytes += number(field, 8);
  return bytes + "triple\0spirv64\0\0"s + image;
}

std::string archive(const Named &members, std::string bytes = "!<arch>\n") {
  for (const auto &[name, data] : members) {
    std::string header = name + std::string(48 - name.size(), ' ') + std::to_string(data.size());
    header.resize(58, ' ');
    bytes.append(header).append("`\n").append(data).append(data.size() % 2, '\n');
  }
  return bytes;
}

struct Section {
  std::string name, bytes;
  unsigned flags = 0, type = 1, link = 0;
};

struct Elf {
  bool is64Bit = true, isBig = false, isExtended = false;

  [[nodiscard]] std::string half(std::uint64_t value) const { return number(value, 2, isBig); }
  [[nodiscard]] std::string word(std::uint64_t value) const { return number(value, 4, isBig); }
  [[nodiscard]] std::string wide(std::uint64_t value) const {
    return number(value, is64Bit ? 8 : 4, isBig);
  }

  [[nodiscard]] std::string header(std::size_t segments, std::size_t table,
                                   std::size_t sections) const {
    std::string bytes = "\177ELF" + number(is64Bit ? 2 : 1, 1) + number(isBig ? 2 : 1, 1) +
                        std::string(10, '\0') + half(1) + half(0) + word(1) + wide(0) + wide(64) +
                        wide(table) + word(0) + half(0) + half(0) + half(segments) + half(0) +
                        half(isExtended ? 0 : sections) + half(isExtended ? 0xFFFF : sections - 1);
    bytes.resize(64);
    return bytes;
  }

  [[nodiscard]] std::string symbol(unsigned name, unsigned value, unsigned size) const {
    const std::string kind = "\x01\x00"s + half(1);
    const std::string range = wide(value) + wide(size);
    return word(name) + (is64Bit ? kind + range : range + kind);
  }

  [[nodiscard]] std::string with(std::vector<Section> sections) const {
    sections.push_back({".shstrtab", "", 0, 3});
    std::string names(1, '\0');
    std::string body;
    const auto row = [&](const Section &section, std::size_t size) {
      return word(names.size()) + word(section.type) + wide(section.flags) + wide(0) +
             wide(64 + body.size()) + wide(size) + word(section.link) + word(0) + wide(0) + wide(0);
    };
    std::string table =
        row({.type = 0, .link = static_cast<unsigned>(sections.size())}, sections.size() + 1);
    for (Section &section : sections) {
      if (&section == &sections.back())
        section.bytes = names;
      table += row(section, section.bytes.size());
      names += section.name + '\0';
      body += section.bytes;
    }
    return header(0, 64 + body.size(), sections.size() + 1) + body + table;
  }
};

std::string object(const std::string &name, const std::string &bytes) {
  return Elf{}.with({{name, bytes}});
}

/// "path name: size" for a module, "path name! error" for another part, or the file's error.
Lines partsOf(const std::string &file) {
  Lines lines;
  try {
    containers::forEachPart(BytesSource(file), [&](const Part &part) {
      lines.push_back(
          part.path + (part.name.empty() ? "" : " " + part.name) +
          (part.error.empty() ? ": " + std::to_string(part.bytes.size()) : "! " + part.error));
    });
  } catch (const Error &error) {
    lines.emplace_back(error.what());
  }
  return lines;
}

/// A line that ends in "..." gives only its start.
void expectParts(const std::string &file, const Lines &expected) {
  Lines found = partsOf(file);
  for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i)
    if (expected[i].ends_with("..."))
      found[i] = found[i].substr(0, expected[i].size() - 3) + "...";
  EXPECT_EQ(found, expected);
}

TEST(Containers, AreToldByTheirFirstBytes) {
  for (const std::string &file : {object(".data", "x"), archive({}), hip(), zstd(module()),
                                  compressed(hip(), 3, true), offloadBinary(module(), 1)})
    EXPECT_TRUE(containers::isContainer(file.substr(0, containers::kHeadBytes)));
  EXPECT_FALSE(containers::isContainer(module()));
  EXPECT_FALSE(containers::isContainer(""));
}

TEST(Containers, ReadEveryKindOfElfWithItsSymbols) {
  for (unsigned kind = 0; kind < 8; ++kind) {
    const Elf elf{(kind & 1) != 0, (kind & 2) != 0, (kind & 4) != 0};
    const std::string packed =
        elf.word(1) + (elf.is64Bit ? elf.word(0) : "") + elf.wide(72) + elf.wide(1);
    expectParts(elf.with({{".rodata", "odd" + module() + withOtherByteOrder(module(2))},
                          {".symtab", elf.symbol(1, 3, 56), 0, 2, 3},
                          {".strtab", "\0shader\0"s, 0, 3},
                          {".packed", packed + zlib(module(3)), 0x800}}),
                {"[0] shader: 56", "[1]: 64", "[2]: 72"});
  }
}

TEST(Containers, ReadSegmentsOnceIfThereAreNoSections) {
  const Elf elf;
  const std::string segment = elf.word(1) + elf.word(5) + elf.wide(176) + elf.wide(0) +
                              elf.wide(0) + elf.wide(56) + elf.wide(56) + elf.wide(0);
  expectParts(elf.header(2, 0, 0) + segment + segment + module(), {"[0]: 56"});
}

TEST(Containers, LeaveCodeAndDebugSectionsUnread) {
  const std::string large(1U << 20, 'x');
  const std::string file =
      Elf{}.with({{".text", large, 4}, {".debug_info", large}, {".rodata", module()}});
  const BytesSource source(file);
  containers::forEachPart(source, [](const Part &part) { EXPECT_EQ(part.bytes, module()); });
  EXPECT_LT(source.bytesRead(), large.size() / 16);
}

std::size_t findMagicPlainly(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); ++at)
    for (const std::string_view magic : containers::kMagicsInData)
      if (bytes.substr(at, 4) == magic.substr(0, 4))
        return at;
  return std::string_view::npos;
}

/// Parts of magic numbers, and their halves swapped, which pass one filter or both.
std::string nearMisses(std::size_t size, std::mt19937 &random) {
  std::string bytes;
  while (bytes.size() < size) {
    const std::string_view magic =
        containers::kMagicsInData[random() % containers::kMagicsInData.size()];
    if (random() % 16 == 0)
      bytes.append(magic.substr(2, 2)).append(magic.substr(0, 2));
    else
      bytes += magic.substr(random() % 2, 3);
    bytes += 'x';
  }
  return bytes.substr(0, size);
}

TEST(Containers, FindTheMagicNumbersThatAPlainSearchFinds) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (const std::string &filler : {std::string(620, '\0'), nearMisses(620, random),
                                    nearMisses(9, random) + std::string(611, 'x')})
    for (std::size_t at = 0; at < filler.size(); ++at) {
      const std::string_view magic =
          containers::kMagicsInData[random() % containers::kMagicsInData.size()];
      const std::string bytes = filler.substr(0, at).append(magic.substr(0, 4)) + filler;
      ASSERT_LE(findMagicPlainly(bytes), at);
      for (const std::size_t size : {at + 3, at + 4, at + 4 + (random() % 64)}) {
        // An allocation of its own, so that a sanitizer sees a read past the end.
        const std::vector<char> cut(bytes.data(), bytes.data() + size);
        const std::string_view view(cut.data(), cut.size());
        ASSERT_EQ(containers::findMagic(view), findMagicPlainly(view));
      }
    }
}

TEST(Containers, FindModulesAtAnyOffsetAndAcrossChunks) {
  constexpr std::size_t kChunk = (128U << 10) + containers::kHeadBytes;
  const std::string falseStart = module().substr(0, 24);
  for (std::size_t offset = kChunk - 80; offset < kChunk + 8; ++offset) {
    const std::string gap(offset - falseStart.size(), 'x');
    const std::string clean = std::string(falseStart.size(), 'x') + gap;
    expectParts(object(".data", clean + module()), {"[0]: 56"});
    expectParts(object(".data", clean + hip()), {"[0] hip-spirv64: 56"});
    expectParts(object(".data", falseStart + gap + withOtherByteOrder(module())), {"[0]: 56"});
  }
}

TEST(Containers, FindInDataWhatASearchOfEveryByteFinds) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int round = 0; round < 40; ++round) {
    std::string data = "x";
    for (int piece = 0; piece < 12; ++piece) {
      const std::string whole = module(1 + (random() % 3 == 0 ? random() % 3000 : 0));
      const std::string bytes = random() % 2 ? whole : withOtherByteOrder(whole);
      data += bytes.substr(0, random() % 2 ? bytes.size() : 4 + (random() % 56));
      data += nearMisses(random() % 2 ? random() % 8 : random() % 9000, random);
    }
    data += "x" + module();
    Lines expected;
    const BytesSource source(data);
    containers::forEachEmbeddedModule(source, {0, data.size()}, [&](auto found, bool isWhole) {
      expected.push_back("[" + std::to_string(expected.size()) + "]" +
                         (isWhole ? ": " + std::to_string(found.size) : "! the module is cut..."));
    });
    expectParts(object(".data", data), expected);
  }
}

TEST(Containers, ReadTheDataAfterAModuleOrAFalseStartOnce) {
  for (const std::string &start : {module(), module().substr(0, 24)})
    for (const char filler : {'\0', 'x'}) {
      const std::string file = object(".data", start + std::string(16U << 20, filler) + module());
      const BytesSource source(file);
      containers::forEachPart(source, [](const Part &part) { EXPECT_EQ(part.bytes, module()); });
      EXPECT_LT(source.bytesRead(), file.size() + (file.size() / 2));
    }
}

TEST(Containers, ReadArchiveMembersOfAnySize) {
  Named members;
  Lines expected;
  const auto add = [&](std::size_t gap) {
    const std::string name = std::to_string(members.size());
    members.emplace_back(name + "/",
                         Elf{}.with({{".text", std::string(gap, 'x'), 4}, {".data", module()}}));
    expected.push_back("(" + name + ")[0]: 56");
  };
  // Headers and members at many distances from a block's end, and one too large to be loaded.
  for (std::size_t gap = 15800; gap < 16200; ++gap)
    add(gap);
  add(5U << 20);
  for (std::size_t gap = 0; gap < 200; ++gap)
    add(gap);
  expectParts(archive(members), expected);
}

TEST(Containers, NameArchiveMembers) {
  expectParts(archive({{"/", "symbols"},
                       {"//", "a_rather_long_name.o/\n"},
                       {"/0", module()},
                       {"#1/7", "bsd.o\0\0"s + module()},
                       {"in.a/", archive({{"k.o/", module()}, {"k.o/", module()}})}}),
              {"(a_rather_long_name.o)[0]: 56", "(bsd.o)[0]: 56", "(in.a)(k.o)[0]: 56",
               "(in.a)(k.o)[1]: 56"});
  expectParts(archive({{"k.o/", "data"}}, "!<thin>\n").substr(0, 68), {"(k.o)! a thin archive..."});
}

TEST(Containers, ReadBundlesInAnySection) {
  for (const std::string name : {".hip_fatbin", ".rodata"})
    for (unsigned version = 1; version <= 3; ++version)
      expectParts(object(name, compressed(hip(), version, true) + "\0\0\0"s +
                                   compressed(hip(), version, false) + hip()),
                  {"[0] hip-spirv64: 56", "[1] hip-spirv64: 56", "[2] hip-spirv64: 56"});
}

TEST(Containers, ReadOffloadBinariesAndIcpxSections) {
  expectParts(object(".llvm.offloading",
                     offloadBinary(module(), 1) + offloadBinary("IBYS text" + module(2), 2)),
              {"[0] spirv64: 56", "[1] spirv64: 64"});
  expectParts(object("__CLANG_OFFLOAD_BUNDLE__sycl-spir64",
                     module() + number(0, 8) + zstd(module(2)) + number(0, 3) + module(3)),
              {"[0] sycl-spir64: 56", "[1] sycl-spir64: 64", "[2] sycl-spir64: 72"});
}

TEST(Containers, StreamMoreThanACursorKeeps) {
  const std::string gap(5U << 20, '\0');
  expectParts(zstd(Elf{}.with({{".a", module() + gap}, {".b", module(2)}})),
              {"[0]: 56", "[1]: 64"});
}

TEST(Containers, IgnoreStrayMagicNumbers) {
  const std::string strays = "__CLANG_OFFLOAD_BUNDLE__\0CCOB\0\x10\xFF\x10\xAD\x28\xB5\x2F\xFD"s +
                             zstd("an asset") + module().substr(0, 8) + std::string(64, 'x');
  expectParts(object(".rodata", strays), {"holds no SPIR-V"});
  expectParts(object(".rodata", strays + module() + hip()), {"[0]: 56", "[1] hip-spirv64: 56"});
}

TEST(Containers, NeverPassBitcodeInSilence) {
  const std::string bitcode = "BC\xC0\xDE....";
  const std::string sycl = object("__CLANG_OFFLOAD_BUNDLE__sycl-spir64-unknown-unknown", bitcode);
  for (const std::string &file : {bitcode, sycl, bundle({{"hip-spirv64", bitcode}})})
    expectParts(file, {"holds no SPIR-V, only bitcode..."});
  expectParts(
      archive({{"a/", sycl}, {"b/", module()}, {"host/", bitcode}}),
      {"(a)[0] sycl-spir64-unknown-unknown! this device code is LLVM bitcode...", "(b)[0]: 56"});
  expectParts(bundle({{"hip-amdgcn", bitcode}, {"hip-spirv64", module()}}),
              {"[0] hip-spirv64: 56"});
}

TEST(Containers, GoOnAfterDamage) {
  std::string badSum = compressed(hip(), 3, false);
  badSum.back() ^= 1;
  badSum.replace(badSum.find("__CLANG"), hip().size(), hip().size(), 'x');
  expectParts(object(".hip_fatbin", badSum + hip()),
              {"[0] .hip_fatbin! the compressed offload bundle can't be unpacked: zlib...",
               "[1] hip-spirv64: 56"});
  expectParts(bundle({{"a-spirv64", "junk"}, {"b-spirv64", number(0, 4)}, {"c-spirv64", module()}}),
              {"[0] a-spirv64! the bytes at offset 0...", "[1] b-spirv64! the image for...",
               "[2] c-spirv64: 56"});
  expectParts(hip().substr(0, hip().size() - 1), {"[0] hip-spirv64! the entry is cut short..."});
  expectParts(object(".rodata", module()).substr(0, 125),
              {"[0]! the ELF file is cut short...", "[1]: 56"});
  const std::string two = archive({{"a/", module()}, {"b/", module()}});
  expectParts(two.substr(0, two.size() - 9), {"(a)[0]: 56", "(b)! the archive is cut short"});
}

TEST(Containers, RefuseFilesPastALimit) {
  std::string nested = module();
  for (unsigned depth = 0; depth < containers::kMaxDepth; ++depth)
    nested = zstd(nested);
  expectParts(nested, {"[0]: 56"});
  expectParts(zstd(nested), {"containers are nested past the limit of 16 levels"});
  expectParts(compressed(hip(), 3, true).replace(16, 8, number(std::uint64_t{1} << 40, 8)),
              {"unpacks to more than the limit..."});
  const std::uint64_t count = containers::kMaxMembers + 1;
  expectParts("__CLANG_OFFLOAD_BUNDLE__" + number(count, 8) + std::string(24 * count, '\0'),
              {"has more than the limit of 1048576 members..."});
}

TEST(Containers, KeepTheirPropertiesWhenMutated) {
  const Lines seeds{
      archive({{"//", "long.o/\n"}, {"/0", object(".hip_fatbin", hip())}, {"#1/1", "b" + hip()}}),
      Elf{}.with({{".data", module() + zstd(hip()) + offloadBinary(module(), 2)},
                  {".symtab", Elf{}.symbol(1, 0, 56), 0, 2, 3},
                  {".strtab", "\0a\0"s, 0, 3}}),
      compressed(hip(), 1, false), compressed(hip(), 3, true), offloadBinary(zstd(module()), 1)};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (unsigned round = 0; round < 10000; ++round) {
    std::string mutant = seeds[round % seeds.size()];
    for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
      const std::size_t at = random() % mutant.size();
      switch (random() % 8) {
      case 0: mutant.resize(at + 1); break;
      case 1: mutant.replace(at, 8, 8, '\xFF'); break;
      case 2: mutant[at] = '\0'; break;
      default: mutant[at] = static_cast<char>(random());
      }
    }
    ASSERT_NO_THROW(properties().at("container")(mutant)) << "round " << round;
  }
}

} // namespace
} // namespace spirv_legal::testing
