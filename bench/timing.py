"""Times whole processes."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass

from commands import Command, locate

QUIET = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]


@dataclass(frozen=True)
class Job:
    command: Command
    exit_status: int = 0

    def expect(self, exit_status: int) -> None:
        if exit_status != self.exit_status:
            command = " ".join(map(str, self.command))[:500]
            raise RuntimeError(f"exit status {exit_status}, not {self.exit_status}: {command}")

    def output(self) -> bytes:
        finished = subprocess.run(self.command, capture_output=True, check=False)
        self.expect(finished.returncode)
        return finished.stdout

    def time(self) -> float:
        program, arguments = locate(self.command[0]), list(map(str, self.command))
        environment = dict(os.environb)
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(program, arguments, environment, file_actions=QUIET), 0
        )
        elapsed = time.perf_counter() - start
        self.expect(os.waitstatus_to_exitcode(status))
        return elapsed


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
