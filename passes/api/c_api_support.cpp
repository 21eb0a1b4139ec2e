#include "api/c_api_support.h"

#include "support/text.h"

#include <cstdlib>
#include <vector>

namespace spirv_legal {

char *copyForC(std::string_view bytes) {
  auto *const copy = static_cast<char *>(std::malloc(bytes.size() + 1));
  if (!copy)
    throw std::bad_alloc();
  copy[bytes.copy(copy, bytes.size())] = '\0';
  return copy;
}

void setError(char **error, const char *message) noexcept {
  if (!error)
    return;
  try {
    *error = copyForC(printable(message));
  } catch (const std::bad_alloc &) {
    *error = nullptr;
  }
}

void failAsNull(std::string_view name) { fail("the argument '", name, "' is null"); }

std::string_view viewOf(spirv_legal_bytes bytes, std::string_view name) {
  if (bytes.size == 0)
    return "";
  return {static_cast<const char *>(nonNull(bytes.data, name)), bytes.size};
}

Catalog::Loaded loadFiles(Catalog &catalog, std::span<const spirv_legal_bytes> files) {
  return catalog.load(viewOf(files.front(), "files[0].data"), [&] {
    std::vector<std::string> texts;
    texts.reserve(files.size() - 1);
    for (const spirv_legal_bytes &file : files.subspan(1))
      texts.emplace_back(viewOf(file, "files[].data"));
    return texts;
  });
}

Target targetFrom(const spirv_legal_target &given, std::span<const spirv_legal_bytes> files) {
  Target target;
  if (given.environment)
    target.profiles.push_back(environmentProfile(given.environment));
  if (given.extensions)
    target.profiles.push_back(extensionListProfile({given.extensions}));
  Catalog catalog;
  if (!files.empty()) {
    const Catalog::Loaded loaded = loadFiles(catalog, files);
    if (!given.id || !loaded.isPickedBy(given.id)) {
      if (loaded.outermost.size() > 1)
        fail("the file holds several targets; pick one by its ID: ",
             listOf(loaded.outermost, "or"));
      target.profiles.push_back(catalog.resolve(loaded.soleTarget()));
    }
  }
  if (given.id)
    target.profiles.push_back(catalog.resolve(given.id));
  if (given.description) {
    const Catalog::Loaded loaded = catalog.load(given.description);
    target.profiles.push_back(catalog.resolve(loaded.soleTarget()));
  }
  return target;
}

} // namespace spirv_legal
