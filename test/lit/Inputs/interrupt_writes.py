"""Closes the tool's pipe, and kills it while it fixes the assembly file that is given."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from commands import output

original = Path(sys.argv[1]).read_bytes() + b"; padding\n" * 3_000_000
path = Path("victim.spvasm")
path.write_bytes(original)
fixed = output("spirv-legal", "--fix", path, "-o", "-")
assert fixed != original

reader, writer = os.pipe()
os.close(reader)
command = ["spirv-legal", "--fix", path, "-o", "-"]
closed = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
assert closed.returncode == 2 and b"Broken pipe" in closed.stderr, closed

# The tool may finish before it is seen writing, and such a run proves nothing.
for _ in range(50):
    path.write_bytes(original)
    with subprocess.Popen(["spirv-legal", "--fix", "--in-place", path]) as tool:
        while tool.poll() is None and not list(Path().glob(f".spirv-legal-{tool.pid}-*")):
            pass
        tool.kill()
    assert path.read_bytes() in (original, fixed)
    if tool.returncode == -signal.SIGKILL:
        break
    assert tool.returncode == 0
else:
    sys.exit("the tool was never caught writing")
for leftover in [path, *Path().glob(".spirv-legal-*")]:
    leftover.unlink()
