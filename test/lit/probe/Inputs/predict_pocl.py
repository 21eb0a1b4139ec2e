"""Builds small kernels on PoCL, and prints its verdict beside ours.

Usage: predict_pocl.py TARGET_FILE
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass


@dataclass
class Kernel:
    """Loads %x from %p, and stores what `body` makes of it as %y."""

    name: str
    element: str
    body: str
    capabilities: str = ""
    extension: str = ""
    types: str = ""
    version: str = "1.4"
    control: str = "None"
    addressing: str = "Physical64"

    def assembly(self) -> str:
        lines = [f"OpCapability {name}" for name in f"Addresses Kernel {self.capabilities}".split()]
        if self.extension:
            lines.append(f'OpExtension "{self.extension}"')
        element = "%uint" if self.element == UINT else "%T"
        text = f"""
            %std = OpExtInstImport "OpenCL.std"
            OpMemoryModel {self.addressing} OpenCL
            OpEntryPoint Kernel %run "run"
            %void = OpTypeVoid
            %uint = {UINT}
            {"" if self.element == UINT else f"%T = {self.element}"}
            %zero = OpConstant %uint 0
            %one = OpConstant %uint 1
            %workgroup = OpConstant %uint 2
            %subgroup = OpConstant %uint 3
            %pointer = OpTypePointer CrossWorkgroup %T
            {self.types}
            %function = OpTypeFunction %void %pointer
            %run = OpFunction %void {self.control} %function
            %p = OpFunctionParameter %pointer
            %entry = OpLabel
            %x = OpLoad %T %p
            {self.body}
            OpStore %p %y
            OpReturn
            OpFunctionEnd"""
        return "\n".join([*lines, text.replace("%T", element).replace(";", "\n")])


UINT, ULONG = "OpTypeInt 32 0", "OpTypeInt 64 0"
HALF, FLOAT, DOUBLE = "OpTypeFloat 16", "OpTypeFloat 32", "OpTypeFloat 64"
ADD, FADD = "%y = OpIAdd %T %x %x", "%y = OpFAdd %T %x %x"
ATOMIC_ADD = "%y = OpAtomicFAddEXT %T %p %one %zero %x"
ATOMIC_MIN = "%y = OpAtomicFMinEXT %T %p %one %zero %x"
FLOAT_ADD, FLOAT_MIN = "SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float_min_max"
TRUTH = "%bool = OpTypeBool; %true = OpConstantTrue %bool"

# fmt: off
KERNELS = [
    Kernel("plain", UINT, ADD),
    Kernel("version-1.0", UINT, ADD, version="1.0"),
    Kernel("int8", "OpTypeInt 8 0", ADD, "Int8"),
    Kernel("int16", "OpTypeInt 16 0", ADD, "Int16"),
    Kernel("int64", ULONG, ADD, "Int64"),
    Kernel("double", DOUBLE, FADD, "Float64"),
    Kernel("vector16", "OpTypeVector %uint 16", ADD, "Vector16"),
    Kernel("generic-pointer", UINT, "%g = OpPtrCastToGeneric %generic %p; %y = OpLoad %T %g",
           "GenericPointer", types="%generic = OpTypePointer Generic %T"),
    Kernel("int64-atomic", ULONG, "%y = OpAtomicIAdd %T %p %one %zero %x", "Int64 Int64Atomics"),
    Kernel("group-add", UINT, "%y = OpGroupIAdd %T %workgroup Reduce %x", "Groups"),
    Kernel("shuffle", UINT, "%y = OpGroupNonUniformShuffle %T %subgroup %x %one",
           "GroupNonUniformShuffle"),
    Kernel("ballot", UINT,
           "%b = OpGroupNonUniformBallot %mask %subgroup %true; %y = OpCompositeExtract %T %b 0",
           "GroupNonUniformBallot", types=f"{TRUTH}; %mask = OpTypeVector %uint 4"),
    Kernel("float-atomic-add", FLOAT, ATOMIC_ADD, "AtomicFloat32AddEXT", FLOAT_ADD),
    Kernel("double-atomic-add", DOUBLE, ATOMIC_ADD, "Float64 AtomicFloat64AddEXT", FLOAT_ADD),
    Kernel("float-atomic-min", FLOAT, ATOMIC_MIN, "AtomicFloat32MinMaxEXT", FLOAT_MIN),
    Kernel("double-atomic-min", DOUBLE, ATOMIC_MIN, "Float64 AtomicFloat64MinMaxEXT", FLOAT_MIN),

    Kernel("half-sqrt", HALF, "%y = OpExtInst %T %std sqrt %x", "Float16"),
    Kernel("half-atomic-min", HALF, ATOMIC_MIN, "Float16 AtomicFloat16MinMaxEXT", FLOAT_MIN),
    Kernel("non-uniform-add", UINT, "%y = OpGroupNonUniformIAdd %T %subgroup Reduce %x",
           "GroupNonUniformArithmetic"),
    Kernel("rotate", UINT, "%y = OpGroupNonUniformRotateKHR %T %subgroup %x %one",
           "GroupNonUniformRotateKHR", "SPV_KHR_subgroup_rotate"),
    Kernel("dot-product", UINT, "%y = OpUDot %T %x %x PackedVectorFormat4x8Bit",
           "DotProduct DotProductInput4x8BitPacked", "SPV_KHR_integer_dot_product"),
    Kernel("bit-field", UINT, "%y = OpBitFieldUExtract %T %x %one %subgroup",
           "BitInstructions", "SPV_KHR_bit_instructions"),
    Kernel("clock", ULONG, "%y = OpReadClockKHR %T %one",
           "Int64 ShaderClockKHR", "SPV_KHR_shader_clock"),
    Kernel("bfloat16-conversion", FLOAT,
           "%b = OpConvertFToBF16INTEL %short %x; %y = OpConvertBF16ToFINTEL %T %b",
           "Int16 BFloat16ConversionINTEL", "SPV_INTEL_bfloat16_conversion",
           "%short = OpTypeInt 16 0"),
    Kernel("fma", FLOAT, "%y = OpFmaKHR %T %x %x %x", "FMAKHR", "SPV_KHR_fma"),
    Kernel("ternary", UINT, "%y = OpBitwiseFunctionINTEL %T %x %x %x %one",
           "TernaryBitwiseFunctionINTEL", "SPV_INTEL_ternary_bitwise_function"),
    Kernel("float8", FLOAT, "%b = OpFConvert %e4m3 %x; %y = OpFConvert %T %b",
           "Float8EXT", "SPV_EXT_float8", "%e4m3 = OpTypeFloat 8 Float8E4M3EXT"),
    Kernel("optnone", UINT, ADD, "OptNoneEXT", "SPV_EXT_optnone", control="OptNoneEXT"),
    Kernel("32-bit-addresses", UINT, ADD, addressing="Physical32"),

    Kernel("version-1.6", UINT, ADD, version="1.6"),
    Kernel("half-add", HALF, FADD, "Float16"),
    Kernel("expect-assume", UINT, "%y = OpExpectKHR %T %x %one",
           "ExpectAssumeKHR", "SPV_KHR_expect_assume"),
    Kernel("bfloat16", FLOAT, "%b = OpFConvert %brain %x; %y = OpFConvert %T %b",
           "BFloat16TypeKHR", "SPV_KHR_bfloat16", "%brain = OpTypeFloat 16 BFloat16KHR"),
    Kernel("broadcast-first", UINT, "%y = OpGroupNonUniformBroadcastFirst %T %subgroup %x",
           "GroupNonUniformBallot"),
]
# fmt: on


def judge(kernel: Kernel, target_file: str) -> str:
    assembler = ["spirv-as", f"--target-env=spv{kernel.version}", "-", "-o", "-"]
    module = subprocess.check_output(assembler, input=kernel.assembly().encode())

    def status(*command: str) -> int:
        return subprocess.run(command, input=module, capture_output=True, check=False).returncode

    # Were the module at fault by itself, a refusal would say nothing of the device.
    if status("spirv-legal", "-") != 0:
        sys.exit(f"{kernel.name} is not legal on any target")
    ours = ["legal", "illegal"][status("spirv-legal", "--target-file", target_file, "-")]
    built = status("build-on-device")
    if built == 77:
        sys.exit("there is no OpenCL device")
    return f"{kernel.name}: {ours}, {'built' if built == 0 else 'refused'}"


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(*pool.map(lambda kernel: judge(kernel, sys.argv[1]), KERNELS), sep="\n")
