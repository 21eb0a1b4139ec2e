#include "resolve/prerequisites.h"

namespace spirv_legal {
namespace {

using enum Capability;

struct OfExtensions {
  std::vector<std::string_view> dependents;
  Prerequisite prerequisite;
};

/// From the "Dependencies" section of each extension.
const std::vector<OfExtensions> &extensionTable() {
  static const std::vector<OfExtensions> kTable{
      {{"SPV_ARM_cooperative_matrix_layouts", "SPV_NV_cooperative_matrix2",
        "SPV_QCOM_cooperative_matrix_conversion"},
       {.extensions = {"SPV_KHR_cooperative_matrix"}}},
      {{"SPV_ARM_graph"}, {.extensions = {"SPV_ARM_tensors"}}},
      {{"SPV_EXT_descriptor_heap"}, {.extensions = {"SPV_KHR_untyped_pointers"}}},
      {{"SPV_EXT_ocp_microscaling_types"}, {.extensions = {"SPV_EXT_float8"}}},
      {{"SPV_EXT_shader_atomic_float16_add"}, {.extensions = {"SPV_EXT_shader_atomic_float_add"}}},
      {{"SPV_KHR_abort"}, {.extensions = {"SPV_KHR_constant_data"}}},
      {{"SPV_KHR_quad_control"}, {.extensions = {"SPV_KHR_maximal_reconvergence"}}},
      {{"SPV_NV_cooperative_matrix_decode_vector"}, {.extensions = {"SPV_NV_cooperative_matrix2"}}},
      {{"SPV_QCOM_bfloat16_muladd"}, {.extensions = {"SPV_KHR_bfloat16"}}},
      {{"SPV_EXT_shader_invocation_reorder", "SPV_NV_shader_invocation_reorder",
        "SPV_KHR_ray_cull_mask", "SPV_NV_ray_tracing_motion_blur"},
       {.extensions = {"SPV_KHR_ray_tracing"}}},
      {{"SPV_EXT_shader_invocation_reorder", "SPV_NV_shader_invocation_reorder"},
       {.extensions = {"SPV_KHR_physical_storage_buffer", "SPV_EXT_physical_storage_buffer"},
        .version = Version{5}}},
      {{"SPV_KHR_8bit_storage", "SPV_KHR_variable_pointers"},
       {.extensions = {"SPV_KHR_storage_buffer_storage_class"}, .version = Version{3}}},
      {{"SPV_KHR_relaxed_extended_instruction"},
       {.extensions = {"SPV_KHR_non_semantic_info"}, .version = Version{6}}},
      {{"SPV_EXT_opacity_micromap", "SPV_KHR_opacity_micromap",
        "SPV_KHR_ray_tracing_position_fetch"},
       {.extensions = {"SPV_KHR_ray_tracing", "SPV_KHR_ray_query"}, .isAddedAlong = false}},
      {{"SPV_NV_cooperative_matrix"},
       {.extensions = {"SPV_KHR_vulkan_memory_model"},
        .version = Version{5},
        .isAddedAlong = false}},
      {{"SPV_INTEL_subgroup_buffer_prefetch"},
       {.extensions = {"SPV_INTEL_subgroups"}, .isAddedAlong = false}}};
  return kTable;
}

struct OfCapabilities {
  std::vector<Capability> dependents;
  /// The kinds of module in which it holds.
  ModuleKind kinds;
  Prerequisite prerequisite;

  /// A module of both kinds is for neither Vulkan nor OpenCL.
  [[nodiscard]] bool holdsIn(ModuleKind kind) const {
    return (kinds.shader || !kind.shader) && (kinds.kernel || !kind.kernel);
  }
};

constexpr ModuleKind kShaders{.shader = true}, kKernels{.kernel = true}, kAll{true, true};

const std::vector<OfCapabilities> &capabilityTable() {
  static const std::vector<OfCapabilities> kTable{
      // OpenCL takes these only along with ImageBasic.
      {{LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer},
       kKernels,
       {.capability = ImageBasic, .enforcedBy = Prerequisite::Api::OpenCL}},
      // Vulkan takes Groups only by this extension.
      {{Groups},
       kShaders,
       {.extensions = {"SPV_AMD_shader_ballot"}, .enforcedBy = Prerequisite::Api::Vulkan}},
      {{CooperativeMatrixTensorAddressingNV}, kAll, {.extensions = {"SPV_NV_tensor_addressing"}}},
      {{DotProductBFloat16AccVALVE}, kAll, {.extensions = {"SPV_KHR_bfloat16"}}},
      {{DotProductFloat8AccFloat32VALVE}, kAll, {.extensions = {"SPV_EXT_float8"}}}};
  return kTable;
}

constexpr std::pair<Capability, Op> kMandatoryInstructions[] = {
    {BindlessTextureNV, Op::SamplerImageAddressingModeNV}, {GraphARM, Op::GraphEntryPointARM}};

} // namespace

std::vector<const Prerequisite *> prerequisitesOf(const Declarations &declarations, ModuleKind kind,
                                                  Version version) {
  std::vector<const Prerequisite *> found;
  auto consider = [&](const auto &row, const auto &declared) {
    if (!(row.prerequisite.version && *row.prerequisite.version <= version) &&
        std::ranges::any_of(row.dependents, [&](auto one) { return declared.contains(one); }))
      found.push_back(&row.prerequisite);
  };
  for (const OfExtensions &row : extensionTable())
    consider(row, declarations.extensions);
  for (const OfCapabilities &row : capabilityTable())
    if (row.holdsIn(kind))
      consider(row, declarations.capabilities);
  return found;
}

const Prerequisite *enforcedPrerequisiteOf(Capability capability, ModuleKind kind,
                                           Prerequisite::Api api) {
  for (const OfCapabilities &row : capabilityTable())
    if (row.prerequisite.enforcedBy == api && row.holdsIn(kind) &&
        std::ranges::count(row.dependents, capability))
      return &row.prerequisite;
  return nullptr;
}

std::optional<Op> mandatoryInstructionOf(Capability capability) {
  for (auto [owner, op] : kMandatoryInstructions)
    if (owner == capability)
      return op;
  return std::nullopt;
}

} // namespace spirv_legal
