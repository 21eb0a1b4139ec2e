#include "prepare.h"

#include <llvm/IR/Intrinsics.h>

namespace spirv_legal::plugin {
namespace {

constexpr std::string_view kAbortOnly[] = {"SPV_ALTERA_arbitrary_precision_fixed_point",
                                           "SPV_ALTERA_blocking_pipes",
                                           "SPV_EXT_relaxed_printf_string_address_space",
                                           "SPV_EXT_shader_atomic_float16_add",
                                           "SPV_EXT_shader_atomic_float_add",
                                           "SPV_EXT_shader_atomic_float_min_max",
                                           "SPV_INTEL_16bit_atomics",
                                           "SPV_INTEL_2d_block_io",
                                           "SPV_INTEL_bfloat16_arithmetic",
                                           "SPV_INTEL_bfloat16_conversion",
                                           "SPV_INTEL_bindless_images",
                                           "SPV_INTEL_cache_controls",
                                           "SPV_INTEL_inline_assembly",
                                           "SPV_INTEL_joint_matrix",
                                           "SPV_INTEL_media_block_io",
                                           "SPV_INTEL_predicated_io",
                                           "SPV_INTEL_split_barrier",
                                           "SPV_INTEL_subgroup_matrix_multiply_accumulate",
                                           "SPV_INTEL_subgroups",
                                           "SPV_INTEL_tensor_float32_conversion",
                                           "SPV_INTEL_ternary_bitwise_function",
                                           "SPV_KHR_bfloat16",
                                           "SPV_KHR_cooperative_matrix",
                                           "SPV_KHR_shader_clock",
                                           "SPV_KHR_subgroup_rotate",
                                           "SPV_KHR_uniform_group_instructions",
                                           "SPV_NV_shader_atomic_fp16_vector"};

bool isBitInstruction(const llvm::Function &function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() && !function.use_empty() &&
         (function.getIntrinsicID() == llvm::Intrinsic::bitreverse || name.contains("bitfield_") ||
          name.contains("bit_reverse") || name.contains("__spirv_BitField") ||
          name.contains("__spirv_BitReverse"));
}

bool isIntegerDotProduct(const llvm::Function &function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() && !function.use_empty() &&
         function.getReturnType()->isIntegerTy() &&
         (name.starts_with("_Z3dot") || name.contains("dot_acc_sat") ||
          name.contains("dot_4x8packed") || name.contains("__spirv_SDot") ||
          name.contains("__spirv_UDot") || name.contains("__spirv_SUDot"));
}

} // namespace

std::span<const std::string_view> extensionsForEveryModule() { return kAbortOnly; }

std::vector<std::string_view> extensionsToAvertAbort(const llvm::Module &module) {
  std::vector<std::string_view> extensions(std::begin(kAbortOnly), std::end(kAbortOnly));
  // This one also changes how odd-sized integers are legalized, and a shader does without it. So
  // it is safe only where a kernel would certainly abort.
  if (module.getTargetTriple().getOS() != llvm::Triple::Vulkan &&
      llvm::any_of(module, isBitInstruction))
    extensions.emplace_back("SPV_KHR_bit_instructions");
  // Without this one, the backend writes an OpDot of integers, which is invalid.
  if (module.getTargetTriple().getOS() != llvm::Triple::Vulkan &&
      llvm::any_of(module, isIntegerDotProduct))
    extensions.emplace_back("SPV_KHR_integer_dot_product");
  return extensions;
}

} // namespace spirv_legal::plugin
