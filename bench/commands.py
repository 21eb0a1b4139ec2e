"""Finds and runs programs."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Command = Sequence[str | Path]


def run(*command: str | Path, data: bytes = b"") -> bytes:
    """Its standard error is shown only if it fails, to keep notes out of the tables."""
    finished = subprocess.run(command, input=data, capture_output=True, check=False)
    if finished.returncode:
        raise RuntimeError(f"{command[0]} failed: {finished.stderr.decode(errors='replace')}")
    return finished.stdout


def locate(program: str | Path) -> Path:
    if path := shutil.which(program):
        return Path(path)
    raise FileNotFoundError(f"{program} is not on PATH")


def prefix_of(program: str) -> Path:
    """The folder that holds the program's bin, lib and share."""
    return locate(program).resolve().parents[1]
