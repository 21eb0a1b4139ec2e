// What follows a diagnostic's uses. Remedies are worded with the tool's options.
#pragma once

#include "spirv-legal/report.h"
#include "support/json_stream.h"

namespace spirv_legal {

/// The diagnostic's own notes, then a sentence for each remedy.
std::vector<std::string> notesAndRemedies(const Diagnostic &diagnostic);
/// The same, with what reaches an error between the two, for formats that people read.
std::vector<std::string> notesToShow(const Diagnostic &diagnostic);

/// Writes the member `remedies`.
void addRemedies(JsonStream &out, const Diagnostic &diagnostic);

} // namespace spirv_legal
