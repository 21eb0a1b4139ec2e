"""Further work that has a peer: rewriting, reading assembly, and the bare analysis."""

from commands import run
from inputs import Inputs
from races import Race, print_comparison, print_races
from timing import Job, Timer, tool


def bench(inputs: Inputs, timer: Timer) -> None:
    libclc, softmax, out = inputs.libclc, inputs.softmax(), inputs.out
    text = inputs.assembly_of(libclc)
    copy = Job(["spirv-opt", "--skip-validation", softmax, "-o", out])
    races = [
        Race(
            f"`--legalize` by {how}, 2.5 MB",
            tool("--legalize", f"--spirv-ext={extensions}", softmax, "-o", out),
            copy,
            at_least=10,
        )
        for how, extensions in [("widening", "+SPV_KHR_bfloat16"), ("erasing", "")]
    ]
    races += [
        Race(
            "libclc, `--target=bmg`", tool("--target=bmg", libclc), Job(["spirv-val", libclc]), 100
        ),
        Race("libclc's assembly", tool(text), Job(["spirv-as", text, "-o", out]), at_most=1.2),
    ]
    print_races(races, timer)
    ours, theirs = map(
        float, run("bench-in-process", "analysis", str(timer.seconds), libclc).split()
    )
    print_comparison("libclc's analysis, in process", "stepping", ours, theirs, at_most=6)
