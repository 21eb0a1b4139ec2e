#include <spirv-legal/process.h>

#include <fstream>
#include <iostream>
#include <sstream>

int main(int /*argc*/, char **argv) {
  const std::string module = (std::ostringstream() << std::ifstream(argv[1]).rdbuf()).str();
  for (const spirv_legal::Diagnostic &diagnostic : spirv_legal::process(module).diagnostics)
    std::cout << diagnostic.message << '\n';
  const spirv_legal::Result fixed =
      spirv_legal::process(module, {.passes = {spirv_legal::Pass::Fix}});
  std::cout << "fixed: " << fixed.output.size() - module.size() << " more bytes\n";
  return static_cast<int>(fixed.status);
}
