#include "kernel.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <unistd.h>

namespace execution {
namespace {

struct Type {
  const char *ir, *mangled;
  unsigned width;
};

const Type &typeOf(char letter) {
  static const std::map<char, Type> kTypes{{'b', {"bfloat", "DF16b", 2}}, {'f', {"float", "f", 4}},
                                           {'d', {"double", "d", 8}},     {'s', {"i16", "s", 2}},
                                           {'i', {"i32", "i", 4}},        {'e', {"i32", "i", 4}},
                                           {'l', {"i64", "m", 8}},        {'?', {"i1", "b", 1}}};
  return kTypes.at(letter);
}

template <typename Replace>
std::string replaceEach(std::string text, const std::regex &pattern, const Replace &replace) {
  std::string out;
  for (std::smatch match; std::regex_search(text, match, pattern); text = match.suffix())
    out += match.prefix().str() + replace(match);
  return out + text;
}

/// `pointee` is the letter of what a pointer points to.
std::string mangle(const std::string &type, const std::string &pointee) {
  if (type.starts_with("ptr"))
    return "PU3AS1" + mangle(pointee, "");
  if (std::smatch match; std::regex_match(type, match, std::regex(R"(<(\d+) x (\w+)>)")))
    return "Dv" + match[1].str() + "_" + mangle(match[2], "");
  for (char letter : std::string("bfdsil"))
    if (type == typeOf(letter).ir)
      return typeOf(letter).mangled;
  throw std::runtime_error("no mangling for " + type);
}

/// Gives each call of @ocl.NAME, @spirv.NAME or @cl.NAME the mangled name that the backend knows.
std::string resolveBuiltIns(const std::string &code, const std::string &values,
                            const std::string &integers, std::set<std::string> &declarations) {
  const std::regex call(R"(call (<\d+ x \w+>|\w+) @(ocl|spirv|cl)\.(\w+)\((.*)\))");
  const std::regex argument(R"((?:^|, )(<\d+ x \w+>|ptr addrspace\(1\)|\w+) (<[^>]*>|[^,]*))");
  return replaceEach(code, call, [&](const std::smatch &match) {
    const std::string name = (match[2] == "ocl"  ? "__spirv_ocl_"
                              : match[2] == "cl" ? ""
                                                 : "__spirv_") +
                             match[3].str();
    std::string symbol = "@_Z" + std::to_string(name.size()) + name;
    std::string parameters;
    replaceEach(match[4], argument, [&](const std::smatch &found) {
      symbol += mangle(found[1], found[2] == "%q" ? integers : values);
      parameters += (parameters.empty() ? "" : ", ") + found[1].str();
      return "";
    });
    const std::string head = "spir_func " + match[1].str() + " " + symbol;
    declarations.insert("declare " + head + "(" + parameters + ")\n");
    return "call " + head + "(" + match[4].str() + ")";
  });
}

/// Runs one of the LLVM tools that are installed with llc, and returns its output file.
std::string runTool(const std::string &tool, const std::string &flags, const std::string &ir) {
  const std::string path =
      std::filesystem::temp_directory_path() / ("spirv-legal-kernel-" + std::to_string(getpid()));
  std::ofstream(path + ".ll") << ir;
  const std::string command = "'" + std::filesystem::path(LLC).replace_filename(tool).string() +
                              "' -mtriple=spirv64-unknown-unknown " + flags + " '" + path +
                              ".ll' -o '" + path + ".out'";
  const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor)
  std::string output = (std::ostringstream() << std::ifstream(path + ".out").rdbuf()).str();
  std::filesystem::remove(path + ".ll");
  std::filesystem::remove(path + ".out");
  if (status != 0)
    throw std::runtime_error(tool + " failed on:\n" + ir);
  return output;
}

} // namespace

unsigned widthOf(char type) { return typeOf(type).width; }

std::string withLanes(const std::string &code, unsigned lanes) {
  static const std::regex kType(R"(\$(.))");
  static const std::regex kSplat(R"(splat \(\w+ ([^)]*)\))");
  const std::string shaped = replaceEach(code, kType, [&](const std::smatch &match) {
    const std::string scalar = typeOf(match.str(1)[0]).ir;
    return lanes == 1 ? scalar : "<" + std::to_string(lanes) + " x " + scalar + ">";
  });
  return lanes == 1 ? std::regex_replace(shaped, kSplat, "$1") : shaped;
}

std::string kernelFor(const Operation &operation, unsigned lanes) {
  auto element = [](const std::string &name, char letter, const std::string &index) {
    return "%" + name + " = getelementptr $" + letter + ", ptr addrspace(1) %" + name + "s, i64 %" +
           index + "\n";
  };
  std::string body =
      "%id = call spir_func i64 @_Z13get_global_idj(i32 0)\n%room = mul i64 %id, 4\n" +
      element("p", 'b', "room") + element("q", 'i', "id") +
      element("out", operation.signature[0], "id");
  for (std::size_t i = 1; i < operation.signature.size(); ++i) {
    const std::string name(1, "abc"[i - 1]);
    body += element(name + "p", operation.signature[i], "id");
    body += "%" + name + " = load $" + operation.signature[i];
    body += ", ptr addrspace(1) %" + name + "p\n";
  }
  body += operation.code + "\nstore $" + operation.signature[0] + " %r, ptr addrspace(1) %out\n";
  body = withLanes(body, lanes);

  std::set<std::string> declarations{"declare spir_func i64 @_Z13get_global_idj(i32)\n"};
  body = resolveBuiltIns(body, withLanes("$b", lanes), withLanes("$i", lanes), declarations);
  std::string ir = "define spir_kernel void @run(ptr addrspace(1) %outs";
  for (const std::string name : {"aps", "bps", "cps", "ps", "qs"})
    ir += ", ptr addrspace(1) %" + name;
  ir += ") {\n" + body + "ret void\n}\n";
  for (const std::string &declaration : declarations)
    ir += declaration;
  return ir;
}

std::string optimize(const std::string &ir) { return runTool("opt", "-O2 -S", ir); }

std::string compile(const std::string &ir, const std::string &flags) {
  return runTool(
      "llc", "--load-pass-plugin='" PLUGIN "' -filetype=obj --spirv-legal-legalize " + flags, ir);
}

std::string rewrite(const std::string &module, const std::string &flags) {
  namespace fs = std::filesystem;
  const fs::path tool = fs::path(PLUGIN).parent_path().parent_path() / "bin/spirv-legal";
  const fs::path file =
      fs::temp_directory_path() / ("spirv-legal-module-" + std::to_string(getpid()) + ".spv");
  std::ofstream(file) << module;
  const std::string command = "'" + tool.string() + "' --in-place '" + file.string() + "' " + flags;
  const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor)
  std::string output = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  fs::remove(file);
  if (status != 0)
    throw std::runtime_error("spirv-legal failed with " + flags);
  return output;
}

} // namespace execution
