// The locations, built-in arrays and transform feedback of a stage's inputs and outputs.
#include "module/decorations.h"
#include "rules/device/limit_collector.h"

namespace spirv_legal {
namespace {

using Variables = std::span<const Interfaces::Variable>;

enum class Counting : std::uint8_t { Locations, Components, ComponentsAndBuiltIns };

struct LocationRule {
  ExecutionModel model;
  StorageClass storage;
  std::string_view limit;
  Counting counting = Counting::Components;
};

// Built-ins count where the validation layer counts them.
constexpr LocationRule kLocationRules[] = {
    {ExecutionModel::Vertex, StorageClass::Input, "maxVertexInputAttributes", Counting::Locations},
    {ExecutionModel::Vertex, StorageClass::Output, "maxVertexOutputComponents",
     Counting::ComponentsAndBuiltIns},
    {ExecutionModel::TessellationControl, StorageClass::Input,
     "maxTessellationControlPerVertexInputComponents"},
    {ExecutionModel::TessellationControl, StorageClass::Output,
     "maxTessellationControlPerVertexOutputComponents"},
    {ExecutionModel::TessellationEvaluation, StorageClass::Input,
     "maxTessellationEvaluationInputComponents"},
    {ExecutionModel::TessellationEvaluation, StorageClass::Output,
     "maxTessellationEvaluationOutputComponents"},
    {ExecutionModel::Geometry, StorageClass::Input, "maxGeometryInputComponents",
     Counting::ComponentsAndBuiltIns},
    {ExecutionModel::Geometry, StorageClass::Output, "maxGeometryOutputComponents",
     Counting::ComponentsAndBuiltIns},
    {ExecutionModel::Fragment, StorageClass::Input, "maxFragmentInputComponents",
     Counting::ComponentsAndBuiltIns},
    {ExecutionModel::Fragment, StorageClass::Output, "maxFragmentOutputAttachments",
     Counting::Locations},
    {ExecutionModel::MeshEXT, StorageClass::Output, "maxMeshOutputComponents"}};

constexpr LimitRule kClip{"maxClipDistances", "clip distances",
                          "VUID-VkPipelineShaderStageCreateInfo-maxClipDistances-00708"};
constexpr LimitRule kCull{"maxCullDistances", "cull distances",
                          "VUID-VkPipelineShaderStageCreateInfo-maxCullDistances-00709"};
constexpr LimitRule kClipAndCull{
    "maxCombinedClipAndCullDistances", "clip and cull distances",
    "VUID-VkPipelineShaderStageCreateInfo-maxCombinedClipAndCullDistances-00710"};
constexpr LimitRule kSampleMask{"maxSampleMaskWords", "words of sample mask",
                                "VUID-VkPipelineShaderStageCreateInfo-maxSampleMaskWords-00711"};
constexpr LimitRule kBufferData{"maxTransformFeedbackBufferDataSize",
                                "bytes for a vertex in a transform feedback buffer",
                                "VUID-RuntimeSpirv-Offset-06308"};
constexpr LimitRule kStreamData{"maxTransformFeedbackStreamDataSize",
                                "bytes for a vertex in a transform feedback stream",
                                "VUID-RuntimeSpirv-XfbBuffer-06309"};
constexpr LimitRule kStreams{"maxTransformFeedbackStreams", "vertex streams",
                             "VUID-RuntimeSpirv-Stream-06312"};
constexpr LimitRule kStride{"maxTransformFeedbackBufferDataStride",
                            "bytes of transform feedback stride",
                            "VUID-RuntimeSpirv-XfbStride-06313"};

Quantity mostOf(Variables variables, Quantity Interfaces::Extent::*field) {
  Quantity most;
  for (const Interfaces::Variable &variable : variables)
    most = largerOf(most, variable.extent.*field);
  return most;
}

void demandLocations(LimitCollector &collector, Instruction entry, const LocationRule &rule,
                     Variables variables) {
  const bool byLocation = rule.counting == Counting::Locations;
  Quantity amount = mostOf(variables, byLocation ? &Interfaces::Extent::endLocation
                                                 : &Interfaces::Extent::endComponent);
  if (rule.counting == Counting::ComponentsAndBuiltIns)
    for (const Interfaces::Variable &variable : variables)
      amount = amount + variable.extent.builtInComponents;
  constexpr std::string_view kUnits[2][2] = {{"output components", "output locations"},
                                             {"input components", "input locations"}};
  collector.demand(entry,
                   {rule.limit, kUnits[rule.storage == StorageClass::Input][byLocation],
                    "VUID-RuntimeSpirv-Location-06272"},
                   amount);
}

void demandBuiltInArrays(LimitCollector &collector, Instruction entry, Variables variables) {
  // glslang declares both arrays in every gl_PerVertex, and their capabilities only on use.
  const Quantity clip = collector.declares(Capability::ClipDistance)
                            ? mostOf(variables, &Interfaces::Extent::clipDistances)
                            : Quantity{};
  const Quantity cull = collector.declares(Capability::CullDistance)
                            ? mostOf(variables, &Interfaces::Extent::cullDistances)
                            : Quantity{};
  collector.demand(entry, kClip, clip);
  collector.demand(entry, kCull, cull);
  if (clip.value > 0 && cull.value > 0)
    collector.demand(entry, kClipAndCull, clip + cull);
  collector.demand(entry, kSampleMask, mostOf(variables, &Interfaces::Extent::sampleMaskWords));
}

void demandCapture(LimitCollector &collector, Instruction entry, Variables outputs) {
  std::map<Word, std::map<Word, Quantity>> buffersByStream;
  for (const Interfaces::Variable &output : outputs)
    if (output.xfbBuffer) {
      collector.demand(output.definition, kBufferData, output.extent.capturedBytes);
      Quantity &bytes = buffersByStream[output.stream][*output.xfbBuffer];
      bytes = largerOf(bytes, output.extent.capturedBytes);
    }
  for (const auto &[stream, buffers] : buffersByStream) {
    Quantity total;
    for (const auto &[buffer, bytes] : buffers)
      total = total + bytes;
    collector.demand(entry, kStreamData, total);
  }
}

} // namespace

void demandForInterfaces(LimitCollector &collector, const Interfaces &interfaces) {
  const ModuleView &module = collector.module;
  for (Instruction entry : module.entryPoints())
    for (StorageClass storage : {StorageClass::Input, StorageClass::Output}) {
      const std::vector<Interfaces::Variable> variables = interfaces.variablesOf({entry}, storage);
      for (const LocationRule &rule : kLocationRules)
        if (rule.model == op::EntryPoint{entry}.executionModel() && rule.storage == storage)
          demandLocations(collector, entry, rule, variables);
      demandBuiltInArrays(collector, entry, variables);
      if (storage == StorageClass::Output)
        demandCapture(collector, entry, variables);
    }
  if (collector.declares(Capability::GeometryStreams))
    for (const Decorated &stream : findDecorated(module, Decoration::Stream))
      collector.demand(stream.decoration, kStreams, fixed(stream.value) + fixed(1));
  if (collector.declares(Capability::TransformFeedback))
    for (const Decorated &stride : findDecorated(module, Decoration::XfbStride))
      collector.demand(stride.decoration, kStride, fixed(stride.value));
}

} // namespace spirv_legal
