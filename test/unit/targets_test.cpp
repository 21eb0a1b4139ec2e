#include "spirv-legal/report.h"
#include "targets/profile.h"
#include "targets/target_id.h"
#include "unit/helpers.h"

#include <fstream>
#include <sstream>

namespace spirv_legal::testing {
namespace {

std::string canonical(std::string_view id) { return Catalog().resolve(id).id(); }

std::string refusalOfFile(const std::string &targets, const std::string &features = "{}") {
  return errorFrom([&] {
    Catalog().load(
        concat(R"({"format": 1, "features": )", features, R"(, "targets": [)", targets, "]}"));
  });
}

TEST(TargetId, HasOneCanonicalSpelling) {
  EXPECT_EQ(canonical("amdgcn-amd-amdhsa-unknown-gfx90a"), "gfx90a");
  EXPECT_EQ(canonical("amdgcn-amd-amdhsa-unknown-gfx90a:xnack+:sramecc-"),
            "gfx90a:sramecc-:xnack+");
  EXPECT_EQ(canonical("amdgpu9.0a-amd-amdhsa-unknown-"), "gfx90a");
  EXPECT_EQ(canonical("amdgpu9-amd-amdhsa--generic"), "gfx9-generic");
  EXPECT_EQ(canonical("amdgpu9-amd-amdhsa--gfx906"), "gfx906");
  EXPECT_EQ(canonical("amdgcn-amd-amdhsa--gfx9-4-generic:xnack-"), "gfx9-4-generic:xnack-");
  EXPECT_EQ(canonical("amdgcn-amd-amdhsa--"), "amdgcn-generic");
  EXPECT_EQ(canonical("amdgcn-amd-amdpal--fiji"), "amdgcn-amd-amdpal-unknown-gfx803");
  EXPECT_EQ(canonical("spirv64-intel-unknown-unknown-arl-s"), "mtl");
  EXPECT_EQ(canonical("bmg-g21:BFloat16ArithmeticEXT-"), "bmg:BFloat16ArithmeticINTEL-");
}

TEST(TargetId, FeaturesHaveFourStates) {
  const Profile plain = Catalog().resolve("gfx90a");
  EXPECT_EQ(plain.settings,
            (std::map<std::string, Setting>{{"sramecc", Setting::Any}, {"xnack", Setting::Any}}));
  EXPECT_EQ(Catalog().resolve("gfx900:xnack-").settings,
            (std::map<std::string, Setting>{{"xnack", Setting::Off}}));
  EXPECT_TRUE(Catalog().resolve("gfx1100").settings.empty());
}

TEST(TargetId, RefusalsGiveTheReason) {
  const std::pair<const char *, const char *> cases[] = {
      {"not-a-valid-target-id", "the architecture 'not'"},
      {"x86_64-unknown-linux-gnu-gfx90a", "the architecture 'x86_64'"},
      {"gfxbogus", "unknown processor 'gfxbogus'"},
      {"gfx90b", "did you mean 'gfx90"},
      {"GFX90A", "did you mean 'gfx90a'"},
      {"gfx600:xnack+", "gfx600 doesn't support the feature xnack"},
      {"gfx900:sramecc+", "gfx900 doesn't support the feature sramecc"},
      {"amdgcnspirv:xnack+", "(members gfx700, "},
      {"spirv64-amd-amdhsa--bmg", "not a processor of the architecture"},
      {"gfx90a:xnack+:xnack+", "repeated"},
      {"bmg:BFloat16ArithmeticEXT+:BFloat16ArithmeticINTEL-", "repeated"},
      {"gfx90a:xnack", "must end in + or -"},
      {"gfx90a:", "missing"},
      {"gfx90a:xnak+", "did you mean 'xnack'"},
      {"amdgcn-amd-amdhsa-unknown", "followed by '-'"},
      {"amdgcn-amd-amdhsa--:xnack+", "doesn't support"},
      {"amdgcn-amd-amdhsa--bmg", "not a processor of the architecture"},
      {"amdgcn-intel-amdhsa--gfx90a", "the vendor 'intel'"},
      {"amdgpu9.0a-amd-amdhsa--gfx908", "conflicts"},
      {"amdgpu9.99-amd-amdhsa--", "unknown subarchitecture"}};
  for (const auto &[id, reason] : cases)
    EXPECT_TRUE(mentions(errorFrom([id = id] { return canonical(id); }), reason));
}

TEST(TargetId, CodeServesTheDevicesThatItMatches) {
  auto serves = [](std::string_view code, std::string_view device) {
    return whyNotServed(Catalog().resolve(code), Catalog().resolve(device)).empty();
  };
  EXPECT_TRUE(serves("gfx90a", "gfx90a:xnack+"));
  EXPECT_TRUE(serves("gfx90a", "gfx90a:xnack-"));
  EXPECT_TRUE(serves("gfx90a:xnack+", "gfx90a:xnack+:sramecc-"));
  EXPECT_FALSE(serves("gfx90a:xnack+", "gfx90a:xnack-"));
  EXPECT_FALSE(serves("gfx90a:xnack+", "gfx90a"));
  EXPECT_TRUE(serves("gfx9-4-generic", "gfx950"));
  EXPECT_FALSE(serves("gfx950", "gfx9-4-generic"));
  EXPECT_FALSE(serves("gfx9-generic", "gfx90a"));
  EXPECT_TRUE(serves("amdgcn-amd-amdhsa--", "gfx9-generic"));
  EXPECT_TRUE(serves("gfx90a", "amdgcn-amd-amdhsa--"));
  EXPECT_FALSE(serves("amdgcn-amd-amdhsa--", "bmg"));
  EXPECT_FALSE(serves("amdgcn-amd-amdpal--gfx90a", "gfx90a"));
}

TEST(TargetFile, BuiltInTargetsPassTheSameValidationAndPrintAsThemselves) {
  for (const char *vendor : {"intel", "amd"})
    EXPECT_EQ(errorFrom([&] {
                Catalog().load(
                    readFile(concat(SOURCE_DIR "/passes/targets/data/", vendor, ".json")));
              }),
              "");
  for (const Catalog::Entry &entry : Catalog().entries()) {
    Catalog catalog;
    const Catalog::Loaded loaded = catalog.load(writeTargetFile({{entry.profile}}));
    EXPECT_EQ(renderTarget({{catalog.resolve(loaded.soleTarget())}}),
              renderTarget({{entry.profile}}));
  }
}

TEST(TargetFile, AGenericPromisesWhatEveryMemberGives) {
  Catalog catalog;
  catalog.load(R"({"format": 1, "targets": [
    {"name": "coarse", "limits": {"workGroupMemory": 90000, "workGroupMemoryGranularity": 512}, "subGroupSizes": [4, 16]},
    {"name": "fleet", "members": ["coarse", "pvc", "tgllp"]}]})");
  const Profile fleet = catalog.resolve("fleet");
  EXPECT_EQ(limitOf(fleet, Property::WorkGroupMemory), 65536U);
  EXPECT_EQ(limitOf(fleet, Property::WorkGroupMemoryGranularity), 512U);
  EXPECT_EQ(limitOf(fleet, Property::SpirvVersion), 5U);
  EXPECT_EQ(limitOf(fleet, Property::WorkGroupSize), std::nullopt);
  EXPECT_EQ(fleet.subGroupSizes, std::set<unsigned>{16});
  EXPECT_EQ(supportOf(fleet, Capability::Kernel), Support::Unsupported);
}

