#include "backend.h"

#include "bfloat16_repairs.h"
#include "host.h"
#include "machine_ir.h"
#include "spirv-legal/error.h"

#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetLoweringObjectFile.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

namespace spirv_legal::plugin {
namespace {

/// The names that LLVM 22's --spirv-ext takes. It complains aloud of any other.
constexpr std::string_view kLlvmExtensions[] = {"SPV_ALTERA_arbitrary_precision_fixed_point",
                                                "SPV_ALTERA_arbitrary_precision_integers",
                                                "SPV_ALTERA_blocking_pipes",
                                                "SPV_EXT_arithmetic_fence",
                                                "SPV_EXT_demote_to_helper_invocation",
                                                "SPV_EXT_descriptor_indexing",
                                                "SPV_EXT_fragment_fully_covered",
                                                "SPV_EXT_fragment_invocation_density",
                                                "SPV_EXT_fragment_shader_interlock",
                                                "SPV_EXT_image_raw10_raw12",
                                                "SPV_EXT_mesh_shader",
                                                "SPV_EXT_optnone",
                                                "SPV_EXT_relaxed_printf_string_address_space",
                                                "SPV_EXT_shader_atomic_float16_add",
                                                "SPV_EXT_shader_atomic_float_add",
                                                "SPV_EXT_shader_atomic_float_min_max",
                                                "SPV_EXT_shader_image_int64",
                                                "SPV_EXT_shader_stencil_export",
                                                "SPV_EXT_shader_viewport_index_layer",
                                                "SPV_GOOGLE_hlsl_functionality1",
                                                "SPV_GOOGLE_user_type",
                                                "SPV_INTEL_16bit_atomics",
                                                "SPV_INTEL_2d_block_io",
                                                "SPV_INTEL_bfloat16_arithmetic",
                                                "SPV_INTEL_bfloat16_conversion",
                                                "SPV_INTEL_bindless_images",
                                                "SPV_INTEL_cache_controls",
                                                "SPV_INTEL_float_controls2",
                                                "SPV_INTEL_fp_max_error",
                                                "SPV_INTEL_function_pointers",
                                                "SPV_INTEL_global_variable_fpga_decorations",
                                                "SPV_INTEL_global_variable_host_access",
                                                "SPV_INTEL_inline_assembly",
                                                "SPV_INTEL_int4",
                                                "SPV_INTEL_joint_matrix",
                                                "SPV_INTEL_kernel_attributes",
                                                "SPV_INTEL_long_composites",
                                                "SPV_INTEL_media_block_io",
                                                "SPV_INTEL_memory_access_aliasing",
                                                "SPV_INTEL_optnone",
                                                "SPV_INTEL_predicated_io",
                                                "SPV_INTEL_split_barrier",
                                                "SPV_INTEL_subgroup_matrix_multiply_accumulate",
                                                "SPV_INTEL_subgroups",
                                                "SPV_INTEL_tensor_float32_conversion",
                                                "SPV_INTEL_ternary_bitwise_function",
                                                "SPV_INTEL_usm_storage_classes",
                                                "SPV_INTEL_variable_length_array",
                                                "SPV_KHR_16bit_storage",
                                                "SPV_KHR_bfloat16",
                                                "SPV_KHR_bit_instructions",
                                                "SPV_KHR_cooperative_matrix",
                                                "SPV_KHR_device_group",
                                                "SPV_KHR_expect_assume",
                                                "SPV_KHR_float_controls",
                                                "SPV_KHR_float_controls2",
                                                "SPV_KHR_fragment_shader_barycentric",
                                                "SPV_KHR_fragment_shading_rate",
                                                "SPV_KHR_integer_dot_product",
                                                "SPV_KHR_linkonce_odr",
                                                "SPV_KHR_maximal_reconvergence",
                                                "SPV_KHR_multiview",
                                                "SPV_KHR_no_integer_wrap_decoration",
                                                "SPV_KHR_non_semantic_info",
                                                "SPV_KHR_physical_storage_buffer",
                                                "SPV_KHR_post_depth_coverage",
                                                "SPV_KHR_ray_query",
                                                "SPV_KHR_ray_tracing",
                                                "SPV_KHR_shader_clock",
                                                "SPV_KHR_shader_draw_parameters",
                                                "SPV_KHR_subgroup_rotate",
                                                "SPV_KHR_uniform_group_instructions",
                                                "SPV_KHR_vulkan_memory_model",
                                                "SPV_NV_shader_atomic_fp16_vector",
                                                "SPV_NV_shader_subgroup_partitioned"};

using ExtensionNumbers = std::set<unsigned>;

/// The start of the backend's private cl::opt, which derives from its own value.
struct ExtensionOption : llvm::cl::Option, ExtensionNumbers {};

/// Lets the option's own parser turn names into the backend's numbers, and restores it afterwards.
class OptionProbe {
public:
  OptionProbe()
      : option_(
            *static_cast<ExtensionOption *>(llvm::cl::getRegisteredOptions().lookup("spirv-ext"))),
        saved_(option_) {}
  ~OptionProbe() { value().swap(saved_); }
  OptionProbe(const OptionProbe &) = delete;
  OptionProbe &operator=(const OptionProbe &) = delete;

