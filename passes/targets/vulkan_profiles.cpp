#include "targets/vulkan_profiles.h"

#include "support/text.h"
#include "targets/target_file.h"
#include "targets/vulkan_promises.h"
#include "targets/vulkan_registry.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace spirv_legal {
namespace {

constexpr std::size_t kMaxInheritanceDepth = 64;
/// A few bytes can name a profile, and each becomes a target with a thousand entries.
constexpr std::size_t kMaxProfiles = 4096;
constexpr unsigned kMaxApiMinor = 99;

Promises versionsUpTo(const Json &apiVersion, const std::string &path) {
  const std::vector<std::string_view> parts = split(apiVersion.text(), '.');
  const unsigned highest =
      parts.size() > 1 && parts[0] == "1" ? parseNumber<unsigned>(parts[1]).value_or(~0U) : ~0U;
  expectKey(highest <= kMaxApiMinor, path, "a version such as \"1.3.204\"", apiVersion);
  Promises promises;
  for (unsigned minor = 0; minor <= highest; ++minor)
    promises.addProvider(concat("VK_VERSION_1_", minor));
  return promises;
}

/// Works out what each profile promises, with its blocks, alternatives and parents.
class Resolver {
public:
  Resolver(const Json &document, const Catalog::Neighbours &neighbours)
      : document_(document), neighbours_(neighbours) {}

  const Promises &promisesOf(const std::string &name, const Json &file) {
    const Json &description = file["profiles"][name];
    if (const auto found = resolved_.find(&description); found != resolved_.end())
      return found->second;
    if (const auto start = std::ranges::find(heirs_, name); start != heirs_.end())
      fail("the profile ", quote(name),
           " inherits from itself: ", join(std::ranges::subrange(start, heirs_.end()), " -> "),
           " -> ", name);
    if (heirs_.size() == kMaxInheritanceDepth)
      fail("the profile ", quote(heirs_.front()), " has more than ", kMaxInheritanceDepth,
           " generations of parents");

    const std::string path = "profiles." + name;
    expectKey(description.isObject(), path, "an object", description);
    Promises promises = versionsUpTo(description["api-version"], path + ".api-version");
    heirs_.push_back(name);
    addParents(promises, description["profiles"], file, path + ".profiles");
    heirs_.pop_back();
    addBlocks(promises, description["capabilities"], file, path + ".capabilities");
    return resolved_[&description] = std::move(promises);
  }

  [[nodiscard]] bool isInherited(const std::string &name) const { return parents_.contains(name); }

private:
  void addParents(Promises &promises, const Json &parents, const Json &file,
                  const std::string &path) {
    expectKey(parents.isNull() || parents.isArray(), path, "a list of profiles' names", parents);
    for (const Json &parent : parents.elements()) {
      expectKey(parent.isString(), path, "a list of profiles' names", parents);
      const std::string name(parent.text());
      parents_.insert(name);
      promises.add(promisesOf(name, fileDefining(name, file)));
    }
  }

  void addBlocks(Promises &promises, const Json &blocks, const Json &file,
                 const std::string &path) {
    expectKey(blocks.isArray(), path, "a list of blocks' names", blocks);
    for (const Json &item : blocks.elements())
      if (item.isArray())
        promises.add(commonToAll(item, file, path));
      else
        promises.add(block(item, file, path));
  }

  Promises commonToAll(const Json &alternatives, const Json &file, const std::string &path) {
    Promises common;
    for (const Json &name : alternatives.elements()) {
      Promises alternative;
      alternative.add(block(name, file, path));
      addRequiredFeatures(alternative.features);
      if (&name == alternatives.elements().data())
        common = std::move(alternative);
      else
        common.keepCommon(alternative);
    }
    return common;
  }

