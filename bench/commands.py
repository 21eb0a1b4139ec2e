"""Runs the programs that make inputs."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Command = Sequence[str | Path]


def run(*command: str | Path, data: bytes = b"") -> bytes:
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def locate(program: str | Path) -> Path:
    if path := shutil.which(program):
        return Path(path)
    raise FileNotFoundError(f"{program} is not on PATH")


def prefix_of(program: str) -> Path:
    """The folder that holds the program's bin, lib and share."""
    return locate(program).resolve().parents[1]