  [[nodiscard]] const ExtensionNumbers &saved() const { return saved_; }
  ExtensionNumbers &value() { return option_; }
  ExtensionNumbers &parse(const std::string &list) {
    option_.addOccurrence(0, option_.ArgStr, list);
    return value();
  }

private:
  ExtensionOption &option_;
  ExtensionNumbers saved_;
};

} // namespace

std::span<const std::string_view> llvmExtensions() { return kLlvmExtensions; }

// Making the target machine has already added the triple's extensions to the option.
std::vector<std::string_view> allowedExtensions() {
  OptionProbe probe;
  std::vector<std::string_view> allowed;
  for (std::string_view name : kLlvmExtensions)
    if (allowed.size() < probe.saved().size() &&
        probe.saved().contains(*probe.parse("+" + std::string(name)).begin()))
      allowed.push_back(name);
  return allowed;
}

llvm::TargetMachine *createWhileAllowing(std::span<const std::string_view> more,
                                         llvm::function_ref<llvm::TargetMachine *()> create) {
  OptionProbe probe;
  probe.parse("+" + llvm::join(more, ",+")).insert(probe.saved().begin(), probe.saved().end());
  return create();
}

void generateCode(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
                  llvm::SmallVectorImpl<char> &output) {
  std::optional<MachineIrInput> machineIr;
  if (readsMachineIr(module.getModuleIdentifier()))
    machineIr.emplace(module, machine);
  llvm::Module &input = machineIr ? machineIr->module() : module;

  llvm::raw_svector_ostream stream(output);
  RepairingPassManager passes;
  const llvm::TargetOptions &options = machine.Options;
  llvm::TargetLibraryInfoImpl library(machine.getTargetTriple(), options.VecLib);
  if (hasLlcFlag("disable-simplify-libcalls"))
    library.disableAllFunctions();
  passes.add(new llvm::TargetLibraryInfoWrapperPass(library));
  passes.add(new llvm::RuntimeLibraryInfoWrapper(machine.getTargetTriple(), options.ExceptionModel,
                                                 options.FloatABIType, options.EABIVersion,
                                                 options.MCOptions.ABIName, options.VecLib));
  // clang doesn't tell plugins whether to verify, and its release builds don't.
  const bool verifies = isLlc() && !hasLlcFlag("disable-verify");
  auto *info = new llvm::MachineModuleInfoWrapperPass(&machine);
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type, !verifies, info))
    throw Error("the SPIR-V backend can't write this type of file");
  if (machineIr) {
    machine.getObjFileLowering()->Initialize(info->getMMI().getContext(), machine);
    machineIr->readFunctions(info->getMMI());
  }
  if (isLlc())
    llvm::cl::PrintOptionValues();

  std::optional<llvm::SmallString<0>> firstOutput;
  if (hasLlcFlag("compile-twice")) {
    passes.run(*llvm::CloneModule(input));
    firstOutput = stream.str();
    output.clear();
  }
  passes.run(input);
  if (firstOutput && *firstOutput != stream.str())
    throw Error("running the pass manager twice changed the output");
}

Version versionOf(const llvm::Triple &triple) {
  const llvm::Triple::SubArchType subarch = triple.getSubArch();
  if (llvm::Triple::SPIRVSubArch_v10 <= subarch && subarch <= llvm::Triple::SPIRVSubArch_v16)
    return {static_cast<unsigned>(subarch - llvm::Triple::SPIRVSubArch_v10)};
  return {triple.getVendor() == llvm::Triple::AMD ? 6U : 4U};
}

} // namespace spirv_legal::plugin
