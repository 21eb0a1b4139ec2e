// The work that the tool's arguments ask for, with every file already read.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace bench {

struct File {
  std::string name, bytes;
};

struct Request {
  /// "--name" or "--name=value", keyed by the name. Only those that the benchmark uses have effect.
  std::map<std::string, std::string> options;
  std::vector<File> inputs, targetFiles;

  explicit Request(std::span<const std::string> arguments);

  [[nodiscard]] bool has(const std::string &name) const { return options.contains(name); }
  /// Null if the option isn't given.
  [[nodiscard]] const char *value(const std::string &name) const {
    return has(name) ? options.at(name).c_str() : nullptr;
  }
  [[nodiscard]] std::string format() const { return has("format") ? value("format") : "text"; }
  [[nodiscard]] bool rewrites() const;
};

// Each loads the target, does the work, renders the report, and returns the tool's exit status.
int runThroughCpp(const Request &request);
int runThroughC(const Request &request);

} // namespace bench
