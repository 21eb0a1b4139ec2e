// OpFmaKHR becomes OpenCL.std's fma, which also rounds once. Shaders have no such instruction.
#include "module/types.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal {
namespace {

bool asksForFma(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, {Capability::FMAKHR}) ||
         std::ranges::any_of(requirement.features, [](std::string_view feature) {
           return feature.starts_with("shaderFmaFloat");
         });
}

void lowerFmas(Rewrite &rewrite) {
  rewrite.replaceEachUse([&](Instruction use) -> std::string_view {
    if (op::MemoryModel{rewrite.module().memoryModel()}.memoryModel() != MemoryModel::OpenCL)
      return "it must round once, and a shader's only other form, GLSL.std.450 Fma, may round "
             "twice";
    Builder &builder = rewrite.builder();
    const op::FmaKHR fma{use};
    builder.emit(Op::ExtInst, use.resultType(),
                 {builder.importSet("OpenCL.std"), toWord(OpenCLStd::Fma), fma.operand1(),
                  fma.operand2(), fma.operand3()},
                 use.result());
    return {};
  });
}

} // namespace

constinit const Lowering kFmaLowering{.name = "fma",
                                      .subject = "a fused multiply-add",
                                      .exactness = Exactness::Exact,
                                      .removes = asksForFma,
                                      .run = lowerFmas};

} // namespace spirv_legal
