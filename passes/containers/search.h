// The state of one file's search, which all formats share.
#pragma once

#include "containers/bytes.h"

#include <map>
#include <vector>

namespace spirv_legal::containers {

inline constexpr unsigned kMaxDepth = 16;
inline constexpr std::uint64_t kMaxMembers = 1U << 20;
/// A file may unpack to this much, and to kMaxUnpackedRatio times its own size on top.
inline constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t kMaxUnpackedRatio = 256;

/// What is known of some bytes from the containers around them.
struct Place {
  /// The archive members, as in "(inner.a)(kernels.o)".
  std::string members;
  std::string name;
  /// The offload target that a header names, or an offload section's name, such as ".hip_fatbin".
  std::string target;
  unsigned depth = 0;

  [[nodiscard]] bool isForSpirv() const;
  /// One level further in. Throws Error past the limit.
  [[nodiscard]] Place inside() const;
};

/// Numbers and reports the parts, and enforces the limits by throwing Error.
class Search {
public:
  Search(std::uint64_t fileSize, const std::function<void(Part)> &visit)
      : fileSize_(fileSize), visit_(&visit) {}

  void addModule(const Source &module, const Place &place);
  void addError(std::string error, const Place &place);
  /// For an archive member as a whole, which takes no number.
  void addMemberError(std::string error, const Place &place);
  void addBitcode(bool becomesSpirv, const Place &place);
  /// Throws Error if nothing was reported.
  void finish() const;

  void countMembers(std::uint64_t count);
  void requireRoomToUnpack(std::uint64_t bytes) const;
  void countUnpacked(std::uint64_t bytes);
  /// All that a decoder reads and writes, also for a second time or in vain.
  void countDecoding(std::uint64_t bytes);

private:
  Part nextPart(const Place &place);
  void report(Part part);

  std::uint64_t fileSize_;
  const std::function<void(Part)> *visit_;
  std::map<std::string, std::uint64_t> partsByMember_;
  /// Held back, since a file with nothing else gets one error for all of its bitcode.
  std::vector<Part> heldBitcode_;
  bool hasReported_ = false, hasBitcode_ = false;
  std::uint64_t members_ = 0, unpacked_ = 0, decoded_ = 0;
};

} // namespace spirv_legal::containers
