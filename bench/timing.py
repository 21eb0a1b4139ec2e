"""Times whole processes."""

import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from commands import Command, locate

QUIET = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]


@dataclass(frozen=True)
class Job:
    command: Command
    exit_status: int = 0
    # A folder that it makes, and that each run should find missing.
    makes: Path | None = None

    def prepare(self) -> None:
        if self.makes and self.makes.exists():
            shutil.rmtree(self.makes)

    def expect(self, exit_status: int) -> None:
        if exit_status != self.exit_status:
            command = " ".join(map(str, self.command))[:500]
            raise RuntimeError(f"exit status {exit_status}, not {self.exit_status}: {command}")

    def output(self) -> bytes:
        finished = subprocess.run(self.command, capture_output=True, check=False)
        self.expect(finished.returncode)
        return finished.stdout

    def weigh(self, keeps_output: bool = False) -> tuple[int, bytes]:
        """Its peak resident bytes, and its output."""
        self.prepare()
        stdout = subprocess.PIPE if keeps_output else subprocess.DEVNULL
        command = ["bench-peak-memory", *self.command]
        finished = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, check=False)
        self.expect(finished.returncode)
        return 1024 * int(finished.stderr), finished.stdout

    def time(self) -> float:
        self.prepare()
        program, arguments = locate(self.command[0]), list(map(str, self.command))
        environment = dict(os.environb)
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(program, arguments, environment, file_actions=QUIET), 0
        )
        elapsed = time.perf_counter() - start
        self.expect(os.waitstatus_to_exitcode(status))
        return elapsed


def tool(*arguments: str | Path, exit_status: int = 0) -> Job:
    return Job(["spirv-legal", *arguments], exit_status)


@dataclass(frozen=True)
class Timer:
    """Spends about `seconds` on a row."""

    seconds: float

    def race(self, *jobs: Job) -> list[float]:
        """The median seconds of each. They take turns, so that noise falls on all alike.

        A quick job runs several times a turn, and the first turn only warms the caches.
        """
        deadline = time.monotonic() + self.seconds
        warm = [job.time() for job in jobs]
        samples: list[list[float]] = [[] for _ in jobs]
        while not samples[0] or time.monotonic() < deadline:
            for job, seconds, times in zip(jobs, warm, samples, strict=True):
                repeats = min(10, max(1, int(max(warm) / seconds / 4)))
                times += [job.time() for _ in range(repeats)]
        return [statistics.median(times) for times in samples]


def milliseconds(seconds: float) -> str:
    digits = 3 if seconds < 0.001 else 2 if seconds < 0.01 else 1 if seconds < 0.1 else 0
    return f"{seconds * 1000:.{digits}f} ms"