  const Block &block(const Json &name, const Json &file, const std::string &path) {
    expectKey(name.isString(), path, "a list of blocks' names", name);
    const std::string key(name.text());
    const Json &blocks = file["capabilities"];
    expectKey(blocks.isObject(), "capabilities", "an object", blocks);
    if (!blocks.contains(key))
      fail("the key '", path, "' names the block ", quote(key), ", which 'capabilities' lacks");
    const Json &found = blocks[key];
    if (!blocks_.contains(&found))
      blocks_[&found] = readCapabilityBlock(found, "capabilities." + key);
    return blocks_[&found];
  }

  const Json &fileDefining(const std::string &name, const Json &heirsFile) {
    for (const Json *file : {&heirsFile, &document_})
      if ((*file)["profiles"].contains(name))
        return *file;
    if (!unparsed_)
      unparsed_ = neighbours_ ? neighbours_() : std::vector<std::string>();
    // The folder may hold a whole fleet, so only the files that mention the name are parsed.
    // UTF-16 text, which has null bytes, can't be searched before that.
    for (std::string &text : *unparsed_)
      if (text.find(concat("\"", name, "\"")) != std::string::npos ||
          text.find('\0') != std::string::npos)
        try {
          parsed_.emplace_back(std::exchange(text, {}));
        } catch (const Error &) { // NOLINT(bugprone-empty-catch)
          // If the parent was in this file, the error that names the parent follows.
        }
    for (const JsonDocument &file : parsed_)
      if (isVulkanProfiles(file.root()) && file.root()["profiles"].contains(name))
        return file.root();
    fail("the profile ", quote(heirs_.back()), " inherits from ", quote(name),
         ", which neither this file nor a valid one beside it defines");
  }

  const Json &document_;
  const Catalog::Neighbours &neighbours_;
  std::optional<std::vector<std::string>> unparsed_;
  std::deque<JsonDocument> parsed_;
  std::map<const Json *, Promises> resolved_;
  std::map<const Json *, Block> blocks_;
  /// The chain of profiles that is being resolved.
  std::vector<std::string> heirs_;
  std::set<std::string> parents_;
};

Catalog::Entry entryFor(const std::string &name, const Json &description,
                        const Promises &promises) {
  const Json &labelled = description["label"];
  const std::string label(labelled.isString() ? labelled.text() : name);
  if (promises.deviceName.empty() && !name.starts_with("VP_GPUINFO_")) {
    checkTargetName(name);
    Profile profile = profileFrom(promises, Describes::Requirements);
    profile.name = name;
    profile.title = label;
    return {std::move(profile), {}};
  }
  Profile profile = profileFrom(promises, Describes::OneDevice);
  // vulkan.gpuinfo.org gives the name only in a label: "Apple M1 driver 0.2.2015 on Osx 14.3".
  profile.title = promises.deviceName.empty() ? label.substr(0, label.rfind(" driver "))
                                              : std::string(promises.deviceName);
  profile.name = nameForDevice(profile.title);
  return {std::move(profile), {name}};
}

} // namespace

bool isVulkanProfiles(const Json &document) {
  return document.contains("profiles") && !document.contains("format");
}

std::vector<VulkanProfile> readVulkanProfiles(const Json &document,
                                              const Catalog::Neighbours &neighbours) {
  const Json &descriptions = document["profiles"];
  expectKey(!descriptions.members().empty(), "profiles", "an object with at least one profile",
            descriptions);
  if (descriptions.members().size() > kMaxProfiles)
    fail("the key 'profiles' holds more than the limit of ", kMaxProfiles, " profiles");
  Resolver resolver(document, neighbours);
  for (const Json &description : descriptions.members())
    resolver.promisesOf(std::string(description.key()), document);

  std::vector<VulkanProfile> profiles;
  profiles.reserve(descriptions.members().size());
  for (const Json &description : descriptions.members()) {
    const std::string name(description.key());
    profiles.push_back({entryFor(name, description, resolver.promisesOf(name, document)),
                        resolver.isInherited(name)});
  }
  return profiles;
}

} // namespace spirv_legal
