#include "spirv-legal/catalog.h"

#include "support/text.h"
#include "targets/clinfo.h"
#include "targets/target_file.h"
#include "targets/vulkan_profiles.h"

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

struct FileContents {
  std::vector<Catalog::Entry> entries;
  /// The targets that others in the file are made from.
  std::set<std::string> inner;
};

FileContents readClinfoDump(const Json &document) {
  FileContents contents;
  try {
    for (Profile &profile : readClinfo(document))
      contents.entries.push_back({std::move(profile), {}});
  } catch (const Json::exception &error) {
    fail("this is not what clinfo --json writes: ", error.what());
  }
  if (contents.entries.empty())
    fail("the file describes no device");
  return contents;
}

FileContents readProfilesFile(const Json &document, const Catalog::Neighbours &neighbours) {
  FileContents contents;
  for (VulkanProfile &read : readVulkanProfiles(document, neighbours)) {
    if (read.isInherited)
      contents.inner.insert(read.entry.profile.name);
    contents.entries.push_back(std::move(read.entry));
  }
  // Unless one profile stands for the file, each is as good a choice as any other.
  if (contents.entries.size() - contents.inner.size() != 1)
    contents.inner.clear();
  return contents;
}

FileContents readTargetFile(ParsedJson parsed, const Catalog &catalog) {
  // clinfo repeats keys, so only our own format can refuse that.
  if (!parsed.repeatedKey.empty())
    fail("an object gives the key ", quote(parsed.repeatedKey), " two values");
  FileContents contents;
  contents.entries =
      TargetFile(std::move(parsed.value), [&](auto name) { return catalog.find(name); }).entries();
  for (const Catalog::Entry &entry : contents.entries)
    for (const Profile &member : entry.profile.members)
      contents.inner.insert(member.name);
  return contents;
}

FileContents readAnyFile(std::string_view json, const Catalog &catalog,
                         const Catalog::Neighbours &neighbours) {
  if (const std::optional<Json> document = parseVulkanProfiles(json))
    return readProfilesFile(*document, neighbours);
  ParsedJson parsed = parseJson(json);
  if (!parsed.value.contains("format") && isClinfo(parsed.value))
    return readClinfoDump(parsed.value);
  return readTargetFile(std::move(parsed), catalog);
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

Catalog::Loaded Catalog::load(std::string_view json, const Neighbours &neighbours) {
  auto [entries, inner] = readAnyFile(json, *this, neighbours);
  Loaded file;
  std::map<std::string, std::size_t> copies;
  for (Entry &entry : entries) {
    // A fleet may hold one model of GPU twice, under two drivers.
    const std::string plain = entry.profile.name;
    if (!entry.profile.title.empty() && plain == nameForDevice(entry.profile.title))
      while (loadedByName_.contains(entry.profile.name))
        entry.profile.name = concat(plain, "-", ++copies[plain] + 1);
    if (!inner.contains(plain))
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
