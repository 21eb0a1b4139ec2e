#pragma once

#include "device.h"

namespace lavapipe {

/// Makes pipelines of any stages, for shaders that keep to one layout. Set 0 has two descriptors of
/// each type, at the binding that is its VkDescriptorType; acceleration structures are at 11.
class Pipelines {
public:
  /// Unless `compile` is set, the layer judges each pipeline but the driver stops short of making
  /// it.
  Pipelines(Device &device, bool compile);

  /// Takes one file for each stage, named as NAME.vert.spv is. Throws a Refusal if the layer
  /// objects.
  void create(const std::vector<std::filesystem::path> &modules);

private:
  void createGraphics(const std::vector<VkPipelineShaderStageCreateInfo> &stages);
  void createRayTracing(const VkPipelineShaderStageCreateInfo &generation);

  Device &device_;
  VkPipelineCreateFlags flags_;
  VkPipelineLayout layout_;
  VkRenderPass renderPass_;
};

} // namespace lavapipe
