// A quick way from llc's text to words, which spares the plugin SPIRV-Tools on ordinary output.
#pragma once

#include "formats/assembly.h"

#include <optional>
#include <string_view>
#include <vector>

namespace spirv_legal {

struct EncodedText {
  std::vector<Assembly::Statement> statements;
  std::vector<Word> words;
};

/// Any text, through SPIRV-Tools. Throws Error.
EncodedText encodeWithAssembler(std::string_view text, Dialect dialect);

/// The words that encodeWithAssembler() gives for this text in llc's dialect. Nothing if any
/// statement is unusual or wrong: this takes only what follows the grammar, and has no messages of
/// its own.
std::optional<EncodedText> encodeLlcText(std::string_view text);

} // namespace spirv_legal
