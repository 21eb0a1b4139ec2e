#include "targets/target_file.h"

#include "support/text.h"
#include "targets/claims.h"

#include <algorithm>
#include <cctype>

namespace spirv_legal {
namespace {

constexpr std::size_t kMaxProfiles = 1024;

std::vector<std::string> namesAt(const Json &object, const char *key) {
  const Json &names = object[key];
  if (!object.contains(key))
    return {};
  if (!names.isArray() || !std::ranges::all_of(names.elements(), &Json::isString))
    fail(quote(key), " must be a list of names");
  std::vector<std::string> texts;
  texts.reserve(names.elements().size());
  for (const Json &name : names.elements())
    texts.emplace_back(name.text());
  return texts;
}

template <typename Read> auto inContext(std::string_view what, std::string_view name, Read read) {
  try {
    return read();
  } catch (const Error &error) {
    fail(what, " ", quote(name), ": ", error.what());
  }
}

} // namespace

void checkTargetName(const std::string &name) {
  auto fits = [](unsigned char letter) {
    return (letter < 0x80 && std::isalnum(letter)) || letter == '-' || letter == '_' ||
           letter == '.';
  };
  if (name.empty() || !std::ranges::all_of(name, fits))
    fail("the target name ", quote(name), " must be made of letters, digits, '-', '_' and '.'");
}

TargetFile::TargetFile(const JsonDocument &document, Finder findElsewhere)
    : document_(document.root()), findElsewhere_(std::move(findElsewhere)) {
  // clinfo repeats keys, so only our own format can refuse that.
  if (const auto key = document.repeatedKey())
    fail("an object gives the key ", quote(*key), " two values");
  if (!document_.contains("format"))
    fail(R"(not a target file: it has no "format" key, and it isn't from clinfo or vulkaninfo)");
  const std::uint64_t format = document_["format"].wholeNumber().value_or(0);
  if (format < 1 || format > kLatestTargetFileFormat)
    fail("the target file has format ", shown(document_["format"]),
         ", but this release reads 1 to ", kLatestTargetFileFormat);
  format_ = static_cast<unsigned>(format);
  const std::vector<std::string_view> keys{"format", "about", "features", "targets"};
  for (const Json &item : document_.members())
    if (!std::ranges::count(keys, item.key()))
      fail("unknown key ", quote(item.key()), suggestion(item.key(), keys));
  if (document_.contains("features") && !document_["features"].isObject())
    fail("'features' must be an object");

  const std::span<const Json> targets = document_["targets"].elements();
  if (targets.empty())
    fail("'targets' must be a list of at least one target");
  // Each target and each member becomes a whole profile, so their number bounds the work.
  std::size_t profiles = 0;
  for (const Json &target : targets) {
    profiles += 1 + target["members"].elements().size();
    if (profiles > kMaxProfiles)
      fail("the file has more than the limit of ", kMaxProfiles, " targets and members");
    if (!target["name"].isString())
      fail("each target must be an object with a 'name'");
    std::vector<std::string> names = namesAt(target, "aliases");
    names.emplace_back(target["name"].text());
    for (const std::string &name : names) {
      checkTargetName(name);
      if (!byName_.emplace(name, &target).second)
        fail("the name ", quote(name), " is defined twice");
    }
  }
}

std::vector<Catalog::Entry> TargetFile::entries() const {
  for (const Json &feature : document_["features"].members())
    inContext("feature", feature.key(), [&] {
      if (!feature.isObject())
        fail("it must be an object");
      const std::string name(feature.key());
      Claims claims(name, format_);
      for (const Json &value : feature.members())
        claims.add(name, std::string(value.key()), value);
    });
  // Generics come first, so that a fault in a member is reported with its generic's name too.
  const std::span<const Json> targets = document_["targets"].elements();
  std::vector<Catalog::Entry> result(targets.size());
  for (bool generics : {true, false})
    for (std::size_t i = 0; i < targets.size(); ++i)
      if (targets[i].contains("members") == generics)
        result[i] = {read(targets[i]), namesAt(targets[i], "aliases")};
  return result;
}

Profile TargetFile::read(const Json &target) const {
  const std::string name(target["name"].text());
  const bool isGeneric = target.contains("members");
  return inContext(isGeneric ? "generic target" : "target", name, [&] {
    Claims claims(name, format_);
    const std::vector<std::string> features = namesAt(target, "features");
    for (const std::string &feature : std::set(features.begin(), features.end())) {
      const Json &definition = document_["features"][feature];
      if (!definition.isObject())
        fail("unknown feature ", quote(feature));
      for (const Json &value : definition.members())
        claims.add(feature, std::string(value.key()), value);
    }
    for (const Json &value : target.members())
      if (const std::string key(value.key());
          key != "name" && key != "aliases" && key != "features" && key != "members")
        claims.add(name, key, value);
    return isGeneric ? claims.genericProfile(readMembers(target)) : claims.profile();
  });
}

std::vector<Profile> TargetFile::readMembers(const Json &target) const {
  std::vector<Profile> members;
  for (const std::string &name : namesAt(target, "members")) {
    auto own = byName_.find(name);
    std::optional<Profile> member;
    if (own != byName_.end() && !own->second->contains("members"))
      member = read(*own->second);
    else if (own == byName_.end() && findElsewhere_)
      member = findElsewhere_(name);

    if (!member && own == byName_.end())
      fail("unknown member ", quote(name));
    if (!member || !member->members.empty())
      fail("its member ", quote(name), " is generic too, but members must be devices");
    // An alias may lead to a device whose own name this file has taken for another.
    if (own == byName_.end() && byName_.contains(member->name))
      member->name = name;
    if (std::ranges::count(members, member->name, &Profile::name) == 0)
      members.push_back(std::move(*member));
  }
  if (members.empty())
    fail("it has no members");
  return members;
}

} // namespace spirv_legal
