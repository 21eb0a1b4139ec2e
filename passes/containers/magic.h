// The magic numbers that are looked for among other bytes, and one search for them all.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace spirv_legal::containers {

inline constexpr std::string_view kModuleMagic = "\x03\x02\x23\x07";
inline constexpr std::string_view kSwappedModuleMagic = "\x07\x23\x02\x03";
inline constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view kCompressedBundleMagic = "CCOB";
inline constexpr std::string_view kOffloadBinaryMagic = "\x10\xFF\x10\xAD";
inline constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";

inline constexpr std::array kMagicsInData{kModuleMagic,           kSwappedModuleMagic, kBundleMagic,
                                          kCompressedBundleMagic, kOffloadBinaryMagic, kZstdMagic};

/// The first position that holds the first four bytes of one of kMagicsInData, or npos.
std::size_t findMagic(std::string_view bytes);

} // namespace spirv_legal::containers