TEST(TargetFile, RefusesAGenericThatClaimsTooMuch) {
  auto claiming = [](const std::string &claim) {
    return refusalOfFile(R"({"name": "fleet", )" + claim + "}");
  };
  EXPECT_EQ(claiming(R"("members": ["gfx950", "gfx942"], "limits": {"workGroupMemory": 163840})"),
            "generic target 'fleet': it claims that workGroupMemory is 163840, but for its member "
            "'gfx942' it is 65536");
  EXPECT_EQ(claiming(R"("members": ["gfx950", "gfx942"], "limits": {"workGroupMemory": 1000})"),
            "");
  EXPECT_TRUE(mentions(claiming(R"("members": ["ptl"], "limits": {"workGroupSize": 8})"),
                       "'ptl' it is unknown"));
  EXPECT_TRUE(
      mentions(claiming(R"("members": ["pvc", "dg2"], "capabilities": {"Float64": "supported"})"),
               "Float64 is supported, but for its member 'dg2'"));
  EXPECT_TRUE(
      mentions(claiming(R"("members": ["bmg"], "extensions": {"SPV_KHR_bfloat16": "supported"})"),
               "'bmg' it is experimental"));
  EXPECT_TRUE(mentions(claiming(R"("members": ["pvc"], "subGroupSizes": [8])"), "subGroupSizes"));
  EXPECT_TRUE(
      mentions(claiming(R"("members": ["gfx900"], "modes": {"sramecc": "any"})"), "sramecc"));
  EXPECT_TRUE(mentions(claiming(R"("members": [])"), "'fleet': it has no members"));
  EXPECT_TRUE(mentions(claiming(R"("members": ["fleet"])"), "member 'fleet' is generic"));
  EXPECT_TRUE(
      mentions(claiming(R"("members": ["xe2-generic"])"), "member 'xe2-generic' is generic"));
  EXPECT_TRUE(mentions(claiming(R"("members": ["nobody"])"), "unknown member 'nobody'"));
}

