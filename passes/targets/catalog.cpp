#include "spirv-legal/catalog.h"

#include "support/text.h"
#include "targets/built_in.h"
#include "targets/clinfo.h"
#include "targets/target_file.h"
#include "targets/vulkan_profiles.h"

namespace spirv_legal {
namespace {

struct FileContents {
  std::vector<Catalog::Entry> entries;
  /// The targets that others in the file are made from.
  std::set<std::string> inner;
};

FileContents readClinfoDump(const Json &document) {
  FileContents contents;
  for (Profile &profile : readClinfo(document))
    contents.entries.push_back({std::move(profile), {}});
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

FileContents readTargetFile(const JsonDocument &document, const Catalog &catalog) {
  FileContents contents;
  contents.entries = TargetFile(document, [&](auto name) { return catalog.find(name); }).entries();
  for (const Catalog::Entry &entry : contents.entries)
    for (const Profile &member : entry.profile.members)
      contents.inner.insert(member.name);
  return contents;
}

FileContents readAnyFile(std::string json, const Catalog &catalog,
                         const Catalog::Neighbours &neighbours) {
  const JsonDocument document(std::move(json));
  if (isVulkanProfiles(document.root()))
    return readProfilesFile(document.root(), neighbours);
  if (!document.root().contains("format") && isClinfo(document.root()))
    return readClinfoDump(document.root());
  return readTargetFile(document, catalog);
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
  json = json.substr(0, kMaxFileBytes + 1);
  std::string copy;
  copy.reserve(json.size() + kSpareBytes);
  return adopt(std::move(copy.append(json)), neighbours);
}

Catalog::Loaded Catalog::adopt(std::string json, const Neighbours &neighbours) {
  auto [entries, inner] = readAnyFile(std::move(json), *this, neighbours);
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

std::optional<Profile> Catalog::find(std::string_view name) const & {
  if (auto found = loadedByName_.find(name); found != loadedByName_.end())
    return loaded_[found->second].profile;
  return findBuiltIn(name);
}

std::optional<Profile> Catalog::find(std::string_view name) && {
  if (auto found = loadedByName_.find(name); found != loadedByName_.end())
    return std::move(loaded_[found->second].profile);
  return findBuiltIn(name);
}

std::vector<Catalog::Entry> Catalog::entries() const {
  std::vector<Entry> all = loaded_;
  for (Entry &entry : builtInEntries())
    if (!loadedByName_.contains(entry.profile.name))
      all.push_back(std::move(entry));
  return all;
}

} // namespace spirv_legal
