"""Times each interface beside its peer, and prints a Markdown table.

The commands of a row take turns, and each figure is a median. A missed goal is marked, but is no
failure: timings are too noisy for that.
"""

import argparse
import json
import os
import shutil
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import emitted
import inputs

Command = Sequence[str | Path]
SECONDS_PER_ROW = 6
QUIET = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]


def time_once(command: Command, exit_status: int) -> float:
    program = shutil.which(command[0]) or command[0]
    start = time.perf_counter()
    _, status = os.waitpid(
        os.posix_spawn(program, tuple(command), os.environ, file_actions=QUIET), 0
    )
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != exit_status:
        raise RuntimeError(f"failed: {' '.join(map(str, command))}")
    return elapsed


def race(*commands: Command, exit_status: int = 0) -> list[float]:
    """A quick command runs several times a turn, and the first turn only warms the caches."""
    warm = [time_once(command, exit_status) for command in commands]
    samples: list[list[float]] = [[] for _ in commands]
    deadline = time.monotonic() + SECONDS_PER_ROW
    while min(map(len, samples)) < 3 or time.monotonic() < deadline:
        for command, seconds, times in zip(commands, warm, samples, strict=True):
            repeats = min(10, max(1, int(max(warm) / seconds / 4)))
            times += [time_once(command, exit_status) for _ in range(repeats)]
    return [statistics.median(times) for times in samples]


def row(work: str, ours: str, peer: str, result: str, goal: str, is_met: bool) -> None:
    print(
        f"| {work} | {ours} | {peer} | {result} | {goal}{'' if is_met else ' (missed)'} |",
        flush=True,
    )


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1 if seconds < 1 else 0}f} ms"


def compare(work: str, ours: Command, peer: Command, goal: float, inverted: bool) -> None:
    mine, theirs = race(ours, peer)
    ratio = theirs / mine if inverted else mine / theirs
    result = f"{ratio:.1f}x as fast" if inverted else f"{ratio:.2f}x its time"
    is_met = ratio >= goal if inverted else ratio <= goal
    row(work, milliseconds(mine), f"{peer[0]} {milliseconds(theirs)}", result, f"{goal}x", is_met)


faster = partial(compare, inverted=True)
slower = partial(compare, inverted=False)


def linear(work: str, small: Command, large: Command, exit_status: int = 0) -> None:
    once, tenfold = race(small, large, exit_status=exit_status)
    row(
        work,
        milliseconds(tenfold),
        f"a tenth of it {milliseconds(once)}",
        f"{tenfold / once:.1f}x its time",
        "about 10x",
        tenfold / once <= 13,
    )


def peak_memory(work: str, module: Path) -> None:
    """Measured by a small parent, since a child's peak starts at its parent's size."""
    kibibytes = int(inputs.run("bench-peak-memory", "spirv-legal", module))
    peak, limit = kibibytes * 1024 / 1e6, 2 * module.stat().st_size / 1e6 + 10
    row(work, f"{peak:.1f} MB", "", "", f"{limit:.1f} MB", peak < limit)


def in_process(name: str, module: Path) -> None:
    times = json.loads(inputs.run("bench-in-process", module))
    step = f"stepping {milliseconds(times['step'])}"
    for key, work in [
        ("analysis", "Analysis"),
        ("c-check", "Library check"),
        ("fix", "Library fix"),
    ]:
        ratio, rate = times[key] / times["step"], module.stat().st_size / times[key] / 1e9
        goal = "6x, or 2 GB/s" if key == "analysis" else ""
        row(
            f"{work} in process, {name}",
            milliseconds(times[key]),
            step,
            f"{ratio:.1f}x its time, {rate:.1f} GB/s",
            goal,
            not goal or ratio <= 6 or rate >= 2,
        )


