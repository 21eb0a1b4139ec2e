#include "containers/search.h"

#include "spirv-legal/limits.h"

#include <utility>

namespace spirv_legal::containers {
namespace {

constexpr std::string_view kHowToGetSpirv =
    "check the linked program or library, or compile to SPIR-V (icpx: -fsycl-device-obj=spirv; "
    "HIP: -use-spirv-backend, without -fgpu-rdc; any compiler: without -flto)";

} // namespace

bool Place::isForSpirv() const {
  // spir64_gen, spir64_x86_64 and spir64_fpga are compiled ahead of time, to native code.
  return target.find("spir") != std::string::npos && target.find("spir64_") == std::string::npos;
}

Place Place::inside() const {
  if (depth == kMaxDepth)
    throw Error("containers are nested past the limit of " + std::to_string(kMaxDepth) + " levels");
  return {members, name, target, depth + 1};
}

void Search::addModule(const Source &module, const Place &place) {
  if (module.size() > kMaxInputBytes) {
    addError("the module is larger than the limit of " + std::to_string(kMaxInputBytes >> 20) +
                 " MiB",
             place);
    return;
  }
  Part part = nextPart(place);
  part.bytes = bytesAt(module, 0, module.size());
  report(std::move(part));
}

void Search::addError(std::string error, const Place &place) {
  Part part = nextPart(place);
  part.error = std::move(error);
  report(std::move(part));
}

void Search::addMemberError(std::string error, const Place &place) {
  report({.path = place.members, .error = std::move(error)});
}

void Search::addBitcode(bool becomesSpirv, const Place &place) {
  hasBitcode_ = true;
  if (!becomesSpirv)
    return;
  Part part = nextPart(place);
  part.error = "this device code is LLVM bitcode, not yet SPIR-V; " + std::string(kHowToGetSpirv);
  if (hasReported_)
    report(std::move(part));
  else
    heldBitcode_.push_back(std::move(part));
}

void Search::finish() const {
  if (hasReported_)
    return;
  throw Error(hasBitcode_ ? "holds no SPIR-V, only bitcode; " + std::string(kHowToGetSpirv)
                          : "holds no SPIR-V");
}

void Search::countMembers(std::uint64_t count) {
  if (count > kMaxMembers - members_)
    throw Error("has more than the limit of " + std::to_string(kMaxMembers) +
                " members, entries and modules");
  members_ += count;
}

void Search::requireRoomToUnpack(std::uint64_t bytes) const {
  const std::uint64_t limit = kMaxUnpackedBytes + (kMaxUnpackedRatio * fileSize_);
  if (bytes > limit - unpacked_)
    throw Error("unpacks to more than the limit of " + std::to_string(limit) + " bytes");
}

void Search::countUnpacked(std::uint64_t bytes) {
  requireRoomToUnpack(bytes);
  unpacked_ += bytes;
}

void Search::countDecoding(std::uint64_t bytes) {
  decoded_ += bytes;
  if (decoded_ > (1U << 28) + (16 * (fileSize_ + unpacked_)))
    throw Error("its compressed parts overlap or are out of order, past the limit on decoding");
}

Part Search::nextPart(const Place &place) {
  countMembers(1);
  // Members of one name share their numbers, so that no two parts have the same path.
  return {.path = place.members + "[" + std::to_string(partsByMember_[place.members]++) + "]",
          .name = place.name};
}

void Search::report(Part part) {
  hasReported_ = true;
  for (Part &held : std::exchange(heldBitcode_, {}))
    (*visit_)(std::move(held));
  (*visit_)(std::move(part));
}

} // namespace spirv_legal::containers
