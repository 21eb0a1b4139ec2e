// The table of options, which the parser, the usage checks and --help all read.
#pragma once

#include "command_line.h"
#include "devices.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal::tool {

/// The headings of --help.
enum class Task : std::uint8_t { Check, Fix, Device, ManyDevices, ShippedFiles, Reports, Help };

/// A set of actions.
using Modes = unsigned;
constexpr Modes modeOf(Action action) { return 1U << static_cast<unsigned>(action); }

struct Binding;

struct OptionSpec {
  Task task;
  /// Separated by commas. One that starts with ! negates a flag.
  std::string_view names;
  /// What --help calls its value. Empty for a flag.
  std::string_view value;
  std::string_view help;
  /// The modes that use it. The others refuse it.
  Modes takenBy;
  /// Null for an option that CLI11 brings along.
  void (*bind)(const Binding &);
  /// Whether it chooses the one mode in `takenBy`.
  bool isMode = false;

  /// The name that messages use: the first long one, if it has any.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool isPositional() const { return names[0] != '-'; }
};

std::span<const OptionSpec> allOptions();

/// Options as they were typed, before they are interpreted.
struct Arguments {
  /// In the order typed.
  std::vector<const OptionSpec *> given;
  std::vector<std::string> extensionLists, warnings, specConstants;
  DeviceArguments devices;
  std::string inputVersion, format = "text";
  std::optional<std::size_t> maxUses;
  std::optional<bool> color;
  /// The help or the version, if that is all that was asked for.
  std::string answer;
};

/// Stores what needs no interpreting straight in `command`. Throws Error on bad syntax.
Arguments readArguments(int argc, const char *const *argv, Command &command);

} // namespace spirv_legal::tool