TEST(TargetFile, RefusesTwoValuesForOneProperty) {
  const std::string features =
      R"({"small": {"limits": {"workGroupMemory": 1}}, "tiny": {"limits": {"workGroupMemory": 1}},
                                   "large": {"limits": {"workGroupMemory": 2}}})";
  EXPECT_EQ(refusalOfFile(R"({"name": "gpu", "features": ["small", "tiny"]})", features), "");
  EXPECT_EQ(
      refusalOfFile(
          R"({"name": "gpu", "features": ["small", "large"]}, {"name": "all", "members": ["gpu"]})",
          features),
      "generic target 'all': target 'gpu': its features give workGroupMemory two values: 2 from "
      "'large' and 1 from "
      "'small'");
  EXPECT_TRUE(mentions(
      refusalOfFile(R"({"name": "gpu", "limits": {"workGroupSize": 1, "workGroupSize": 2}})"),
      "two values"));
}

TEST(TargetFile, TakesAByteOrderMarkAndWholeNumbersWithAPoint) {
  Catalog catalog;
  catalog.load(
      "\xEF\xBB\xBF"
      R"({"format": 1.0, "targets": [{"name": "a", "limits": {"workGroupSize": 256.0}, "subGroupSizes": [8.0]}]})");
  EXPECT_EQ(limitOf(catalog.resolve("a"), Property::WorkGroupSize), 256U);
  EXPECT_EQ(catalog.resolve("a").subGroupSizes, std::set<unsigned>{8});
}

TEST(TargetFile, TakesUtf16InEitherByteOrder) {
  const std::u16string text = u"\uFEFF{\"format\": 2,\r\n\"targets\": [{\"name\": \"a\", "
                              u"\"title\": \"\u2122\U0001F600\"}]}";
  for (const unsigned firstShift : {0U, 8U}) {
    std::string bytes;
    for (const char16_t unit : text)
      bytes += {static_cast<char>(unit >> firstShift), static_cast<char>(unit >> (8 - firstShift))};
    Catalog catalog;
    catalog.load(bytes);
    EXPECT_EQ(catalog.resolve("a").title, "\xE2\x84\xA2\xF0\x9F\x98\x80");
  }
}

TEST(TargetFile, ARefusalNamesTheCause) {
  const std::pair<std::string, const char *> cases[] = {
      {"", "the document is empty"},
      {"{\"a\\n\": 1,\n \"b\" 2}", "line 2, column 6: missing a colon"},
      {"{\n\"a\xFF\": 1}", "line 2, column 3: invalid UTF-8"},
      {std::string("{\"a\": 1}\0{}", 11), "a null character"},
      {R"({"a": 1e999})", "number too big"},
      {R"({"format": 1, "about": {"": 1, "b": 2, "": 3}})", "the key '' two values"},
      {R"({"format": [-1.5, -2, null, {"\u00e9": true}]})", R"([-1.5,-2,null,{"\u00E9":true}])"},
      {std::string(65, '[') + std::string(65, ']'), "nested deeper"},
      {std::string(64, '[') + std::string(64, ']'), "not a target file"},
      {std::string((16 << 20) + 1, ' '), "16 MiB"},
      {R"({"platforms": [], "devices": 1})", "'devices' must be a list of objects"},
      {R"({"platforms": [], "devices": [{"online": [{"CL_DEVICE_EXTENSIONS": 1}]}]})",
       "'CL_DEVICE_EXTENSIONS' must be a string"}};
  for (const auto &refusal : cases)
    EXPECT_TRUE(mentions(errorFrom([&] { Catalog().load(refusal.first); }), refusal.second));
}

TEST(Clinfo, TakesNumbersSavedAsText) {
  Catalog catalog;
  catalog.load(R"({"platforms": [], "devices": [{"online": [{"CL_DEVICE_IL_VERSION": "SPIR-V_1.0",
    "CL_DEVICE_ADDRESS_BITS": "64", "CL_DEVICE_LOCAL_MEM_SIZE": "4096"}]}]})");
  EXPECT_EQ(catalog.resolve("device").features.of("Physical32"), Support::Unsupported);
  EXPECT_EQ(limitOf(catalog.resolve("device"), Property::WorkGroupMemory), 4096U);
}

