// Prints amd.json from the AMDGPU tables of the LLVM that it is linked with, and an overlay
// of what LLVM 23 adds.
#include "support/json_stream.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/TargetParser.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <ranges>
#include <set>

namespace {

using spirv_legal::JsonStream;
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

void addSupported(JsonStream &out, std::initializer_list<const char *> capabilities) {
  out.openObject("capabilities");
  for (const char *name : capabilities)
    out.key(name).add("supported");
  out.close();
}

/// ROCm's reader enables every extension, but what then survives code generation isn't published.
void describeFeatures(JsonStream &out) {
  out.openObject("amd");
  out.add("vendor", "amd");
  out.add("kind", "gpu");
  out.openObject("limits");
  out.add("spirvVersion", "1.6");
  out.add("workGroupSize", 1024);
  out.close();
  out.add("otherCapabilities", "unknown");
  out.add("otherExtensions", "unknown");
  addSupported(out, {"Addresses", "Float16", "Float16Buffer", "Float64", "Groups", "Int8", "Int16",
                     "Int64", "Int64Atomics", "Kernel", "Linkage", "Vector16"});
  out.close();
  out.key(kFlatAddressing).openObject();
  addSupported(out, {"GenericPointer"});
  out.close();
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

struct Processor {
  std::string name;
  std::vector<unsigned> wavefronts;
  unsigned lds;
  std::set<std::string> modes;
  std::vector<std::string> aliases;

  [[nodiscard]] bool isGeneric() const { return name.ends_with("-generic"); }
  [[nodiscard]] bool hasFlatAddressing() const { return !name.starts_with("gfx6"); }
};

/// A generic's numbers are stated too, so that loading checks them against its members.
void describe(JsonStream &out, const Processor &processor) {
  out.add("name", processor.name);
  if (processor.isGeneric())
    out.add("members", families().at(processor.name));
  else if (processor.hasFlatAddressing())
    out.add("features", std::vector{"amd", kFlatAddressing});
  else
    out.add("features", std::vector{"amd"});
  out.add("subGroupSizes", processor.wavefronts);
  out.openObject("limits");
  out.add("workGroupMemory", processor.lds);
  out.close();
  if (!processor.modes.empty()) {
    out.openObject("modes");
    for (const std::string &mode : processor.modes)
      out.key(mode).add("any");
    out.close();
  }
  if (!processor.aliases.empty())
    out.add("aliases", processor.aliases);
}

Processor processorOf(amdgpu::GPUKind kind) {
  const llvm::StringRef name = amdgpu::getArchNameAMDGCN(kind);
  const unsigned attributes = amdgpu::getArchAttrAMDGCN(kind);
  Processor processor{name.str(), wavefrontSizes(name, attributes), ldsBytes(name)};
  if (attributes & amdgpu::FEATURE_SRAMECC)
    processor.modes.insert("sramecc");
  if ((attributes & amdgpu::FEATURE_XNACK) && !(attributes & amdgpu::FEATURE_XNACK_ALWAYS))
    processor.modes.insert("xnack");
  return processor;
}

std::vector<Processor> linkedProcessors() {
  llvm::SmallVector<llvm::StringRef> names;
  amdgpu::fillValidArchListAMDGCN(names);
  std::map<amdgpu::GPUKind, Processor> processors;
  for (llvm::StringRef name : names) {
    const amdgpu::GPUKind kind = amdgpu::parseArchAMDGCN(name);
    Processor &processor = processors.try_emplace(kind, processorOf(kind)).first->second;
    if (name != amdgpu::getArchNameAMDGCN(kind))
      processor.aliases.push_back(name.str());
  }
  const auto described = std::views::values(processors);
  return {described.begin(), described.end()};
}

/// The numbers are those that clang 23 enforces.
void addOverlay(std::vector<Processor> &processors) {
  for (Processor &processor : processors)
    if (processor.name == "gfx1250" || processor.name == "gfx1251")
      processor.modes.insert("sramecc");
  for (const char *name : {"gfx1154", "gfx1170", "gfx1171", "gfx1172", "gfx11-7-generic"})
    processors.push_back({name, {32, 64}, 65536});
  for (const char *name : {"gfx1310", "gfx13-generic"})
    processors.push_back({name, {32}, 65536});
  processors.push_back({"gfx12-5-generic", {32}, 327680});
  std::ranges::stable_partition(processors, std::not_fn(&Processor::isGeneric));
}

/// For objects none of whose strings holds a space.
std::string onOneLine(const std::function<void(JsonStream &)> &addMembers) {
  std::string text = spirv_legal::jsonObject(addMembers);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

void printTargets() {
  std::vector<Processor> processors = linkedProcessors();
  addOverlay(processors);
  std::cout << R"({"format":1,"about":"Generated by generate_amd.cpp from LLVM )"
            << LLVM_VERSION_MAJOR
            << " and an overlay.\",\n\"features\":" << onOneLine(describeFeatures)
            << ",\n\"targets\":[\n";
  std::vector<std::string> all;
  // HIP's pointers are generic, so its SPIR-V is for the processors that have them.
  std::vector<std::string> forHip;
  for (const Processor &processor : processors) {
    std::cout << onOneLine([&](JsonStream &out) { describe(out, processor); }) << ",\n";
    if (processor.isGeneric())
      continue;
    all.push_back(processor.name);
    if (processor.hasFlatAddressing())
      forHip.push_back(processor.name);
  }
  const std::string wildcard = onOneLine([&](JsonStream &out) {
    out.add("name", "amdgcn-generic");
    out.add("members", all);
  });
  const std::string hip = onOneLine([&](JsonStream &out) {
    out.add("name", "amdgcnspirv");
    out.add("aliases", std::vector{"spirv64-amd-amdhsa"});
    out.add("members", forHip);
  });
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
