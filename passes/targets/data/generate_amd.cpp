// Prints amd.json from the AMDGPU tables of the LLVM that it is linked with, and an overlay
// of what LLVM 23 adds.
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/TargetParser.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

namespace {

using Json = nlohmann::ordered_json;
namespace amdgpu = llvm::AMDGPU;

constexpr const char *kTriple = "amdgcn-amd-amdhsa";
/// What generic pointers are built on. It came with GFX7.
constexpr const char *kFlatAddressing = "flat-addressing";

/// LLVM 22 has no query for these; they are from its AMDGPUUsage.rst and LLVM 23's tables.
std::map<std::string, std::vector<std::string>> families() {
  return {{"gfx9-generic", {"gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"}},
          {"gfx9-4-generic", {"gfx942", "gfx950"}},
          {"gfx10-1-generic", {"gfx1010", "gfx1011", "gfx1012", "gfx1013"}},
          {"gfx10-3-generic",
           {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"}},
          {"gfx11-generic",
           {"gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153",
            "gfx1154"}},
          {"gfx11-7-generic", {"gfx1170", "gfx1171", "gfx1172"}},
          {"gfx12-generic", {"gfx1200", "gfx1201"}},
          {"gfx12-5-generic", {"gfx1250", "gfx1251"}},
          {"gfx13-generic", {"gfx1310"}}};
}

/// ROCm's reader enables every extension, but what then survives code generation isn't published.
Json commonFeature() {
  Json feature{{"vendor", "amd"},
               {"kind", "gpu"},
               {"limits", {{"spirvVersion", "1.6"}, {"workGroupSize", 1024}}},
               {"otherCapabilities", "unknown"},
               {"otherExtensions", "unknown"}};
  for (const char *name : {"Addresses", "Float16", "Float16Buffer", "Float64", "Groups", "Int8",
                           "Int16", "Int64", "Int64Atomics", "Kernel", "Linkage", "Vector16"})
    feature["capabilities"][name] = "supported";
  return feature;
}

unsigned ldsBytes(llvm::StringRef processor) {
  std::string error;
  const llvm::Triple triple(kTriple);
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createMCSubtargetInfo(triple, processor, ""));
  for (const llvm::SubtargetFeatureKV &feature : subtarget->getEnabledProcessorFeatures())
    if (llvm::StringRef key = feature.Key; key.consume_front("addressablelocalmemorysize"))
      return std::stoul(key.str());
  throw std::runtime_error("LLVM gives no LDS size for " + processor.str());
}

std::vector<unsigned> wavefrontSizes(llvm::StringRef processor, unsigned attributes) {
  if (!(attributes & amdgpu::FEATURE_WAVE32))
    return {64};
  llvm::StringMap<bool> features{{"wavefrontsize64", true}};
  const auto [error, culprit] =
      amdgpu::fillAMDGPUFeatureMap(processor, llvm::Triple(kTriple), features);
  return error == amdgpu::NO_ERROR ? std::vector<unsigned>{32, 64} : std::vector<unsigned>{32};
}

/// A generic's numbers are stated too, so that loading checks them against its members.
Json describe(const std::string &name, const std::vector<unsigned> &wavefronts, unsigned lds) {
  Json target{{"name", name}};
  if (name.ends_with("-generic"))
    target["members"] = families().at(name);
  else if (name.starts_with("gfx6"))
    target["features"] = {"amd"};
  else
    target["features"] = {"amd", kFlatAddressing};
  target["subGroupSizes"] = wavefronts;
  target["limits"]["workGroupMemory"] = lds;
  return target;
}

Json describe(amdgpu::GPUKind kind) {
  const llvm::StringRef name = amdgpu::getArchNameAMDGCN(kind);
  const unsigned attributes = amdgpu::getArchAttrAMDGCN(kind);
  Json target = describe(name.str(), wavefrontSizes(name, attributes), ldsBytes(name));
  if (attributes & amdgpu::FEATURE_SRAMECC)
    target["modes"]["sramecc"] = "any";
  if ((attributes & amdgpu::FEATURE_XNACK) && !(attributes & amdgpu::FEATURE_XNACK_ALWAYS))
    target["modes"]["xnack"] = "any";
  return target;
}

std::vector<Json> linkedTargets() {
  llvm::SmallVector<llvm::StringRef> names;
  amdgpu::fillValidArchListAMDGCN(names);
  std::map<amdgpu::GPUKind, Json> targets;
  for (llvm::StringRef name : names) {
    const amdgpu::GPUKind kind = amdgpu::parseArchAMDGCN(name);
    Json &target = targets.try_emplace(kind, describe(kind)).first->second;
    if (name != amdgpu::getArchNameAMDGCN(kind))
      target["aliases"].push_back(name.str());
  }
  const auto described = std::views::values(targets);
  return {described.begin(), described.end()};
}

/// The numbers are those that clang 23 enforces.
void addOverlay(std::vector<Json> &targets) {
  for (Json &target : targets)
    if (target["name"] == "gfx1250" || target["name"] == "gfx1251")
      target["modes"]["sramecc"] = "any";
  for (const char *name : {"gfx1154", "gfx1170", "gfx1171", "gfx1172", "gfx11-7-generic"})
    targets.push_back(describe(name, {32, 64}, 65536));
  for (const char *name : {"gfx1310", "gfx13-generic"})
    targets.push_back(describe(name, {32}, 65536));
  targets.push_back(describe("gfx12-5-generic", {32}, 327680));
  std::ranges::stable_partition(targets,
                                [](const Json &target) { return !target.contains("members"); });
}

void printTargets() {
  std::vector<Json> targets = linkedTargets();
  addOverlay(targets);
  Json features{{"amd", commonFeature()}};
  features[kFlatAddressing]["capabilities"]["GenericPointer"] = "supported";
  std::cout << R"({"format":1,"about":"Generated by generate_amd.cpp from LLVM )"
            << LLVM_VERSION_MAJOR << " and an overlay.\",\n\"features\":" << features
            << ",\n\"targets\":[\n";
  Json wildcard{{"name", "amdgcn-generic"}};
  // HIP's pointers are generic, so its SPIR-V is for the processors that have them.
  Json hip{{"name", "amdgcnspirv"}, {"aliases", {"spirv64-amd-amdhsa"}}};
  for (const Json &target : targets) {
    std::cout << target << ",\n";
    if (target.contains("members"))
      continue;
    wildcard["members"].push_back(target["name"]);
    if (target["features"].back() == kFlatAddressing)
      hip["members"].push_back(target["name"]);
  }
  std::cout << wildcard << ",\n" << hip << "\n]}\n";
}

} // namespace

int main() try {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  printTargets();
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
