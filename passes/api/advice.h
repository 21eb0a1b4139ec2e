// The remedies that take more than one problem to decide.
#pragma once

#include "spirv-legal/process.h"
#include "transforms/draft.h"

namespace spirv_legal {

/// Takes attributed problems, with their places in the draft.
void addAdvice(Problems &problems, const Draft &draft, const Options &options);

} // namespace spirv_legal
