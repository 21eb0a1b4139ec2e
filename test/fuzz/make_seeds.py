"""Fills a folder for each fuzzer with inputs made from the tests' own cases."""

import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "test/lit/Inputs"))
from check_feature_cases import instances  # noqa: E402
from snippets import expand, read_cases  # noqa: E402

TARGET_COUNT = 12  # The size of targets() in properties.cpp.
STAGES = ["comp", "vert", "frag"]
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


def output_of(*command, text):
    """Empty if the command fails, since some tests hold bad input."""
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    return b"" if done.returncode else done.stdout


def assemble(text):
    version = re.search(r"; Version: (1\.\d)", text)
    environment = f"spv{version[1] if version else 1.6}"
    return output_of("spirv-as", "--target-env", environment, "-", "-o", "-", text=text)


def compile_shader(stage, text):
    with tempfile.NamedTemporaryFile() as module:
        glslang = ["glslang", "--target-env", "vulkan1.2", "--stdin", "-S", stage]
        output_of(*glslang, "-o", module.name, text=text)
        return Path(module.name).read_bytes()


def compile_ir(text, file_type="obj"):
    llc = ["llc", "-mtriple=spirv64", "--spirv-ext=all", f"-filetype={file_type}"]
    return output_of(*llc, text=text)


def containers(module):
    """One of each format around a small module."""
    target = b"hip-spirv64"
    entry = struct.pack("<4Q", 1, 56 + len(target), len(module), len(target))
    bundle = b"__CLANG_OFFLOAD_BUNDLE__" + entry + target + module
    yield bundle
    yield b"CCOB" + struct.pack("<2HIQ", 1, 0, len(bundle), 0) + zlib.compress(bundle)
    # A zstd frame of one raw block.
    frame = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(bundle))
    frame += (len(bundle) << 3 | 1).to_bytes(3, "little") + bundle
    yield b"CCOB" + struct.pack("<2H3Q", 3, 1, 32 + len(frame), len(bundle), 0) + frame
    header = b"\x10\xff\x10\xad" + struct.pack("<I3Q", 1, 104 + len(module), 32, 40)
    entry = struct.pack("<7Q", 0, 72, 1, 104, len(module), 88, 95)
    yield header + entry + b"triple\0spirv64\0\0" + module
    data = ",".join(map(str, module + frame))
    for triple in ["x86_64-linux", "i386-linux"]:
        clang = ["clang", f"--target={triple}", "-xc", "-c", "-", "-o", "-"]
        elf = output_of(*clang, text=f"const unsigned char data[] = {{{data}}};")
        yield elf
        yield b"!<arch>\n" + f"{'a.o/':48}{len(elf):<10}`\n".encode() + elf


def filled(case):
    """Only a case with FOR lines is a template; in another, $1 is inline assembly."""
    return instances(case) if any(line.startswith("FOR ") for line in case.lines) else [case]


def sources(suffix):
    """The tests' files of one kind, and the parts of that kind which split-file cuts out."""
    for path in sorted((ROOT / "test").rglob("*.*")):
        if path.suffix in (f".{suffix}", ".test", ".ll", ".spvasm"):
            head, *parts = re.split(r"(?m)^(?:#|;|//)--- (\S+)\n", path.read_text())
            for name, text in zip([path.name, *parts[0::2]], [head, *parts[1::2]], strict=True):
                if name.endswith(f".{suffix}"):
                    yield text


snippet = re.compile(r"(?m)^CASE \S+: (kernel|shader) .*=> ")
tests = [test for test in sorted(ROOT.glob("test/**/*.test")) if snippet.search(test.read_text())]
texts = [expand(one) for test in tests for case in read_cases(test) for one in filled(case)]
texts += sources("spvasm")
modules = [*map(assemble, texts), *map(compile_ir, sources("ll"))]
modules += [compile_shader(stage, text) for stage in STAGES for text in sources(stage)]
binaries = [module for module in modules if module]
of_llc = [compile_ir(text, "asm") for text in sources("ll")]
write("text", [*texts, *filter(None, of_llc), binaries[0].hex(" ")])
# Byte 8 picks the target.
aimed = [seed[:8] + bytes([i]) + seed[9:] for seed in binaries for i in range(TARGET_COUNT)]
for name in ["binary", "fix", "trim", "legalize", "prune"]:
    write(name, aimed)
numbers = ", ".join(hex(byte) for byte in min(binaries, key=len))
letters = "".join(f"\\x{byte:02x}" for byte in min(binaries, key=len))
write(
    "c-text",
    [
        f"// A shader.\n#pragma once\nconst unsigned char {name} = {{{numbers}}};\n"
        for name in ("a[]", "b[4]")
    ]
    + [f'const char c[] = "{letters}";\n'],
)
write("container", containers(min(binaries, key=lambda module: abs(len(module) - 300))))
write("target-id", TARGET_IDS)
write("selector", SELECTORS)
# A null byte parts a Vulkan profile from its neighbour.
family = "\0".join(
    (ROOT / "test/fuzz/seeds" / name).read_text()
    for name in ["profile.json", "parent_profile.json"]
)
write("target-file", [*sources("json"), *DEVICE_DUMPS, family])