void expectSame(const Profile &one, const Profile &other) {
  const auto fields = [](const Profile &of) {
    return std::tie(of.name, of.title, of.vendor, of.kind, of.api, of.os, of.source, of.requested,
                    of.capabilities.listed, of.capabilities.others, of.extensions.listed,
                    of.extensions.others, of.features.listed, of.features.others, of.deviceLimits,
                    of.limits, of.subGroupSizes, of.settings);
  };
  EXPECT_TRUE(fields(one) == fields(other)) << one.name;
  ASSERT_EQ(one.members.size(), other.members.size());
  for (std::size_t i = 0; i < one.members.size(); ++i)
    expectSame(one.members[i], other.members[i]);
}

TEST(BuiltInTargets, AreWhatTheirFilesSay) {
  Catalog catalog;
  std::size_t nameCount = 0;
  for (const char *file : {"intel.json", "amd.json"}) {
    std::ostringstream text;
    text << std::ifstream(concat(SOURCE_DIR "/passes/targets/data/", file)).rdbuf();
    const Catalog::Loaded loaded = catalog.load(text.str());
    for (const std::string &name : loaded.names) {
      expectSame(Catalog().resolve(name), catalog.resolve(name));
      ++nameCount;
    }
  }
  const std::vector<Catalog::Entry> loaded = catalog.entries();
  const std::vector<Catalog::Entry> builtIn = Catalog().entries();
  ASSERT_EQ(builtIn.size(), loaded.size());
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    expectSame(builtIn[i].profile, loaded[i].profile);
    EXPECT_EQ(builtIn[i].aliases, loaded[i].aliases);
    nameCount -= 1 + builtIn[i].aliases.size();
  }
  EXPECT_EQ(nameCount, 0U);
}

TEST(TargetFile, RefusesWhatItDoesNotKnow) {
  EXPECT_TRUE(mentions(refusalOfFile(R"({"name": "gpu", "limit": {}})"),
                       "unknown key 'limit'; did you mean 'limits'"));
  EXPECT_TRUE(mentions(refusalOfFile(R"({"name": "gpu", "capabilities": {"Flot64": "supported"}})"),
                       "did you mean 'Float64'"));
  EXPECT_TRUE(mentions(refusalOfFile(R"({"name": "gpu", "extensions": {"SPV_X": "supported"}})"),
                       "unknown extension"));
  EXPECT_TRUE(mentions(refusalOfFile(R"({"name": "gpu", "limits": {"workGroupSize": 1.5}})"),
                       "whole number"));
  EXPECT_TRUE(mentions(refusalOfFile(R"({"name": "gpu", "capabilities": {"Int8": true}})"),
                       "must be one of"));
  EXPECT_TRUE(mentions(refusalOfFile(R"({"name": "a:b"})"), "must be made of"));
  EXPECT_TRUE(mentions(errorFrom([] { Catalog().load(R"({"format": 3})"); }), "format 3"));
  EXPECT_TRUE(mentions(errorFrom([] { Catalog().load("{,"); }), "line 1, column 2"));
  EXPECT_TRUE(
      mentions(errorFrom([] { Catalog().load(std::string(100000, '[')); }), "nested deeper"));
}

// Users keep these files, so this one must load as it is in every later release.
Profile loadFormat2(const std::string &targets) {
  Catalog catalog;
  return catalog.resolve(
      catalog.load(concat(R"({"format": 2, "targets": [)", targets, "]}")).soleTarget());
}

TEST(TargetFile, DeviceFeaturesAndLimitsRoundTrip) {
  const Target target{
      {loadFormat2(R"({"name": "d", "title": "Acme D", "deviceFeatures": {"shaderInt8": "supported",
      "shaderInt16": "unknown"}, "otherDeviceFeatures": "unsupported", "deviceLimits":
      {"minTexelOffset": -8, "maxPushConstantsSize": 128, "maxTexelOffset": "unknown"}})")}};
  const std::string text = renderTarget(target);
  EXPECT_TRUE(mentions(
      text, "  supported device features: shaderInt8\n  unknown device features: shaderInt16\n"
            "  other device features: unsupported\n  device limits: maxPushConstantsSize 128, "
            "maxTexelOffset unknown, minTexelOffset -8\n"));
  EXPECT_TRUE(mentions(text, "  title: Acme D\n"));
  Catalog catalog;
  catalog.load(writeTargetFile(target));
  EXPECT_EQ(renderTarget({{catalog.resolve("d")}}), text);
}

