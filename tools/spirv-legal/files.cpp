#include "files.h"

#include "spirv-legal/error.h"
#include "spirv-legal/limits.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace spirv_legal::tool {
namespace {

namespace fs = std::filesystem;

/// Below this, reading is quicker than setting up a mapping.
constexpr std::size_t kSmallestMapped = std::size_t{128} << 10;

[[noreturn]] void failWithErrno(const std::string &action) {
  throw Error(action + ": " + std::generic_category().message(errno));
}

[[noreturn]] void refuseSize() {
  throw Error("the input is larger than the limit of " + std::to_string(kMaxInputBytes >> 20) +
              " MiB");
}

class Descriptor {
public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() { close(); }
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;

  [[nodiscard]] int number() const { return number_; }
  /// Some file systems report a full disk only now.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

private:
  int number_;
};

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

bool writeAll(int descriptor, Pieces pieces) {
  return std::ranges::all_of(pieces,
                             [&](std::string_view piece) { return writeAll(descriptor, piece); });
}

/// Also follows a link whose target doesn't exist yet.
fs::path followLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

/// Writes beside the target, then renames over it. Returns false with errno set.
bool replaceFile(const fs::path &target, const struct stat *old, Pieces pieces, bool isOnlyCopy) {
  fs::path temporary;
  int number = -1;
  for (unsigned attempt = 0; number < 0 && (attempt == 0 || errno == EEXIST); ++attempt) {
    temporary = target.parent_path() / (".spirv-legal-" + std::to_string(getpid()) + "-" +
                                        std::to_string(attempt) + ".tmp");
    number = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
  }
  if (number < 0)
    return false;
  Descriptor file(number);
  // Only root may give a file away, and the content matters more than its owner.
  if (old)
    std::ignore = fchown(number, old->st_uid, old->st_gid);
  // With its space reserved, a file isn't flushed on renaming, which takes as long as a check. The
  // only copy of a module is worth the wait.
  off_t size = 0;
  for (std::string_view piece : pieces)
    size += std::ssize(piece);
  if (!isOnlyCopy)
    std::ignore = fallocate(number, 0, 0, size);
  if ((!old || fchmod(number, old->st_mode & 07777) == 0) && writeAll(number, pieces) &&
      file.close() && rename(temporary.c_str(), target.c_str()) == 0)
    return true;
  const int cause = errno;
  unlink(temporary.c_str());
  errno = cause;
  return false;
}

} // namespace

InputFile::InputFile(const std::string &path) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.number() < 0 || fstat(file.number(), &status) != 0)
    failWithErrno("can't open the file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > kMaxInputBytes)
    refuseSize();
  // Standard input may be a file that has been partly read.
  void *mapping =
      size < kSmallestMapped || lseek(file.number(), 0, SEEK_CUR) != 0
          ? MAP_FAILED
          : mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.number(), 0);
  if (mapping == MAP_FAILED)
    readAll(file.number(), size);
  else
    mapped_ = {static_cast<const char *>(mapping), size};
}

InputFile::~InputFile() {
  if (!mapped_.empty())
    munmap(const_cast<char *>(mapped_.data()), mapped_.size());
}

void InputFile::readAll(int descriptor, std::size_t expectedSize) {
  constexpr std::size_t kStep = 4096;
  constexpr std::size_t kLargestStep = std::size_t{1} << 20;
  std::size_t filled = 0;
  buffer_.resize(expectedSize + kStep);
  for (ssize_t got = 0; (got = read(descriptor, &buffer_[filled], buffer_.size() - filled)) != 0;) {
    if (got < 0 && errno != EINTR)
      failWithErrno("can't read the file");
    filled += std::max<ssize_t>(got, 0);
    if (filled > kMaxInputBytes)
      refuseSize();
    if (filled < buffer_.size())
      continue;
    // Room for the limit costs only addresses, and spares copying a long stream as it grows.
    if (filled > kLargestStep)
      buffer_.reserve(kMaxInputBytes + kLargestStep);
    buffer_.resize(filled + std::min(filled, kLargestStep));
  }
  buffer_.resize(filled);
}

void writeStandardOutput(std::string_view text) {
  if (!writeAll(STDOUT_FILENO, text))
    failWithErrno("can't write to standard output");
}

void writeFile(const std::string &path, Pieces pieces, const std::string &source) {
  if (path == "-" || path == "/dev/stdout") {
    std::ranges::for_each(pieces, writeStandardOutput);
    return;
  }
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  bool isWritten = false;
  if (exists && !S_ISREG(old.st_mode)) {
    Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    isWritten = device.number() >= 0 && writeAll(device.number(), pieces) && device.close();
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
    std::error_code error;
    isWritten = replaceFile(followLinks(path), exists ? &old : nullptr, pieces,
                            source == "-" || fs::equivalent(path, source, error));
  }
  if (!isWritten)
    failWithErrno("can't write '" + path + "'");
}

void writeStandardError(std::string_view text) { writeAll(STDERR_FILENO, text); }

std::vector<std::string> expandFolder(const std::string &path) {
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error))
    return {path};
  std::vector<std::string> files;
  fs::directory_iterator entries(path, error);
  for (; !error && entries != fs::directory_iterator(); entries.increment(error)) {
    const fs::path extension = entries->path().extension();
    std::error_code unusable;
    if (!entries->is_symlink(unusable) && entries->is_directory(unusable))
      std::ranges::move(expandFolder(entries->path()), std::back_inserter(files));
    else if (extension == ".spv" || extension == ".spvasm")
      files.push_back(entries->path());
  }
  // Reading it as a file then reports the cause, in its turn among the other inputs.
  if (error)
    files.push_back(path);
  std::ranges::sort(files);
  return files;
}

} // namespace spirv_legal::tool
