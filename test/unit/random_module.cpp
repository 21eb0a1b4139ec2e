#include "unit/random_module.h"

#include "support/text.h"

#include <array>

namespace spirv_legal::testing {
namespace {

enum class Kind : std::uint8_t { Any, Kernel, Shader };

/// Lines for each section of a module. `#` stands for a number that is unique to one use, `%T` for
/// bfloat16 and `%I`, `%B` and `%F` for u16, bool and f32, all with the same lanes. `%x` and `%y`
/// are earlier values of `%T`, and `%r#` is the next.
struct Piece {
  Kind kind = Kind::Any;
  unsigned sinceMinor = 0;
  bool computes = false;
  std::string_view annotations, globals, imports, variables, body, functions;
};

constexpr Piece kPieces[] = {
    {.body = "%w# = OpFConvert %F %x\n%r# = OpFConvert %T %w#"},
    {.body = "%w# = OpConvertFToU %I %x\n%r# = OpConvertUToF %T %w#"},
    {.body = "%w# = OpBitcast %I %x\n%n# = OpNot %I %w#\n%r# = OpBitcast %T %n#"},
    {.body = "%c# = OpUndef %B\n%r# = OpSelect %T %c# %x %y"},
    {.globals = "%p# = OpTypePointer Function %T\n%q# = OpTypePointer Function %I",
     .variables = "%v# = OpVariable %p# Function\n%u# = OpVariable %q# Function",
     .body = "OpStore %v# %x\n%r# = OpLoad %T %v#"},
    {.body = "OpBranch %a#\n%a# = OpLabel\nOpBranch %b#\n%b# = OpLabel\n%r# = OpPhi %T %x %a#"},
    {.body = "%r# = OpFunctionCall %T %f# %x %y",
     .functions = "%f# = OpFunction %T None %Tfn\n%a# = OpFunctionParameter %T\n"
                  "%b# = OpFunctionParameter %T\n%l# = OpLabel\nOpReturnValue %b#\nOpFunctionEnd"},
    {.sinceMinor = 4,
     .globals = "%s# = OpTypeStruct %T %I\n%t# = OpTypeStruct %T %I",
     .body = "%w# = OpBitcast %I %y\n%a# = OpCompositeConstruct %s# %x %w#\n"
             "%b# = OpCopyLogical %t# %a#\n%r# = OpCompositeExtract %T %b# 0"},
    {.sinceMinor = 4,
     .globals = "%s# = OpTypeArray %T %two\n%t# = OpTypeArray %T %two",
     .body = "%a# = OpCompositeConstruct %s# %x %y\n%b# = OpCopyLogical %t# %a#\n"
             "%r# = OpCompositeExtract %T %b# 1"},
    {.kind = Kind::Kernel,
     .globals = "%p# = OpTypePointer Function %T\n%q# = OpTypePointer Function %I",
     .variables = "%v# = OpVariable %q# Function",
     .body = "%c# = OpBitcast %p# %v#\n%r# = OpLoad %T %c#"},
    {.kind = Kind::Kernel,
     .annotations = "OpDecorate %r# FPRoundingMode RTP\nOpDecorate %w# FPRoundingMode RTZ",
     .body = "%w# = OpConvertFToU %I %x\n%r# = OpConvertUToF %T %w#"},
    {.kind = Kind::Kernel,
     .annotations = "OpDecorate %r# FPRoundingMode RTN",
     .body = "%w# = OpFConvert %F %x\n%r# = OpFConvert %T %w#"},
    {.kind = Kind::Kernel,
     .annotations = "OpDecorate %f# LinkageAttributes \"_Z3powDF16bDF16b#\" Import",
     .imports = "%f# = OpFunction %T None %Tfn\n%a# = OpFunctionParameter %T\n"
                "%b# = OpFunctionParameter %T\nOpFunctionEnd",
     .body = "%r# = OpFunctionCall %T %f# %x %y"},
    {.computes = true, .body = "%r# = OpFAdd %T %x %y"},
    {.computes = true, .body = "%r# = OpFNegate %T %x"},
    {.computes = true, .body = "%c# = OpFOrdLessThan %B %x %y\n%r# = OpSelect %T %c# %x %y"},
    {.kind = Kind::Kernel,
     .computes = true,
     .annotations = "OpDecorate %r# FPFastMathMode NotNaN",
     .body = "%r# = OpExtInst %T %std fma %x %y %x"},
    {.kind = Kind::Kernel,
     .computes = true,
     .globals = "%p# = OpTypePointer Function %T",
     .variables = "%v# = OpVariable %p# Function",
     .body = "%r# = OpExtInst %T %std fract %x %v#"},
    {.kind = Kind::Kernel, .computes = true, .body = "%r# = OpExtInst %T %std nextafter %x %y"},
    {.kind = Kind::Kernel, .computes = true, .body = "%r# = OpGroupFMax %T %two Reduce %x"},
    {.kind = Kind::Shader, .computes = true, .body = "%r# = OpExtInst %T %std Fma %x %y %x"},
    {.kind = Kind::Shader,
     .computes = true,
     .globals = "%s# = OpTypeStruct %T %T",
     .body = "%a# = OpExtInst %s# %std ModfStruct %x\n%r# = OpCompositeExtract %T %a# 1"},
    {.kind = Kind::Shader,
     .sinceMinor = 3,
     .computes = true,
     .body = "%r# = OpGroupNonUniformFAdd %T %three InclusiveScan %x"},
};

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string preamble(bool isKernel, unsigned minor, bool hasFastMathDefault) {
  return concat(
      "; Version: 1.", minor,
      "\nOpCapability BFloat16TypeKHR\nOpCapability Int16\nOpCapability Float16\n"
      "OpCapability Float64\n",
      isKernel ? "OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\n"
                 "OpCapability Groups\n"
               : "OpCapability Shader\n",
      minor >= 3 ? "OpCapability GroupNonUniformArithmetic\n" : "",
      hasFastMathDefault ? "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"\n"
                         : "",
      "OpExtension \"SPV_KHR_bfloat16\"\n",
      isKernel ? "%std = OpExtInstImport \"OpenCL.std\"\nOpMemoryModel Physical64 OpenCL\n"
                 "OpEntryPoint Kernel %main \"main\"\n"
               : "%std = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n"
                 "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n",
      hasFastMathDefault ? "OpExecutionModeId %main FPFastMathDefault %F1 %three\n" : "");
}

/// The types and a first value, for one lane and for two.
std::string commonGlobals(bool integerComesFirst) {
  const std::string narrow = concat("%T1 = OpTypeFloat ", kBFloat16Operands, "\n");
  const std::string integer = "%I1 = OpTypeInt 16 0\n";
  return concat(integerComesFirst ? integer + narrow : narrow + integer,
                "%B1 = OpTypeBool\n%F1 = OpTypeFloat 32\n%T2 = OpTypeVector %T1 2\n"
                "%I2 = OpTypeVector %I1 2\n%B2 = OpTypeVector %B1 2\n%F2 = OpTypeVector %F1 2\n"
                "%T1fn = OpTypeFunction %T1 %T1 %T1\n%I1fn = OpTypeFunction %I1 %I1 %I1\n"
                "%T2fn = OpTypeFunction %T2 %T2 %T2\n%void = OpTypeVoid\n"
                "%fn = OpTypeFunction %void\n%u32 = OpTypeInt 32 0\n%two = OpConstant %u32 2\n"
                "%three = OpConstant %u32 3\n%first1 = OpConstant %T1 1.5\n"
                "%first2 = OpConstantComposite %T2 %first1 %first1\n");
}

} // namespace

std::string generateModule(std::mt19937 &random) {
  const bool isKernel = random() % 2;
  const bool mayCompute = random() % 2;
  const unsigned minor = random() % 7;
  const bool hasFastMathDefault = minor >= 2 && random() % 3 == 0;
  std::string annotations, imports, variables, body, functions;
  std::string globals = commonGlobals(random() % 2);
  std::array<std::vector<std::string>, 2> values{{{"%first1"}, {"%first2"}}};

  for (std::size_t count = 1 + (random() % 8); count > 0;) {
    const Piece &piece = kPieces[random() % std::size(kPieces)];
    if (piece.kind == (isKernel ? Kind::Shader : Kind::Kernel) || piece.sinceMinor > minor ||
        (piece.computes && !mayCompute))
      continue;
    const std::size_t lanes = 1 + (random() % 2);
    std::vector<std::string> &earlier = values.at(lanes - 1);
    const std::string x = earlier[random() % earlier.size()];
    const std::string y = earlier[random() % earlier.size()];
    auto add = [&](std::string &section, std::string_view lines) {
      std::string text = replaced(replaced(std::string(lines), "%x", x), "%y", y);
      for (std::string_view type : {"%T", "%I", "%B", "%F"})
        text = replaced(text, type, concat(type, lanes));
      section += replaced(text, "#", concat(count)) + "\n";
    };
    add(annotations, piece.annotations);
    add(globals, piece.globals);
    add(imports, piece.imports);
    add(variables, piece.variables);
    add(body, piece.body);
    add(functions, piece.functions);
    earlier.push_back(concat("%r", count--));
  }
  return concat(preamble(isKernel, minor, hasFastMathDefault), annotations, globals, imports,
                "%main = OpFunction %void None %fn\n%entry = OpLabel\n", variables, body,
                "OpReturn\nOpFunctionEnd\n", functions);
}

CallGraph generateCallGraph(std::mt19937 &random) {
  const std::size_t count = 1 + (random() % 300);
  std::vector<std::vector<std::size_t>> callees(count);
  std::string entryPoints, globals, functions;
  for (std::size_t i = 0; i < count; ++i) {
    entryPoints += concat("OpEntryPoint Kernel %f", i, " \"f", i, "\"\n");
    globals += replaced(concat("%n# = OpConstant %u32 ", i + 1,
                               "\n%a# = OpTypeArray %u32 %n#\n%p# = OpTypePointer Workgroup %a#\n"
                               "%v# = OpVariable %p# Workgroup\n"),
                        "#", concat(i));
    functions += replaced("%f# = OpFunction %void None %fn\n%l# = OpLabel\n%x# = OpLoad %a# %v#\n",
                          "#", concat(i));
    for (std::size_t left = random() % 4; left > 0; --left) {
      callees[i].push_back(random() % (random() % 8 ? i + 1 : count));
      functions +=
          concat("%c", i, "_", left, " = OpFunctionCall %void %f", callees[i].back(), "\n");
    }
    functions += "OpReturn\nOpFunctionEnd\n";
  }

  CallGraph graph{concat("OpCapability Addresses\nOpCapability Kernel\n"
                         "OpMemoryModel Physical32 OpenCL\n",
                         entryPoints,
                         "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%u32 = OpTypeInt 32 0\n",
                         globals, functions),
                  std::vector<std::uint64_t>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<bool> seen(count);
    for (std::vector<std::size_t> pending{i}; !pending.empty();) {
      const std::size_t next = pending.back();
      pending.pop_back();
      if (seen[next])
        continue;
      seen[next] = true;
      graph.workGroupBytes[i] += 4 * (next + 1);
      pending.insert(pending.end(), callees[next].begin(), callees[next].end());
    }
  }
  return graph;
}

} // namespace spirv_legal::testing
