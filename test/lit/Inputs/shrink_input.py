"""Cuts a legal assembly file's padding off as soon as the tool has the file open."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

module = Path(sys.argv[1]).read_bytes()
path = Path("shrinking.spvasm").resolve()


def has_started_reading(pid: int) -> bool:
    with contextlib.suppress(OSError):
        is_open = any(link.resolve() == path for link in Path(f"/proc/{pid}/fd").iterdir())
        return is_open or str(path) in Path(f"/proc/{pid}/maps").read_text()
    return False


# The cut may also land just before or after the read, and then the module is legal.
for _ in range(50):
    path.write_bytes(module + b"; padding\n" * 5_000_000)
    with subprocess.Popen(["spirv-legal", path], stderr=subprocess.PIPE) as tool:
        while tool.poll() is None and not has_started_reading(tool.pid):
            pass
        os.truncate(path, len(module))
        complaint = tool.communicate()[1]
    if tool.returncode != 0:
        break
path.unlink()
assert tool.returncode == 2 and b"changed while it was being read" in complaint, tool.returncode
