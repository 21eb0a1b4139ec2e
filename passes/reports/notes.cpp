#include "reports/notes.h"

#include "support/text.h"

namespace spirv_legal {
namespace {

struct Sentence {
  std::string operator()(const remedy::AddDeclarations &add) const {
    std::vector<std::string> lines;
    lines.reserve(add.capabilities.size() + add.extensions.size());
    for (const std::string &name : add.capabilities)
      lines.push_back("OpCapability " + name);
    for (const std::string &name : add.extensions)
      lines.push_back(concat("OpExtension \"", name, "\""));
    return concat(add.needsWarningsAsErrors ? "--fix -Werror adds " : "--fix adds ", listOf(lines));
  }
  std::string operator()(const remedy::AllowExtensions &allow) const {
    return "not allowed by --spirv-ext; add --spirv-ext=+" + join(allow.extensions, ",+");
  }
  std::string operator()(const remedy::AcceptFeature &accept) const {
    return concat("add ':", accept.name, "+' to the target ID to accept it");
  }
  std::string operator()(remedy::Trim) const {
    return "--trim removes it if the module can do without it";
  }
  std::string operator()(remedy::Legalize) const {
    return "--legalize rewrites the module so that it needs none of this";
  }
  std::string operator()(remedy::DropEntryPoints) const {
    return "--drop-unsupported removes what reaches this, and keeps the rest of the module";
  }
  std::string operator()(remedy::StateVersion) const {
    return "the assembly states no version; give its real one with --input-version";
  }
};

struct Fields {
  void operator()(const remedy::AddDeclarations &add) const {
    out.add("kind", "add-declarations");
    out.add("capabilities", add.capabilities);
    out.add("extensions", add.extensions);
    out.add("needsWarningsAsErrors", add.needsWarningsAsErrors);
  }
  void operator()(const remedy::AllowExtensions &allow) const {
    out.add("kind", "allow-extensions");
    out.add("extensions", allow.extensions);
  }
  void operator()(const remedy::AcceptFeature &accept) const {
    out.add("kind", "accept-feature");
    out.add("name", accept.name);
  }
  void operator()(remedy::Trim) const { out.add("kind", "trim"); }
  void operator()(remedy::Legalize) const { out.add("kind", "legalize"); }
  void operator()(remedy::DropEntryPoints) const { out.add("kind", "drop-entry-points"); }
  void operator()(remedy::StateVersion) const { out.add("kind", "state-version"); }

  JsonStream &out;
};

/// Such as "entry points 'a', 'b', 'c' and 5 more".
std::string firstFew(std::string_view noun, std::span<const std::string> names) {
  constexpr std::size_t kMostNames = 4;
  const std::size_t shown = names.size() > kMostNames ? kMostNames - 1 : names.size();
  std::vector<std::string> items;
  for (const std::string &name : names.first(shown))
    items.push_back(quote(name));
  if (shown < names.size())
    items.push_back(concat(names.size() - shown, " more"));
  return concat(noun, names.size() == 1 ? " " : "s ", listOf(items));
}

std::vector<std::string> withRemedies(std::vector<std::string> notes,
                                      const Diagnostic &diagnostic) {
  for (const Remedy &remedy : diagnostic.remedies)
    notes.push_back(std::visit(Sentence{}, remedy));
  return notes;
}

} // namespace

std::string describeReach(const Diagnostic &diagnostic) {
  if (diagnostic.severity != Severity::Error)
    return {};
  std::vector<std::string> groups;
  if (!diagnostic.entryPoints.empty())
    groups.push_back(firstFew("entry point", diagnostic.entryPoints));
  if (!diagnostic.exports.empty())
    groups.push_back(firstFew("export", diagnostic.exports));
  return groups.empty() ? "" : "reached from " + join(groups, ", and from ");
}

std::vector<std::string> notesAndRemedies(const Diagnostic &diagnostic) {
  return withRemedies(diagnostic.notes, diagnostic);
}

std::vector<std::string> notesToShow(const Diagnostic &diagnostic) {
  std::vector<std::string> notes = diagnostic.notes;
  if (std::string reach = describeReach(diagnostic); !reach.empty())
    notes.push_back(std::move(reach));
  return withRemedies(std::move(notes), diagnostic);
}

void addRemedies(JsonStream &out, const Diagnostic &diagnostic) {
  out.addObjects("remedies", diagnostic.remedies,
                 [](JsonStream &out, const Remedy &remedy) { std::visit(Fields{out}, remedy); });
}

} // namespace spirv_legal
