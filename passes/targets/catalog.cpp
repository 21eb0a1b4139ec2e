#include "spirv-legal/catalog.h"

#include "support/text.h"
#include "targets/clinfo.h"
#include "targets/target_file.h"
#include "targets/vulkan.h"

namespace spirv_legal {
namespace {

constexpr std::string_view kIntelTargets =
#include "targets/intel.json.inc"
    ;
constexpr std::string_view kAmdTargets =
#include "targets/amd.json.inc"
    ;

template <const std::string_view &Text> const TargetFile &parsedOnce() {
  static const TargetFile file(Json::parse(Text));
  return file;
}

struct BuiltInFile {
  std::string_view text;
  const TargetFile &(*parsed)();
};
constexpr BuiltInFile kBuiltInFiles[] = {{kIntelTargets, parsedOnce<kIntelTargets>},
                                         {kAmdTargets, parsedOnce<kAmdTargets>}};

const std::vector<Catalog::Entry> &builtInEntries() {
  static const std::vector<Catalog::Entry> entries = [] {
    std::vector<Catalog::Entry> all;
    for (const BuiltInFile &file : kBuiltInFiles)
      std::ranges::move(file.parsed().entries(), std::back_inserter(all));
    return all;
  }();
  return entries;
}

std::vector<Catalog::Entry> readDeviceDump(const Json &document) {
  std::vector<Catalog::Entry> entries;
  try {
    for (Profile &profile : isClinfo(document) ? readClinfo(document) : readVulkanInfo(document))
      entries.push_back({std::move(profile), {}});
  } catch (const Json::exception &error) {
    fail("this is not what ", isClinfo(document) ? "clinfo" : "vulkaninfo",
         " --json writes: ", error.what());
  }
  if (entries.empty())
    fail("the file describes no device");
  return entries;
}

} // namespace

bool Catalog::Loaded::isPickedBy(std::string_view id) const {
  return names.contains(id.substr(0, id.find(':')));
}

const std::string &Catalog::Loaded::soleTarget() const {
  if (outermost.size() != 1)
    fail("it holds several targets; pick one with --target: ", listOf(outermost, "or"));
  return outermost.front();
}

Catalog::Loaded Catalog::load(std::string_view json) {
  ParsedJson parsed = parseJson(json);
  std::vector<Entry> entries;
  // clinfo repeats keys, so only our own format can refuse that.
  if (!parsed.value.contains("format") && (isClinfo(parsed.value) || isVulkanInfo(parsed.value)))
    entries = readDeviceDump(parsed.value);
  else if (!parsed.repeatedKey.empty())
    fail("an object gives the key ", quote(parsed.repeatedKey), " two values");
  else
    entries =
        TargetFile(std::move(parsed.value), [this](auto name) { return find(name); }).entries();

  std::set<std::string> members;
  for (const Entry &entry : entries)
    for (const Profile &member : entry.profile.members)
      members.insert(member.name);
  Loaded file;
  for (Entry &entry : entries) {
    if (!members.contains(entry.profile.name))
      file.outermost.push_back(entry.profile.name);
    std::vector<std::string> names = entry.aliases;
    names.push_back(entry.profile.name);
    for (const std::string &name : names)
      loadedByName_[*file.names.insert(name).first] = loaded_.size();
    loaded_.push_back(std::move(entry));
  }
  return file;
}

std::optional<Profile> Catalog::find(std::string_view name) const {
  if (auto found = loadedByName_.find(name); found != loadedByName_.end())
    return loaded_[found->second].profile;
  // Parsing a file costs a tenth of a whole check, so skip those that can't hold the name.
  for (const BuiltInFile &file : kBuiltInFiles)
    if (file.text.find(concat("\"", name, "\"")) != std::string_view::npos)
      if (std::optional<Profile> profile = file.parsed().find(name))
        return profile;
  return std::nullopt;
}

std::vector<Catalog::Entry> Catalog::entries() const {
  std::vector<Entry> all = loaded_;
  for (const Entry &entry : builtInEntries())
    if (!loadedByName_.contains(entry.profile.name))
      all.push_back(entry);
  return all;
}

} // namespace spirv_legal
