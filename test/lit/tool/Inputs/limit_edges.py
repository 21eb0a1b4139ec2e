"""Tries the documented limits at their edge and just past it, with little memory and time."""

import json
import resource
import struct
import subprocess
import sys
from pathlib import Path

MIB = 1 << 20
failures = []


def expect(status, part, mebibytes, *arguments, data=b""):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = ["spirv-legal", *arguments]
    result = subprocess.run(command, input=data, capture_output=True, preexec_fn=cap, check=False)
    said = (result.stderr + result.stdout).decode()
    if result.returncode != status or part not in said:
        failures.append(
            f"{command} exited {result.returncode}, and should say '{part}': {said[:300]}"
        )


def saved(name, start, size=None):
    """Zeros follow up to `size`, and take no room on disk."""
    with Path(name).open("wb") as file:
        file.write(start)
        file.truncate(size)
    return name


def module(*instructions, bound=5000):
    """Each instruction is an opcode and its operands. They follow those of a library of kernels."""
    words = [0x07230203, 0x10000, 0, bound, 0]
    for opcode, *operands in [(17, 4), (17, 5), (17, 6), (14, 1, 2), *instructions]:
        words += [(len(operands) + 1) << 16 | opcode, *operands]
    return struct.pack(f"<{len(words)}I", *words)


def nested_structures(depth):
    return module((22, 1, 32), *((30, n + 1, n) for n in range(1, depth + 1)))


def zstd(data, window_descriptor=0x38):
    """A frame of one raw block."""
    block = (len(data) << 3 | 1).to_bytes(3, "little") + data
    return b"\x28\xb5\x2f\xfd\x00" + bytes([window_descriptor]) + block


def nested_frames(depth):
    return zstd(nested_frames(depth - 1)) if depth else module()


def target_file(count=1, about=""):
    targets = [{"name": f"t{n}"} for n in range(count)]
    return json.dumps({"format": 2, "about": about, "targets": targets}).encode()


def nested_json(depth):
    return target_file().replace(b'""', b"[" * (depth - 1) + b"]" * (depth - 1))


# At the edge, the input is read as far as its own fault.
start = module() + b"\1\0\0\0"
expect(2, "word count of zero", 300, saved("edge.spv", start, 256 * MIB))
expect(2, "limit of 256 MiB", 40, saved("edge.spv", start, 256 * MIB + 1))
expect(2, "limit of 256 MiB", 40, saved("edge.spv", b"char a[] = {" * 999, 256 * MIB + 1))
Path("edge.spv").unlink()

expect(0, "", 40, data=module(bound=1 << 24))
expect(0, "", 120, data=module((22, (1 << 24) - 1, 32), bound=1 << 24))
expect(2, "limit of 16777216", 40, data=module(bound=(1 << 24) + 1))

expect(0, "", 40, data=nested_structures(1024))
expect(2, "limit of 1024", 40, data=nested_structures(1025))

# Lines cost no memory of their own.
assembly = b"OpCapability Linkage OpCapability Kernel OpMemoryModel Logical OpenCL"
expect(0, "", 100, data=b"\n" * (4 * MIB) + assembly)

listing = ["--list-targets", "--target-file=-"]
expect(0, "t0", 100, *listing, data=target_file().ljust(16 * MIB))
expect(2, "limit of 16 MiB", 60, *listing, data=target_file().ljust(16 * MIB + 1))
expect(0, "t0", 40, *listing, data=nested_json(64))
expect(2, "limit of 64", 40, *listing, data=nested_json(65))
expect(0, "t1023", 60, *listing, data=target_file(1024))
expect(2, "limit of 1024", 40, *listing, data=target_file(1025))

expect(0, "", 60, data=nested_frames(16))
expect(2, "limit of 16 levels", 60, data=nested_frames(17))
# The descriptor's high bits are the power of two above 1 KiB, and its low ones add eighths.
expect(0, "", 200, data=zstd(module(), 17 << 3))
expect(2, "limit of 128 MiB", 40, data=zstd(module(), 17 << 3 | 1))
sys.exit("\n".join(failures) or 0)