class Workspace:
    """Makes each input once, and keeps it."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.out = folder / "out"

    def file(self, name: str, make: Callable[[], bytes]) -> Path:
        path = self.folder / name
        if not path.exists():
            path.write_bytes(make())
        return path


def bench_libclc(space: Workspace, libclc: Path) -> None:
    size = libclc.stat().st_size
    text = space.file("libclc.spvasm", lambda: inputs.disassemble(libclc.read_bytes()).encode())
    tenfold = space.file("libclc-10.spv", lambda: inputs.enlarge(text.read_text(), 10 * size))
    trim: Command = [
        "spirv-opt",
        "--skip-validation",
        "--trim-capabilities",
        libclc,
        "-o",
        space.out,
    ]
    faster("Check, libclc", ["spirv-legal", libclc], ["spirv-val", libclc], 100)
    faster(
        "Check with `--target=bmg`",
        ["spirv-legal", "--target=bmg", libclc],
        ["spirv-val", libclc],
        100,
    )
    faster("Check, 10 times libclc", ["spirv-legal", tenfold], ["spirv-val", tenfold], 150)
    faster("`--fix`, libclc", ["spirv-legal", "--fix", libclc, "-o", space.out], trim, 25)
    faster(
        "`--fix` with `--target=bmg`",
        ["spirv-legal", "--fix", "--target=bmg", libclc, "-o", space.out],
        trim,
        25,
    )
    linear("Check, 10 times libclc", ["spirv-legal", libclc], ["spirv-legal", tenfold])
    peak_memory("Peak memory, libclc", libclc)
    peak_memory("Peak memory, 10 times libclc", tenfold)
    in_process("libclc", libclc)
    slower(
        "Check, libclc's assembly", ["spirv-legal", text], ["spirv-as", text, "-o", space.out], 1.2
    )


def bench_small(space: Workspace) -> None:
    shaders = space.folder / "shaders"
    if not shaders.exists():
        inputs.write_shaders(shaders)
    tiny = shaders / "vulkan1.1-0.spv"
    faster("Check, a folder of 384 shaders", ["spirv-legal", shaders], ["spirv-val", shaders], 10)
    faster("Check, one tiny shader", ["spirv-legal", tiny], ["spirv-val", tiny], 1)
    few = space.file("few-unknown.spv", lambda: inputs.many_diagnostics(10_000))
    many = space.file("many-unknown.spv", lambda: inputs.many_diagnostics(100_000))
    linear("100,000 diagnostics", ["spirv-legal", few], ["spirv-legal", many])
    linear(
        "100,000 diagnostics as JSON",
        ["spirv-legal", "--format=json", few],
        ["spirv-legal", "--format=json", many],
    )


def bench_entry_points(space: Workspace) -> None:
    few = space.file("kernels-3000.spv", lambda: inputs.shared_call_graph(3_000))
    many = space.file("kernels-30000.spv", lambda: inputs.shared_call_graph(30_000))
    rows: list[tuple[str, Command, int]] = [
        ("Check with errors", ["--target=dg2"], 1),
        ("Check with errors as JSON", ["--target=dg2", "--format=json"], 1),
        ("`--print-requirements`", ["--print-requirements"], 0),
        ("`--entry-point`", ["--entry-point=k0", "-o", space.out], 0),
        ("`--drop-unsupported`", ["--target=dg2", "--drop-unsupported", "-o", space.out], 0),
    ]
    for work, options, exit_status in rows:
        command: Command = ["spirv-legal", *options]
        linear(f"{work}, 30,000 entry points", [*command, few], [*command, many], exit_status)


def bench_legalize(space: Workspace) -> None:
    module = space.file("softmax.spv", lambda: inputs.bfloat16_module(2_500_000))
    tenfold = space.file("softmax-10.spv", lambda: inputs.bfloat16_module(25_000_000))
    for name, extensions in [("widening", "+SPV_KHR_bfloat16"), ("erasing", "")]:
        legalize: Command = [
            "spirv-legal",
            "--legalize",
            f"--spirv-ext={extensions}",
            "-o",
            space.out,
        ]
        copy: Command = ["spirv-opt", "--skip-validation", module, "-o", space.out]
        faster(f"`--legalize` by {name}, 2.5 MB", [*legalize, module], copy, 10)
        linear(f"`--legalize` by {name}, 25 MB", [*legalize, module], [*legalize, tenfold])


def bench_emitted(space: Workspace) -> None:
    for pair in emitted.PAIRS:
        ours, theirs = emitted.race(pair, space.folder, SECONDS_PER_ROW)
        row(
            f"Emitted code: {pair.work}",
            milliseconds(ours),
            f"hand-written {milliseconds(theirs)}",
            f"{ours / theirs:.2f}x its time",
            f"{emitted.GOAL}x",
            ours / theirs <= emitted.GOAL,
        )


def bench_plugin(space: Workspace, plugin: Path) -> None:
    large = space.file("kernels.bc", lambda: inputs.kernels_ir(100))
    for name, source, goal in [
        ("100 kernels", large, 1.05),
        ("a tiny input", inputs.ROOT / "examples/plugin/fabs.ll", 1.1),
    ]:
        for file_type in ["obj", "asm"]:
            llc: Command = [
                "llc",
                inputs.BFLOAT16,
                f"-filetype={file_type}",
                source,
                "-o",
                space.out,
            ]
            slower(
                f"Plugin, {name}, {file_type}", [*llc, f"--load-pass-plugin={plugin}"], llc, goal
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--libclc", type=Path, default=Path("/usr/lib/clc/spirv64-mesa3d-.spv"))
    groups: dict[str, Callable[[], None]] = {
        "libclc": lambda: bench_libclc(space, args.libclc),
        "small": lambda: bench_small(space),
        "entry-points": lambda: bench_entry_points(space),
        "legalize": lambda: bench_legalize(space),
        "emitted": lambda: bench_emitted(space),
        "plugin": lambda: bench_plugin(space, args.build / "lib/SPIRVLegal.so"),
    }
    parser.add_argument("--only", nargs="+", choices=list(groups))
    args = parser.parse_args()
    space = Workspace(args.build / "bench/inputs")
    if "libclc" in (args.only or groups) and not args.libclc.exists():
        parser.error(f"{args.libclc} is missing; it is in Debian's libclc-15, or give --libclc")
    print("| Work | Ours | Peer | Result | Goal |\n|---|---|---|---|---|")
    for name in args.only or groups:
        groups[name]()


if __name__ == "__main__":
    main()
