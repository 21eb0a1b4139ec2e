#include "output.h"

#include "permissions.h"
#include "system.h"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <linux/magic.h>
#include <sys/vfs.h>

namespace spirv_legal::tool {
namespace {

namespace fs = std::filesystem;

void check(bool hasSucceeded) {
  if (!hasSucceeded)
    throw Error(std::generic_category().message(errno));
}

void writePieces(int descriptor, Pieces pieces) {
  for (std::string_view piece : pieces)
    check(writeAll(descriptor, piece));
}

fs::path folderOf(const fs::path &path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// An entry of /proc/PID/fd looks like a link to a name, but stands for a file that is open.
bool isInProc(const fs::path &path) {
  struct statfs system{};
  return statfs(folderOf(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/// Also follows a link whose target doesn't exist yet. Stops at a descriptor.
fs::path followLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error) && !isInProc(path); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

/// Opening one of our own descriptors afresh would lose its position, and fails for a socket.
int openToWriteThrough(const fs::path &target) {
  std::error_code error;
  const fs::path folder = fs::canonical(folderOf(target), error);
  for (const char *own : {"/proc/self/fd", "/proc/thread-self/fd"})
    if (fs::is_symlink(target, error) && folder == fs::canonical(own, error))
      return dup(std::stoi(target.filename()));
  return open(target.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY |
                                  (fs::is_regular_file(target, error) ? O_APPEND : 0));
}

void writeThrough(const fs::path &target, Pieces pieces) {
  Descriptor file(openToWriteThrough(target));
  check(file.number() >= 0);
  writePieces(file.number(), pieces);
  check(file.close());
}

/// ext4 starts writing a file to disk when it is renamed over another, which costs more than the
/// whole check. Swapping the names is just as atomic. Not every file system can.
bool putInPlace(const fs::path &temporary, const fs::path &target) {
  if (renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0)
    return unlink(temporary.c_str()) == 0;
  return rename(temporary.c_str(), target.c_str()) == 0;
}

/// Writes beside the target, then renames over it.
void replaceFile(const fs::path &target, Pieces pieces, const std::string &source) {
  struct stat old{};
  const bool exists = stat(target.c_str(), &old) == 0;
  check(exists ? access(target.c_str(), W_OK) == 0 : errno == ENOENT);
  std::error_code error;
  const bool mayBeOnlyCopy = exists && (source == "-" || fs::equivalent(target, source, error));

  fs::path temporary;
  int number = -1;
  for (unsigned attempt = 0; number < 0 && (attempt == 0 || errno == EEXIST); ++attempt) {
    temporary = target.parent_path() / (".spirv-legal-" + std::to_string(getpid()) + "-" +
                                        std::to_string(attempt) + ".tmp");
    number = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  }
  check(number >= 0);
  Descriptor file(number);
  try {
    writePieces(number, pieces);
    if (exists)
      copyPermissions(target, old, number);
    // After a power cut, the new name may have reached the disk without the content.
    check(!mayBeOnlyCopy || fsync(number) == 0);
    check(file.close() && putInPlace(temporary, target));
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

} // namespace

bool isWrittenThrough(const std::string &path) {
  struct stat status{};
  return path == "-" || isInProc(followLinks(path)) ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode));
}

bool isStandardOutput(const std::string &path) {
  struct stat named{};
  struct stat standard{};
  return path == "-" ||
         (stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
          identityOf(named) == identityOf(standard) && followLinks(path) != "/dev/null");
}

void writeFile(const std::string &path, Pieces pieces, const std::string &source) {
  if (path == "-") {
    std::ranges::for_each(pieces, writeStandardOutput);
    return;
  }
  try {
    if (isWrittenThrough(path))
      writeThrough(followLinks(path), pieces);
    else
      replaceFile(followLinks(path), pieces, source);
  } catch (const Error &error) {
    throw Error("can't write '" + path + "': " + error.what());
  }
}

bool createFile(const std::string &path, std::string_view bytes) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  const bool isCreated = file.number() >= 0;
  if (!isCreated && errno == EEXIST)
    return false;
  if (isCreated && writeAll(file.number(), bytes) && file.close())
    return true;
  const std::string message = withErrno("can't write '" + path + "'");
  if (isCreated)
    unlink(path.c_str());
  throw Error(message);
}

void writeStandardOutput(std::string_view text) {
  if (!writeAll(STDOUT_FILENO, text))
    failWithErrno("can't write to standard output");
}

void writeStandardError(std::string_view text) { writeAll(STDERR_FILENO, text); }

} // namespace spirv_legal::tool