TEST(TargetFile, Format2IsOnlyForWhatNeedsIt) {
  const Profile plain = loadFormat2(R"({"name": "d"})");
  EXPECT_EQ(supportOf(plain, DeviceFeature{"shaderInt8"}), Support::Supported);
  EXPECT_TRUE(mentions(writeTargetFile({{plain}}), R"("format": 1)"));
  EXPECT_TRUE(
      mentions(refusalOfFile(R"({"name": "d", "deviceLimits": {}})"), R"(needs "format": 2)"));
}

TEST(TargetFile, RefusesBadDeviceFeaturesAndLimits) {
  auto refusal = [](const std::string &targets) {
    return errorFrom([&] { loadFormat2(targets); });
  };
  EXPECT_TRUE(mentions(refusal(R"({"name": "d", "deviceLimits": {"minTexelOffset": -0.5}})"),
                       "'minTexelOffset' is -0.5"));
  EXPECT_TRUE(mentions(refusal(R"({"name": "d", "deviceFeatures": {"shaderInt61": "supported"}})"),
                       "unknown device feature 'shaderInt61'; did you mean"));
  EXPECT_TRUE(mentions(refusal(R"({"name": "d", "deviceLimits": {"maxPushConstantSize": 1}})"),
                       "did you mean 'maxPushConstantsSize'"));
  const std::string member = R"({"name": "d", "deviceFeatures": {"shaderInt8": "unsupported"},
      "deviceLimits": {"minTexelOffset": -8}}, {"name": "all", "members": ["d"], )";
  EXPECT_TRUE(mentions(refusal(member + R"("deviceFeatures": {"shaderInt8": "supported"}})"),
                       "claims that shaderInt8 is supported"));
  EXPECT_TRUE(mentions(refusal(member + R"("deviceLimits": {"minTexelOffset": -9}})"),
                       "claims that minTexelOffset is -9"));
}

TEST(TargetFile, Format1StillLoads) {
  Catalog catalog;
  const Catalog::Loaded loaded =
      catalog.load(readFile(SOURCE_DIR "/test/unit/Inputs/format-1.json"));
  EXPECT_EQ(
      renderTarget({{catalog.resolve(loaded.soleTarget())}}),
      "lab:sramecc-\n  members: board, gfx90a\n  sramecc: off\n  xnack: any\n  spirvVersion: 1.4\n"
      "  workGroupSize: 256\n  workGroupSizeX: 256\n  workGroupSizeY: 128\n  workGroupSizeZ: "
      "unknown\n"
      "  workGroupMemory: 32768\n  workGroupMemoryGranularity: 256\n  subGroupSizes: 64\n"
      "  capability Addresses: supported\n  capability Kernel: supported\n  capability Float64: "
      "experimental\n"
      "  other capabilities: unsupported\n  extension SPV_KHR_bfloat16: unsupported\n  other "
      "extensions: unknown\n");
}

TEST(ExtensionList, FollowsLlc) {
  auto allows = [](const std::vector<std::string> &lists, std::string_view name) {
    return supportOf(extensionListProfile(lists), name) == Support::Supported;
  };
  EXPECT_FALSE(allows({"-SPV_KHR_bfloat16,all"}, "SPV_KHR_bfloat16"));
  EXPECT_FALSE(allows({"-SPV_KHR_bfloat16"}, "SPV_KHR_fma"));
  EXPECT_TRUE(allows({"khr"}, "SPV_KHR_fma"));
  EXPECT_FALSE(allows({"khr"}, "SPV_EXT_float8"));
  EXPECT_TRUE(allows({"+SPV_KHR_fma", "+SPV_EXT_float8"}, "SPV_KHR_fma"));
  EXPECT_FALSE(allows({"all", "-SPV_KHR_fma"}, "SPV_KHR_fma"));
  EXPECT_TRUE(mentions(errorFrom([&] { allows({"+SPV_KHR_fma,-SPV_KHR_fma"}, ""); }), "both"));
  EXPECT_TRUE(mentions(errorFrom([&] { allows({"SPV_KHR_fma"}, ""); }), "needs a sign"));
  EXPECT_TRUE(mentions(errorFrom([&] { allows({"+SPV_KHR_bflot16"}, ""); }),
                       "did you mean 'SPV_KHR_bfloat16'"));
}

} // namespace
} // namespace spirv_legal::testing
