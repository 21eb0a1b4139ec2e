#include "parts.h"

#include "containers/bytes.h"
#include "containers/embedded.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <string>
#include <utility>

namespace spirv_legal::tool {
namespace {

using containers::Extent;
using containers::Part;

constexpr std::uint64_t kMaxStreamBytes = std::uint64_t{64} << 30;

class FileSource final : public containers::Source {
public:
  FileSource(int descriptor, Extent extent) : descriptor_(descriptor), extent_(extent) {}

  [[nodiscard]] std::uint64_t size() const override { return extent_.size; }

  void read(std::uint64_t offset, std::span<char> into) const override {
    while (!into.empty()) {
      const ssize_t got =
          pread(descriptor_, into.data(), into.size(), static_cast<off_t>(extent_.offset + offset));
      if (got == 0)
        throw Error("the file is cut short");
      if (got < 0 && errno != EINTR)
        failWithErrno("can't read the file");
      const std::size_t count = std::max<ssize_t>(got, 0);
      into = into.subspan(count);
      offset += count;
    }
  }

private:
  int descriptor_;
  Extent extent_;
};

/// Containers are read out of order, so a stream goes to a temporary file that has no name.
void forEachPartOfStream(OpenFile &stream, const PartVisitor &visit) {
  constexpr const char *kFailure = "can't copy the stream to a temporary file";
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "spirv-legal-XXXXXX";
  if (error)
    throw Error(kFailure + (": " + error.message()));
  const Descriptor copy(mkostemp(name.data(), O_CLOEXEC));
  if (copy.number() < 0 || unlink(name.c_str()) != 0)
    failWithErrno(kFailure);

  std::string buffer(std::size_t{256} << 10, '\0');
  std::uint64_t size = 0;
  for (std::string_view piece = stream.head(); !piece.empty();
       piece = {buffer.data(), stream.read(buffer)}) {
    size += piece.size();
    if (size > kMaxStreamBytes)
      throw Error("the stream is longer than the limit of " +
                  std::to_string(kMaxStreamBytes >> 30) + " GiB");
    if (!writeAll(copy.number(), piece))
      failWithErrno(kFailure);
  }
  containers::forEachPart(FileSource(copy.number(), {0, size}), visit);
}

void forEachPartOfArray(const std::string &bytes, const PartVisitor &visit) {
  const containers::MemorySource source(bytes);
  if (containers::isContainer(std::string_view(bytes).substr(0, containers::kHeadBytes))) {
    try {
      containers::forEachPart(source, visit);
    } catch (const Error &error) {
      visit({.error = error.what()});
    }
  } else if (isBinaryModule(bytes) && !containers::moduleSizeAt(source, {0, bytes.size()})) {
    // The module's reader says what is wrong with it.
    visit({.bytes = bytes});
  } else {
    std::size_t count = 0;
    containers::forEachEmbeddedModule(source, {0, bytes.size()}, [&](Extent module, bool isWhole) {
      Part part{.path = count ? "[" + std::to_string(count) + "]" : ""};
      ++count;
      if (isWhole)
        part.bytes = bytes.substr(module.offset, module.size);
      else
        part.error = "the module is cut short or damaged";
      visit(std::move(part));
    });
  }
}

} // namespace

bool isBinaryModule(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// Bare bitcode holds nothing to extract, and the module's reader says how to compile it.
bool isContainer(const OpenFile &file) {
  return containers::isContainer(file.head()) && !file.head().starts_with("BC\xC0\xDE");
}

bool holdsArrays(std::string_view content) {
  return !isBinaryModule(content) && containers::isCText(content);
}

void forEachPartOfFile(OpenFile &file, const PartVisitor &visit) {
  if (!file.isRegular()) {
    forEachPartOfStream(file, visit);
    return;
  }
  // Standard input may start within its file.
  const std::uint64_t start = lseek(file.descriptor(), 0, SEEK_CUR) - file.head().size();
  containers::forEachPart(FileSource(file.descriptor(), {start, file.size() - start}), visit);
  file.checkUnchanged();
}

void forEachPartOfText(std::string_view text, const PartVisitor &visit) {
  std::size_t arraysWithParts = 0;
  containers::forEachArray(text, [&](const std::string &name, const std::string &bytes) {
    const std::string path = "[" + std::to_string(arraysWithParts) + "]";
    bool hasPart = false;
    forEachPartOfArray(bytes, [&](Part part) {
      hasPart = true;
      part.path.insert(0, path);
      part.name = name + (name.empty() || part.name.empty() ? "" : ":") + part.name;
      visit(std::move(part));
    });
    arraysWithParts += hasPart;
  });
  if (arraysWithParts == 0)
    throw Error("this C text holds no SPIR-V in any of its arrays");
}

} // namespace spirv_legal::tool
