"""Closes the tool's pipe, and kills it while it fixes the assembly file that is given."""

import os
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes() + b"; padding\n" * 3_000_000
path = Path("victim.spvasm")
path.write_bytes(original)
fixed = subprocess.check_output(["spirv-legal", "--fix", path, "-o", "-"])

reader, writer = os.pipe()
os.close(reader)
command = ["spirv-legal", "--fix", path, "-o", "-"]
closed = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
assert closed.returncode == 2 and b"Broken pipe" in closed.stderr, closed

for _ in range(3):
    path.write_bytes(original)
    with subprocess.Popen(["spirv-legal", "--fix", "--in-place", path]) as tool:
        while tool.poll() is None and not list(Path().glob(f".spirv-legal-{tool.pid}-*")):
            pass
        tool.kill()
    assert path.read_bytes() in (original, fixed)
for leftover in [path, *Path().glob(".spirv-legal-*")]:
    leftover.unlink()
