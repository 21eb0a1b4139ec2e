"""Races the code that --legalize emits against the same kernel written by hand, on PoCL.

Each file in kernels/ holds both forms, and BY_HAND picks one. Both go through clang -O2 and llc.
"""

import random
import statistics
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from commands import ROOT, run
from inputs import Inputs
from modules import BFLOAT16, CLANG
from races import HEADER, print_comparison
from timing import Timer

GOAL = 1.3
WORK_ITEMS = 1 << 20
EXTENSIONS = (
    f"{BFLOAT16},+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add,"
    "+SPV_KHR_integer_dot_product"
)


def random_words() -> bytes:
    return random.Random(7).randbytes(12 * WORK_ITEMS)


def fractions() -> bytes:
    """bfloat16 values from 0.25 to 0.75, with which a chain damps its rounding errors."""
    return array("H", random.Random(7).choices(range(0x3E80, 0x3F40), k=3 * WORK_ITEMS)).tobytes()


@dataclass(frozen=True)
class Pair:
    work: str
    source: str
    flags: str
    output_bytes: int
    make_input: Callable[[], bytes] = random_words
    allowed_extensions: str = ""
    # How far the 16-bit units of the two outputs may differ, where fast-math leaves a choice.
    ulps: int = 0


def chains(work: str, flags: str, ulps: int) -> list[Pair]:
    return [
        Pair(f"{work}, {how}", "chain.cl", flags, 2 * WORK_ITEMS, fractions, allowed, ulps)
        for how, allowed in [("erased", ""), ("widened", "+SPV_KHR_bfloat16")]
    ]


PAIRS = [
    *chains("fast-math bfloat16 chain", "-ffast-math", ulps=8),
    *chains("fast-math bfloat16 loop", "-ffast-math -DLOOP", ulps=8),
    *chains("strict bfloat16 chain", "-ffp-contract=off -DSTRICT", ulps=0),
    Pair("float atomic add", "atomic_add.cl", "-DTYPE=float", 4 * 1024),
    Pair("half atomic add", "atomic_add.cl", "-DTYPE=half", 2 * 1024),
    Pair("signed packed dot product", "dot.cl", "-DSIGNED", 4 * WORK_ITEMS),
    Pair("unsigned packed dot product", "dot.cl", "", 4 * WORK_ITEMS),
]


def compile_kernel(pair: Pair, *flags: str) -> bytes:
    source = ROOT / "bench/kernels" / pair.source
    ir = run(*CLANG, *pair.flags.split(), *flags, source, "-o", "-")
    return run("llc", EXTENSIONS, "-filetype=obj", data=ir)


def check_results(pair: Pair, emitted: Path, by_hand: Path) -> None:
    ours, theirs = (array("H", Path(f"{module}.out").read_bytes()) for module in (emitted, by_hand))
    if not any(theirs):
        raise RuntimeError(f"{pair.work}: the hand-written kernel wrote nothing")
    if wrong := sum(abs(a - b) > pair.ulps for a, b in zip(ours, theirs, strict=True)):
        raise RuntimeError(f"{pair.work}: {wrong} results differ from the hand-written kernel's")


def race(pair: Pair, folder: Path, seconds: float) -> tuple[float, float]:
    """The median kernel times of the emitted and the hand-written form, which take turns."""
    emitted, by_hand, data = (folder / name for name in ["emitted.spv", "by-hand.spv", "data"])
    original = compile_kernel(pair)
    target = ["--target-env=spv1.4", f"--spirv-ext={pair.allowed_extensions}"]
    run("spirv-legal", "--legalize", *target, "-o", emitted, data=original)
    if emitted.read_bytes() == original:
        raise RuntimeError(f"{pair.work}: nothing was rewritten")
    by_hand.write_bytes(compile_kernel(pair, "-DBY_HAND"))
    data.write_bytes(pair.make_input())

    sizes = map(str, [seconds, WORK_ITEMS, pair.output_bytes])
    times = list(map(float, run("bench-kernels", *sizes, data, emitted, by_hand).split()))
    check_results(pair, emitted, by_hand)
    return statistics.median(times[0::2]), statistics.median(times[1::2])


def bench(inputs: Inputs, timer: Timer) -> None:
    print(HEADER)
    for pair in PAIRS:
        times = race(pair, inputs.scratch, timer.seconds)
        print_comparison(pair.work, "hand-written", *times, at_most=GOAL)
