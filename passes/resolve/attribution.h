// Follows a problem from a declaration to the code that uses it, and to the entry points.
#pragma once

#include "module/reference_graph.h"
#include "resolve/problem.h"

namespace spirv_legal {

std::vector<ReferenceGraph::RootIndex> rootsReaching(const Problem &problem,
                                                     const ModuleView &module);

/// Gives each error the uses of its globals, and the entry points and exports that reach it. With
/// `oncePerFunction`, every problem gets such uses, but only one in each function.
void attribute(Problems &problems, const ModuleView &module, bool oncePerFunction);

} // namespace spirv_legal
