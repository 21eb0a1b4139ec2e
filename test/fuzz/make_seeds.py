"""Fills a folder for each fuzzer with inputs made from the tests' own cases."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "test/lit/Inputs"))
from snippets import expand, read_cases  # noqa: E402

TARGET_IDS = [
    "amdgcn-amd-amdhsa-unknown-gfx90a:xnack+:sramecc-",
    "amdgpu9.4-amd-amdpal--",
    "spirv64-intel---xe2-generic:SPV_KHR_bfloat16-:BFloat16ArithmeticEXT+",
    "cri:SPV_INTEL_16bit_atomics+:Float16+",
]
SELECTORS = [
    'device={kind(gpu,any), arch(spirv64), isa("SPV_KHR_bfloat16", ab)}, construct={target, for}',
    "implementation={vendor(score(5): llvm), extension(match_any)}, user={condition(true)}",
    "target_device={isa(score(1): a)}, implementation={extension(match_none)}",
]
# The smallest dumps that the two readers take.
DEVICE_DUMPS = [
    '{"platforms":[],"devices":[{"online":[{"CL_DEVICE_NAME":"a","CL_DEVICE_VERSION":"OpenCL 3.0",'
    '"CL_DEVICE_IL_VERSION":"SPIR-V_1.2","CL_DEVICE_EXTENSIONS":"cl_khr_fp16",'
    '"CL_DEVICE_OPENCL_C_FEATURES":{"__opencl_c_ext_fp32_local_atomic_add":1},'
    '"CL_DEVICE_MAX_WORK_ITEM_SIZES":[1,2,3],"CL_DEVICE_SUB_GROUP_SIZES_INTEL":[0,8]}]}]}',
    '{"profiles":{"p":{"api-version":"1.3.0","capabilities":["d"]}},"capabilities":{"d":{'
    '"extensions":{"VK_KHR_spirv_1_4":1},"features":{"F":{"shaderInt8":true}},"properties":{'
    '"VkPhysicalDeviceSubgroupProperties":{"supportedOperations":["VK_SUBGROUP_FEATURE_VOTE_BIT"]},'
    '"S":{"minSubgroupSize":4,"maxSubgroupSize":8},"VkPhysicalDeviceProperties":{"deviceName":"b",'
    '"limits":{"maxComputeWorkGroupInvocations":1,"maxComputeSharedMemorySize":2,'
    '"maxComputeWorkGroupSize":[1,2,3]}}}}}}',
]


def write(name, seeds):
    folder = Path(sys.argv[1]) / name
    folder.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (folder / str(index)).write_bytes(seed.encode() if isinstance(seed, str) else seed)


def assemble(text):
    command = ["spirv-as", "-", "-o", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False).stdout


tests = sorted((ROOT / "test").rglob("*.test"))
texts = [expand(case) for test in tests for case in read_cases(test)]
texts += [path.read_text() for path in sorted(ROOT.glob("test/**/*.spvasm"))]
binaries = [binary for binary in map(assemble, texts) if binary]
llc = ["llc", "--spirv-ext=+SPV_KHR_bfloat16", ROOT / "examples/plugin/fabs.ll", "-o", "-"]
write("text", [*texts, subprocess.check_output(llc), binaries[0].hex(" ")])
for name in ["binary", "fix", "trim", "legalize", "prune"]:
    # Byte 8 picks the target.
    write(name, [seed[:8] + bytes([target]) + seed[9:] for seed in binaries for target in range(6)])
write("target-id", TARGET_IDS)
write("selector", SELECTORS)
write("target-file", [(ROOT / "test/unit/Inputs/format-1.json").read_text(), *DEVICE_DUMPS])
