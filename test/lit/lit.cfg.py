import os
import shutil

import lit.formats

config.name = "spirv-legal"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".spvasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test", "lit")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_dir, "bin"),
        os.path.join(config.judge_prefix, "bin"),
        config.llvm_tools_dir,
        os.path.join(config.llvm_tools_dir, "..", "libexec", "llvm"),
        config.environment["PATH"],
    ]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

inputs = os.path.join(config.test_source_root, "Inputs")
plugin = os.path.join(config.build_dir, "lib", "SPIRVLegal.so")
bfloat16 = "+SPV_KHR_bfloat16"
config.substitutions += [
    ("%{llc}", f"llc --load-pass-plugin={plugin}"),
    ("%{clang}", f"clang --target=spirv64 -cl-std=CL2.0 -fpass-plugin={plugin}"),
    ("%{plugin}", plugin),
    ("%{type-only}", f"--spirv-ext={bfloat16}"),
    ("%{arithmetic}", f"--spirv-ext={bfloat16},+SPV_INTEL_bfloat16_arithmetic"),
    # Runs a command, and fails unless it exits with the status given first.
    ("%{exits}", f"bash {inputs}/exits.sh"),
    ("%{check-cases}", f"{config.python} {inputs}/check_cases.py"),
    ("%{python}", config.python),
    ("%{inputs}", inputs),
    ("%{source}", config.source_dir),
    ("%{build}", config.build_dir),
    ("%{grammar}", config.grammar_dir),
    ("%{llvm}", os.path.join(config.llvm_tools_dir, "..")),
    ("%{judges}", config.judge_prefix),
    ("%{layers}", config.layer_prefix),
    ("%{opencl}", config.opencl_prefix),
    ("%{cmake}", config.cmake),
    (
        "%{toolchain}",
        f"-G Ninja -DCMAKE_C_COMPILER={config.c_compiler}"
        f" -DCMAKE_CXX_COMPILER={config.cxx_compiler}",
    ),
    ("%{dependencies}", config.prefix_path),
]

if shutil.which("llc-22", path="/usr/bin") and not config.sanitize:
    config.available_features.add("system-llc")

if shutil.which("g++", path="/usr/bin") and not config.sanitize:
    config.available_features.add("system-g++")

# Other builds keep source paths for assertions and debuggers.
if config.build_type == "Release" and not config.sanitize:
    config.available_features.add("release")

# A test that caps address space or builds a package says `UNSUPPORTED: sanitizers`.
if config.sanitize:
    config.available_features.add("sanitizers")
    hosts = os.path.join(config.test_exec_root, "hosts")
    config.environment["PATH"] = hosts + os.pathsep + config.environment["PATH"]
    # By default a finding exits with 1, which would pass for the verdict "not legal".
    config.environment["ASAN_OPTIONS"] = "abort_on_error=1"
    config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"
