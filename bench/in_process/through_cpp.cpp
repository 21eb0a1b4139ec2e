#include "request.h"
#include "spirv-legal/baseline.h"
#include "spirv-legal/matrix.h"
#include "spirv-legal/report.h"
#include "spirv-legal/select.h"

#include <algorithm>
#include <cstdint>
#include <stdexcept>

namespace bench {
namespace {

using namespace spirv_legal;

Target loadTarget(const Request &request) {
  Target target;
  Catalog catalog;
  for (const File &file : request.targetFiles) {
    const Catalog::Loaded loaded = catalog.load(file.bytes);
    if (!request.has("target"))
      target.profiles.push_back(catalog.resolve(loaded.soleTarget()));
  }
  if (const char *id = request.value("target"))
    target.profiles.push_back(catalog.resolve(id));
  if (const char *list = request.value("spirv-ext"))
    target.profiles.push_back(extensionListProfile({list}));
  return target;
}

Options optionsOf(const Request &request) {
  Options options;
  options.target = loadTarget(request);
  for (const auto &[name, pass] : {std::pair{"fix", Pass::Fix},
                                   {"trim", Pass::Trim},
                                   {"legalize", Pass::Legalize},
                                   {"drop-unsupported", Pass::DropUnsupported}})
    if (request.has(name))
      options.passes.push_back(pass);
  if (const char *name = request.value("entry-point"))
    options.entryPoints.emplace_back(name);
  if (request.format() != "text")
    options.maxUses = SIZE_MAX;
  options.reportRequirements = request.has("print-requirements");
  options.validate = request.has("validate");
  return options;
}

std::unique_ptr<Report> reportFor(const Request &request) {
  const TextSink discard = [](std::string_view) {};
  if (request.format() == "json")
    return jsonReport(discard);
  if (request.format() == "sarif")
    return sarifReport(discard);
  return request.has("print-requirements") ? requirementsReport(discard) : textReport(discard);
}

Status processEach(const Request &request) {
  const Options options = optionsOf(request);
  const std::unique_ptr<Report> report = reportFor(request);
  Status worst = Status::Legal;
  for (const File &input : request.inputs) {
    const NamedResult named{input.name, process(input.bytes, options), {}};
    if (request.rewrites() && named.result.output == input.bytes)
      throw std::runtime_error("nothing was rewritten");
    worst = std::max(worst, named.result.status);
    report->add(named);
  }
  report->finish();
  return worst;
}

Status judgeMatrix(const Request &request) {
  Matrix matrix;
  for (Profile &device : loadTarget(request).profiles)
    matrix.columns.push_back({device.name, {{std::move(device)}}});
  matrix.rows.reserve(request.inputs.size());
  for (const File &input : request.inputs)
    matrix.rows.push_back(judgeOnEach(input.name, Module::borrowing(input.bytes), matrix.columns));
  renderMatrix(matrix);
  return matrix.status();
}

Status writeBaseline(const Request &request) {
  Baseline baseline;
  Status worst = Status::Legal;
  for (const File &input : request.inputs)
    worst = std::max(worst, baseline.add(input.name, Module::borrowing(input.bytes)).status);
  writeTargetFile(baseline.target());
  return worst;
}

Status selectBest(const Request &request) {
  std::vector<Candidate> candidates;
  candidates.reserve(request.inputs.size());
  for (const File &input : request.inputs)
    candidates.push_back({input.name, input.bytes, {}});
  return select(candidates, optionsOf(request)).best ? Status::Legal : Status::Illegal;
}

} // namespace

int runThroughCpp(const Request &request) {
  const auto work = request.has("matrix")           ? judgeMatrix
                    : request.has("write-baseline") ? writeBaseline
                    : request.has("select")         ? selectBest
                                                    : processEach;
  return static_cast<int>(work(request));
}

} // namespace bench
