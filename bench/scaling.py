"""Times each feature through each of its interfaces, at three sizes."""

from dataclasses import dataclass
from pathlib import Path

from features import Feature
from inputs import Inputs
from timing import Job, Timer, milliseconds

HEADER = """\
| Feature | Interface | Small, large | Small | Large | 10x large | Ratio | Peak MB |
|---|---|---|---|---|---|---|---|"""
MOST_LINEAR_RATIO = 13


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int


def fields(inputs: Inputs) -> dict[str, Path]:
    """What a feature's arguments may name."""
    return {
        "out": inputs.out,
        "folder": inputs.scratch / "extracted",
        "dump": inputs.dump(),
        "old_gpu": inputs.fleet() / "gpu-000.json",
        "four_gpus": inputs.fleet(4),
        "hundred": inputs.shaders(100),
    }


def expand(arguments: str, growing: Path, named: dict[str, Path]) -> list[str]:
    """{each} stands for the files in the growing input."""
    expanded: list[str] = []
    for word in arguments.split():
        if word == "{each}":
            expanded += sorted(map(str, growing.iterdir()))
        else:
            expanded.append(word.format(growing, **named))
    return expanded


def measure_processes(jobs: list[Job], timer: Timer) -> list[Measurement]:
    peaks = [job.weigh()[0] for job in jobs]
    return list(map(Measurement, timer.race(*jobs), peaks))


def measure_in_process(job: Job) -> Measurement:
    peak, output = job.weigh(keeps_output=True)
    return Measurement(float(output), peak)


def measure(feature: Feature, interface: str, inputs: Inputs, timer: Timer) -> list[Measurement]:
    named = fields(inputs)
    sources = [feature.scale.make(inputs, size) for size in feature.scale.sizes]
    llc = ["llc", "-o", str(inputs.out)]
    programs = {
        "tool": ["spirv-legal"],
        "llc": llc,
        "plugin": [*llc, f"--load-pass-plugin={inputs.plugin}"],
    }
    in_process = ["bench-in-process", interface, str(timer.seconds / len(sources))]
    jobs = [
        Job(
            [*programs.get(interface, in_process), *expand(feature.arguments, source, named)],
            feature.exit_status,
            makes=named["folder"],
        )
        for source in sources
    ]
    if interface not in programs:
        return [measure_in_process(job) for job in jobs]
    measurements = measure_processes(jobs, timer)
    if "{out}" in feature.arguments and inputs.out.read_bytes() == sources[-1].read_bytes():
        raise RuntimeError(f"{feature.name}: nothing was rewritten")
    return measurements


def bench(features: list[Feature], inputs: Inputs, timer: Timer) -> None:
    print(HEADER)
    for feature in features:
        scale = feature.scale
        for interface in feature.interfaces:
            measurements = measure(feature, interface, inputs, timer)
            ratio = measurements[2].seconds / measurements[1].seconds
            cells = [
                feature.name,
                interface,
                f"{scale.small:,}, {scale.large:,} {scale.unit}",
                *(milliseconds(each.seconds) for each in measurements),
                f"{ratio:.1f}{' (not linear)' if ratio > MOST_LINEAR_RATIO else ''}",
                ", ".join(f"{each.peak_bytes / 1e6:.0f}" for each in measurements),
            ]
            print(f"| {' | '.join(cells)} |")
