// Reads target files with the library's own code, and writes the tables that built_in.cpp includes.
#include "support/text.h"
#include "targets/built_in.h"
#include "targets/target_file.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

namespace spirv_legal {
namespace {

using Field = BuiltInField;

class Tables {
public:
  explicit Tables(const std::vector<Catalog::Entry> &entries) {
    for (const Catalog::Entry &entry : entries) {
      const std::size_t first = rowCount_;
      add(Field::Name, entry.profile.name);
      for (const std::string &alias : entry.aliases)
        add(Field::Alias, alias);
      addFacts(entry.profile);
      for (const Profile &member : entry.profile.members) {
        const auto found = std::ranges::find(entries, member.name,
                                             [](const auto &other) { return other.profile.name; });
        add(Field::Member, "", found - entries.begin());
      }
      runs_ += concat("{", first, ",", rowCount_ - first, "},\n");
    }
  }

  [[nodiscard]] std::string source() const {
    return concat("constexpr Row kRows[] = {\n", rows_, "};\nconstexpr Run kTargets[] = {\n", runs_,
                  "};\nconstexpr char kPool[] = R\"pool(", pool_, ")pool\";\n");
  }

private:
  void add(Field field, std::string_view name, std::uint64_t key = 0,
           std::optional<std::uint64_t> value = {}) {
    if (pool_.find(name) == std::string::npos)
      pool_ += name;
    rows_ += concat("{", static_cast<unsigned>(field), value ? ",true," : ",false,",
                    pool_.find(name), ",", name.size(), ",", key, ",", value.value_or(0), "U},\n");
    ++rowCount_;
  }

  template <typename Key>
  void addTable(Field listed, Field others, const SupportTable<Key> &table) {
    for (const auto &[key, support] : table.listed)
      if constexpr (std::integral<Key>)
        add(listed, "", key, static_cast<unsigned>(support));
      else
        add(listed, key, 0, static_cast<unsigned>(support));
    add(others, "", 0, static_cast<unsigned>(table.others));
  }

  void addFacts(const Profile &profile) {
    add(Field::Title, profile.title);
    add(Field::Vendor, profile.vendor);
    add(Field::Kind, profile.kind);
    add(Field::Api, profile.api);
    addTable(Field::Capability, Field::OtherCapabilities, profile.capabilities);
    addTable(Field::Extension, Field::OtherExtensions, profile.extensions);
    addTable(Field::Feature, Field::OtherFeatures, profile.features);
    for (const auto &[name, limit] : profile.deviceLimits)
      add(Field::DeviceLimit, name, 0, limit);
    for (const auto &[property, limit] : profile.limits)
      add(Field::Limit, "", static_cast<unsigned>(property), limit);
    if (profile.subGroupSizes) {
      add(Field::SubGroupSizes, "");
      for (const unsigned size : *profile.subGroupSizes)
        add(Field::SubGroupSize, "", size);
    }
    for (const auto &[mode, setting] : profile.settings)
      add(Field::Mode, mode, 0, static_cast<unsigned>(setting));
  }

  std::string rows_, runs_, pool_;
  std::size_t rowCount_ = 0;
};

std::vector<Catalog::Entry> entriesIn(const char *path) try {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf()))
    fail("can't read the file");
  const JsonDocument document(text.str());
  return TargetFile(document).entries();
} catch (const Error &error) {
  fail(path, ": ", error.what());
}

void generate(std::span<char *> arguments) {
  if (arguments.size() < 3)
    fail("usage: spirv-legal-generate-built-in OUTPUT TARGET_FILE...");
  std::vector<Catalog::Entry> entries;
  for (const char *path : arguments.subspan(2))
    std::ranges::move(entriesIn(path), std::back_inserter(entries));
  if (!(std::ofstream(arguments[1]) << Tables(entries).source() << std::flush))
    fail(arguments[1], ": can't write the file");
}

} // namespace
} // namespace spirv_legal

int main(int argc, char **argv) try {
  spirv_legal::generate({argv, argv + argc});
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
