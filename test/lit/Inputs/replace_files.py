"""Checks what --in-place keeps of the file that it replaces. Takes a module that needs a fix."""

import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
OWNER, MEMBER, GROUP = 60001, 60002, 60003
original = Path(sys.argv[1]).read_bytes()


def acl_for(user: int) -> bytes:
    """user::rw-, user:USER:rw-, group::r--, mask::rw-, other::---, as Linux stores it."""
    entries = [(1, 6, -1), (2, 6, user), (4, 4, -1), (16, 6, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def create(path: Path, mode: int) -> Path:
    path.write_bytes(original)
    path.chmod(mode)
    return path


def check_attributes(folder: Path) -> None:
    listed, plain = create(folder / "listed.spv", 0o640), create(folder / "plain.spv", 0o640)
    os.setxattr(listed, ACL, acl_for(MEMBER))
    os.setxattr(listed, "user.origin", b"llc")
    os.setxattr(folder, DEFAULT_ACL, acl_for(OWNER))
    subprocess.run(["spirv-legal", "--fix", "--in-place", folder], check=True)
    assert original not in (listed.read_bytes(), plain.read_bytes())
    assert os.getxattr(listed, ACL) == acl_for(MEMBER)
    assert os.getxattr(listed, "user.origin") == b"llc"
    assert ACL not in os.listxattr(plain) and plain.stat().st_mode & 0o7777 == 0o640


def check_ownership(folder: Path) -> None:
    folder.chmod(0o777)
    tool = shutil.copy(str(shutil.which("spirv-legal")), folder)

    def fix_as(user: int, groups: list[int]) -> tuple[bytes, bool, int, int]:
        path = create(folder / "shared.spv", 0o660)
        os.chown(path, OWNER, GROUP)
        command = [tool, "--fix", "--in-place", path]
        run = subprocess.run(
            command, user=user, group=user, extra_groups=groups, capture_output=True, check=False
        )
        return run.stderr, path.read_bytes() != original, path.stat().st_uid, path.stat().st_gid

    assert fix_as(0, []) == (b"", True, OWNER, GROUP)
    assert fix_as(MEMBER, [GROUP]) == (b"", True, MEMBER, GROUP)
    complaint, *outcome = fix_as(OWNER, [])
    assert b"its group can't be kept" in complaint and outcome == [False, OWNER, GROUP]


with tempfile.TemporaryDirectory(dir=".") as name:
    check_attributes(Path(name))
# Only root can act as several users, and they may have no way into the build folder.
if os.geteuid() == 0:
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        check_ownership(Path(name))
